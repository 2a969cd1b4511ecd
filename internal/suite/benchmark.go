package suite

import (
	"fmt"
	"sync"
	"testing"

	"github.com/boardbench/boardbench/internal/benchfile"
	"github.com/boardbench/boardbench/internal/suite/heap"
)

// Benchmark runs row as a sub-benchmark with that name.
func Benchmark(b *testing.B, name string, row Row) {
	BenchmarkWith(b, name, row, func(b *testing.B, r *Runner) error { return r.bench(b) })
}

// BenchmarkMemory is Benchmark with the solver's footprint and the collector's work.
func BenchmarkMemory(b *testing.B, row Row) {
	BenchmarkWith(b, row.Path(), row, func(b *testing.B, r *Runner) error {
		footprint, err := row.Footprint()
		if err != nil {
			return err
		}
		meter := heap.NewMeter()
		before := meter.Read()
		err = r.bench(b)
		ReportCollector(b.ReportMetric, meter.Read().Minus(before), float64(b.N)*float64(len(r.got)))
		ReportFootprint(b.ReportMetric, footprint)
		return err
	})
}

// BenchmarkWith runs body as a sub-benchmark, on a verified runner whose later answers body must check.
func BenchmarkWith(b *testing.B, name string, row Row, body func(*testing.B, *Runner) error) {
	PrintSettings()
	verify := sync.OnceValues(row.Verify) // not again for each -count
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

// PrintSettings prints, once, what go test leaves out of a benchmark file's head. It must come
// before any result, because benchstat starts a new table wherever the configuration changes.
var PrintSettings = sync.OnceFunc(func() {
	for _, setting := range benchfile.CollectorSettings() {
		fmt.Printf("%s: %s\n", setting.Key, setting.Value)
	}
	for _, w := range Workloads() {
		fmt.Printf("%s: %s\n", benchfile.WorkloadKey(w.Name), w.Hash())
	}
})

// bench checks the last pass's answers after the clock has stopped.
func (r *Runner) bench(b *testing.B) error {
	Loop(b, len(r.got), r.Pass)
	r.Report(b.ReportMetric)
	return r.Check()
}

// Loop times pass, which handles the given number of cases, and reports its
// cost for each. It counts allocations itself, as package testing rounds
// allocs/op down and includes the runtime's own.
func Loop(b *testing.B, cases int, pass func()) {
	b.ReportAllocs()
	b.ResetTimer() // its first call allocates
	before := heap.AllocatedSoFar()
	for b.Loop() {
		pass()
	}
	allocated := heap.AllocatedSoFar().Minus(before)
	if allocated.IsRuntimes(pass) {
		allocated = heap.Allocated{}
	}
	ReportAllocations(b.ReportMetric, allocated, b.N, cases)
	b.ReportMetric(float64(b.Elapsed().Nanoseconds())/float64(b.N)/float64(cases), "ns/case")
}
