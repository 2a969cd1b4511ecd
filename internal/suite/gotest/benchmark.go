// Package gotest runs rows as benchmarks of go test.
package gotest

import (
	"fmt"
	"sync"
	"testing"

	"github.com/boardbench/boardbench/internal/benchfile"
	"github.com/boardbench/boardbench/internal/suite"
	"github.com/boardbench/boardbench/internal/suite/heap"
)

// Benchmark runs row as a sub-benchmark with the given name.
func Benchmark(b *testing.B, name string, row suite.Row) {
	BenchmarkWith(b, name, row, bench)
}

// BenchmarkMemory is like Benchmark, and also reports the solver's footprint and the garbage collector's work.
func BenchmarkMemory(b *testing.B, row suite.Row) {
	BenchmarkWith(b, row.Path(), row, func(b *testing.B, r *suite.Runner) error {
		footprint, err := row.Footprint()
		if err != nil {
			return err
		}
		meter := heap.NewMeter(1)
		before := meter.Read()
		err = bench(b, r)
		gcWork := meter.Read().Minus(before)
		suite.ReportCollector(b.ReportMetric, gcWork, float64(b.N)*float64(len(r.Answers())))
		suite.ReportFootprint(b.ReportMetric, footprint)
		return err
	})
}

// BenchmarkWith runs body as a sub-benchmark, and passes it a verified runner of row.
// The body must check the answers of the passes that it runs.
func BenchmarkWith(b *testing.B, name string, row suite.Row, body func(*testing.B, *suite.Runner) error) {
	// Under testing.Benchmark, b has no name and no results are printed, so no settings should be.
	if b.Name() != "" {
		PrintSettings()
	}
	verify := sync.OnceValues(row.Verify) // b.Run calls its function once for each -count
	b.Run(name, func(b *testing.B) {
		runner, err := verify()
		if err == nil {
			err = body(b, runner)
		}
		if err != nil {
			b.Fatal(err)
		}
	})
}

// PrintSettings prints, once, the configuration lines that go test omits: the settings of the build and of the
// collector, and the workload hashes. Call it before any result, as benchstat starts a new table where those change.
var PrintSettings = sync.OnceFunc(func() {
	for _, setting := range append(benchfile.BuildSettings(), benchfile.CollectorSettings()...) {
		fmt.Printf("%s: %s\n", setting.Key, setting.Value)
	}
	for _, w := range suite.Workloads() {
		fmt.Printf("%s: %s\n", benchfile.WorkloadKey(w.Name), w.Hash())
	}
})

// bench times r's passes, and checks the answers of the last one after the timer has stopped.
func bench(b *testing.B, r *suite.Runner) error {
	Loop(b, len(r.Answers()), r.Pass)
	r.Report(b.ReportMetric)
	return r.Check()
}

// Loop times pass, which solves the given number of cases, and reports the cost per case.
// It counts allocations itself, because package testing rounds allocs/op down and
// includes the runtime's own allocations.
func Loop(b *testing.B, cases int, pass func()) {
	b.ReportAllocs()
	b.ResetTimer() // its first call allocates
	before := heap.AllocatedSoFar()
	for b.Loop() {
		pass()
	}
	allocated := heap.AllocatedSoFar().Minus(before)
	if allocated.IsRuntimeOnly(pass) {
		allocated = heap.Allocated{}
	}
	suite.ReportAllocations(b.ReportMetric, allocated, b.N, cases)
	b.ReportMetric(float64(b.Elapsed().Nanoseconds())/float64(b.N)/float64(cases), "ns/case")
}
