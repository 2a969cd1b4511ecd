package avx2_test

import (
	"fmt"

	"github.com/boardbench/boardbench/impl/avx2"
	"github.com/boardbench/boardbench/impl/bitpack"
	"github.com/boardbench/boardbench/workload"
)

func ExampleNew() {
	solver, err := avx2.New()
	if err != nil {
		solver = bitpack.New() // this machine has no AVX2
	}
	answers := make([]int, 4)
	live, _ := workload.SharkNamed("live")
	solver.Shark(answers, live.Load().Cases[:4])
	fmt.Println(answers)
	// Output: [85 27 65 100]
}
