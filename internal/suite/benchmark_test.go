package suite

import (
	"flag"
	"testing"
)

// sink makes an allocation escape to the heap.
var sink []byte

// useOneIteration makes testing.Benchmark run a single iteration for the rest of the test.
func useOneIteration(t *testing.T) {
	benchtime := flag.Lookup("test.benchtime").Value
	previous := benchtime.String()
	t.Cleanup(func() { _ = benchtime.Set(previous) }) // a previous value is valid
	if err := benchtime.Set("1x"); err != nil {
		t.Fatal(err)
	}
}

func TestLoopCountsOnlyRecurringAllocations(t *testing.T) {
	useOneIteration(t)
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

func TestUnnamedBenchmarkPrintsNoSettings(t *testing.T) {
	useOneIteration(t)
	original := PrintSettings
	t.Cleanup(func() { PrintSettings = original })
	PrintSettings = func() { t.Error("PrintSettings was called") }

	row := Row{Workload: Workloads()[0], Impl: emptyImpl()}
	testing.Benchmark(func(b *testing.B) { Benchmark(b, "row", row) })
}
