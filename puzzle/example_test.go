package puzzle_test

import (
	"fmt"

	"github.com/boardbench/boardbench/puzzle"
)

func ExampleParseName() {
	fmt.Println(puzzle.ParseName("17837"))
	// Output: stacks <nil>
}
