package impltest_test

import (
	"testing"

	"github.com/boardbench/boardbench/impl/bitpack"
	"github.com/boardbench/boardbench/impl/impltest"
)

func ExampleRun() {
	// In a module of your own, this is the body of a test, and go test gives t.
	var t *testing.T
	impltest.Run(t, bitpack.Implementation())
}
