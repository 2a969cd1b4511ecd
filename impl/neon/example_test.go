package neon_test

import (
	"fmt"

	"github.com/boardbench/boardbench/impl/bitpack"
	"github.com/boardbench/boardbench/impl/neon"
	"github.com/boardbench/boardbench/workload"
)

func ExampleNew() {
	solver, err := neon.New()
	if err != nil {
		solver = bitpack.New() // this machine has no NEON
	}
	answers := make([]int, 4)
	live, _ := workload.SharkNamed("live")
	solver.Shark(answers, live.Load().Cases[:4])
	fmt.Println(answers)
	// Output: [85 27 65 100]
}
