package impl_test

import (
	"fmt"

	"github.com/boardbench/boardbench/impl"
	"github.com/boardbench/boardbench/impl/hybrid"
	"github.com/boardbench/boardbench/workload"
)

func ExampleSolver() {
	boards := workload.Shark()[1].Load().Cases[:4]
	answers := make([]int, len(boards))
	hybrid.New().Shark(answers, boards)
	fmt.Println(answers)
	// Output: [85 27 65 100]
}

func ExampleSingle() {
	one := impl.NewSingle(hybrid.New().Stacks)
	endless := workload.Stacks()[2].Load().Cases[0]
	fmt.Println(one.Solve(endless))
	// Output: -1
}
