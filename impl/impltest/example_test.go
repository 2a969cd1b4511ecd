package impltest_test

import (
	"testing"

	"github.com/boardbench/boardbench/impl/bitpack"
	"github.com/boardbench/boardbench/impl/impltest"
)

// A test of an implementation is one call.
func TestBitpack(t *testing.T) { impltest.Run(t, bitpack.Implementation()) }

func ExampleRun() {
	// The call needs the *testing.T that go test gives to TestBitpack.
}
