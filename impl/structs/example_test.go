package structs_test

import (
	"fmt"

	"github.com/boardbench/boardbench/impl/structs"
	"github.com/boardbench/boardbench/workload"
)

func ExampleNew() {
	answers := make([]int, 4)
	live, _ := workload.SharkNamed("live")
	structs.New().Shark(answers, live.Load().Cases[:4])
	fmt.Println(answers)
	// Output: [85 27 65 100]
}
