// Package bench holds the suite's benchmarks, and lets another module run its
// own implementations through them, beside the suite's.
//
// One op is one pass over a workload. Answers are checked before the clock
// starts and after it stops. Beside the usual figures, each line has ns/case,
// a fractional allocs/case, and the work in a case: states or turns.
//
// Package bench/sweep has the benchmarks that vary the problem's size and the collector.
package bench

import (
	"slices"
	"testing"

	"github.com/boardbench/boardbench/impl"
	"github.com/boardbench/boardbench/impl/all"
	"github.com/boardbench/boardbench/internal/suite"
	"github.com/boardbench/boardbench/internal/suite/gotest"
	"github.com/boardbench/boardbench/puzzle"
)

// Shark runs the sub-benchmarks workload=W/impl=I for every shark workload, with
// the suite's implementations and then extra. Call it from BenchmarkShark, so
// that boardbench report knows the results.
func Shark(b *testing.B, extra ...impl.Implementation) { everyWorkload(b, puzzle.Shark, extra) }

// Stacks is like Shark, for the other puzzle. Call it from BenchmarkStacks.
func Stacks(b *testing.B, extra ...impl.Implementation) { everyWorkload(b, puzzle.Stacks, extra) }

func everyWorkload(b *testing.B, name puzzle.Name, extra []impl.Implementation) {
	impls := all.Implementations()
	for _, im := range extra {
		if slices.ContainsFunc(impls, func(other impl.Implementation) bool { return other.Name == im.Name }) {
			b.Fatalf("two implementations are called %s", im.Name)
		}
		impls = append(impls, im)
	}
	for _, row := range suite.Cross(workloadsOf(name), impls) {
		gotest.Benchmark(b, row.Path(), row)
	}
}

func workloadsOf(name puzzle.Name) []suite.Workload {
	return slices.DeleteFunc(suite.Workloads(), func(w suite.Workload) bool { return w.Puzzle != name })
}
