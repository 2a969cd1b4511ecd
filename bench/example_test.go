package bench_test

import (
	"testing"

	"github.com/boardbench/boardbench/bench"
	"github.com/boardbench/boardbench/impl"
	"github.com/boardbench/boardbench/impl/bitpack"
)

func ExampleShark() {
	mine := impl.Both("mine", "my idea", bitpack.New)
	// In a module of your own, this is the body of BenchmarkShark.
	testing.Benchmark(func(b *testing.B) { bench.Shark(b, mine) })
}
