package suite

import (
	"flag"
	"testing"
)

var allocation []byte

func TestLoopCountsOnlyAllocationsThatRecur(t *testing.T) {
	benchtime := flag.Lookup("test.benchtime").Value
	defer benchtime.Set(benchtime.String()) //nolint:errcheck // it was valid
	if err := benchtime.Set("1x"); err != nil {
		t.Fatal(err)
	}
	for allocating, want := range map[int]bool{1: false, 100: true} {
		calls := 0
		r := testing.Benchmark(func(b *testing.B) {
			Loop(b, 4, func() {
				if calls++; calls <= allocating {
					allocation = make([]byte, 64)
				}
			})
		})
		if got := [3]bool{r.AllocsPerOp() > 0, r.AllocedBytesPerOp() > 0, r.Extra["allocs/case"] > 0}; got != [3]bool{want, want, want} {
			t.Errorf("if the first %d passes allocate: %s %s", allocating, r, r.MemString())
		}
	}
}
