package all_test

import (
	"fmt"

	"github.com/boardbench/boardbench/impl/all"
)

func ExampleImplementations() {
	fmt.Println("the baseline is", all.Implementations()[0].Name)
	// Output: the baseline is structs
}
