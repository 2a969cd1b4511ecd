package impl_test

import (
	"fmt"

	"github.com/boardbench/boardbench/impl"
	"github.com/boardbench/boardbench/impl/hybrid"
	"github.com/boardbench/boardbench/workload"
)

func ExampleSolver() {
	live, _ := workload.SharkNamed("live")
	boards := live.Load().Cases[:4]
	answers := make([]int, len(boards))
	hybrid.New().Shark(answers, boards)
	fmt.Println(answers)
	// Output: [85 27 65 100]
}

func ExampleSingle() {
	one := impl.NewSingle(hybrid.New().Stacks)
	games, _ := workload.StacksNamed("endless")
	endless := games.Load().Cases[0]
	fmt.Println(one.Solve(endless))
	// Output: -1
}
