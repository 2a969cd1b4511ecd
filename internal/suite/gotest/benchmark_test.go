package gotest

import (
	"flag"
	"testing"

	"github.com/boardbench/boardbench/impl/bitpack"
	"github.com/boardbench/boardbench/internal/suite"
)

// sink makes an allocation escape to the heap.
var sink []byte

// useIterations makes testing.Benchmark run a number of iterations, such as "1x", for the rest of the test.
func useIterations(t *testing.T, count string) {
	benchtime := flag.Lookup("test.benchtime").Value
	previous := benchtime.String()
	t.Cleanup(func() { _ = benchtime.Set(previous) }) // a previous value is valid
	if err := benchtime.Set(count); err != nil {
		t.Fatal(err)
	}
}

func TestLoopCountsOnlyRecurringAllocations(t *testing.T) {
	useIterations(t, "1x")
	for allocatingPasses, want := range map[int]bool{1: false, 100: true} {
		passes := 0
		r := testing.Benchmark(func(b *testing.B) {
			Loop(b, 4, func() {
				passes++
				if passes <= allocatingPasses {
					sink = make([]byte, 64)
				}
			})
		})
		hasAllocs := r.AllocsPerOp() > 0
		hasBytes := r.AllocedBytesPerOp() > 0
		hasAllocsPerCase := r.Extra["allocs/case"] > 0
		if hasAllocs != want || hasBytes != want || hasAllocsPerCase != want {
			t.Errorf("if the first %d passes allocate: %s %s", allocatingPasses, r, r.MemString())
		}
	}
}

func TestLoopReportsTheCostOfOneCase(t *testing.T) {
	const iterations, cases = 50, 4
	useIterations(t, "50x")
	r := testing.Benchmark(func(b *testing.B) {
		Loop(b, cases, func() {
			for range 100 * cases {
				sink = make([]byte, 64)
			}
		})
	})
	if got, want := r.Extra["ns/case"], float64(r.T)/iterations/cases; r.N != iterations || got != want {
		t.Errorf("got %v ns/case, want %v for %d iterations in %v", got, want, r.N, r.T)
	}
	if got := r.Extra["allocs/case"]; got < 100 || got > 101 {
		t.Errorf("got %v allocs/case, want 100", got)
	}
}

func TestUnnamedBenchmarkPrintsNoSettings(t *testing.T) {
	useIterations(t, "1x")
	original := PrintSettings
	t.Cleanup(func() { PrintSettings = original })
	PrintSettings = func() { t.Error("PrintSettings was called") }

	row := suite.Row{Workload: suite.Workloads()[0], Impl: bitpack.Implementation()}
	testing.Benchmark(func(b *testing.B) { Benchmark(b, "row", row) })
}
