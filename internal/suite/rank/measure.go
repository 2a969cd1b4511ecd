// Package rank measures rows and ranks the implementations on each workload.
package rank

import (
	"flag"
	"fmt"
	"maps"
	"runtime"
	"slices"
	"testing"

	"golang.org/x/perf/benchfmt"

	"github.com/boardbench/boardbench/internal/benchfile"
	"github.com/boardbench/boardbench/internal/cli/ui"
	"github.com/boardbench/boardbench/internal/suite"
)

// Measure verifies rows and then samples each once a round, on one thread, with
// the benchmark bodies of go test. benchtime is as for go test.
//
// Rounds alternate in direction, so that a drift in the machine's speed falls
// on all implementations alike.
func Measure(rows []suite.Row, rounds int, benchtime string, progress ui.Progress) ([]*benchfmt.Result, error) {
	defer progress.Clear()
	testing.Init()
	if err := flag.Set("test.benchtime", benchtime); err != nil {
		return nil, fmt.Errorf("invalid benchtime %q: give a duration such as 50ms, or a count such as 10x", benchtime)
	}
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(1))
	runners, err := suite.VerifyAll(rows, progress.Show)
	if err != nil {
		return nil, err
	}

	config := suite.Config(rows)
	samples := make([][]*benchfmt.Result, len(rows))
	for round := range rounds {
		for step := range runners {
			i := step
			if round%2 == 1 {
				i = len(runners) - 1 - step
			}
			progress.Show(float64(round*len(rows)+step)/float64(rounds*len(rows)), fmt.Sprintf("round %d of %d: %s", round+1, rounds, rows[i]))
			timed := testing.Benchmark(func(b *testing.B) { err = runners[i].Bench(b) })
			if err != nil {
				return nil, err
			}
			samples[i] = append(samples[i], toResult(rows[i], timed, config))
		}
	}
	return slices.Concat(samples...), nil
}

func toResult(row suite.Row, timed testing.BenchmarkResult, config []benchfmt.Config) *benchfmt.Result {
	family := ""
	if row.IsStep {
		family = "Steps"
	} else if row.Batch > 0 {
		family = "Batch"
	}
	r := &benchfmt.Result{Config: config, Name: benchfmt.Name(row.Name(family)), Iters: timed.N}
	benchfile.Add(r, float64(timed.NsPerOp()), "ns/op")
	for _, unit := range slices.Sorted(maps.Keys(timed.Extra)) {
		benchfile.Add(r, timed.Extra[unit], unit)
	}
	benchfile.Add(r, float64(timed.AllocedBytesPerOp()), "B/op")
	benchfile.Add(r, float64(timed.AllocsPerOp()), "allocs/op")
	return r
}
