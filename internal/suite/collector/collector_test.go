package collector

import (
	"runtime"
	"testing"
	"time"

	"github.com/boardbench/boardbench/impl/structs"
	"github.com/boardbench/boardbench/internal/suite"
	"github.com/boardbench/boardbench/internal/suite/heap"
)

func TestSizeStringIsExact(t *testing.T) {
	for text, want := range map[string]string{
		"0":       "0",
		"256MiB":  "256MiB",
		"1.5 mib": "1536KiB",
		"1GiB":    "1GiB",
		"10MB":    "10000000B",
	} {
		if got, err := ParseLiveHeap(text); err != nil || got.String() != want {
			t.Errorf("%s: got %v, %v, want %s", text, got, err, want)
		}
	}
}

func TestLiveHeapHasRequestedSize(t *testing.T) {
	const size = 8 << 20
	got := heap.FootprintOf(func() func() {
		live := NewLiveHeap(size)
		return func() { runtime.KeepAlive(live) }
	})
	if got.Held < size || got.Held > size+1<<10 {
		t.Errorf("the live heap holds %d bytes, want %d", got.Held, size)
	}
}

// A pass allocates 8 MB, so at a high GOGC it takes several passes to cause a collection.
func TestSamplesSpanSeveralCollections(t *testing.T) {
	runner, err := suite.Row{Workload: suite.Workloads()[0], Impl: structs.Implementation()}.Verify()
	if err != nil {
		t.Fatal(err)
	}
	pacer := heap.NewPacer()
	defer pacer.Restore()
	take := func(gogc GOGC) Sample {
		s := NewSampler(runner, Setting{GOGC: gogc})
		s.Prepare(pacer)
		return s.Take(Limits{MinPasses: 1, MaxTime: time.Hour}, func() {})
	}
	low := take(50)
	high := take(400)
	off := take(heap.Off)
	if min(low.Work.Collections, high.Work.Collections) < MinCollections {
		t.Errorf("got %+v at GOGC=50 and %+v at 400, want at least %d collections in each", low, high, MinCollections)
	}
	if high.Passes < 2*low.Passes {
		t.Errorf("got %d passes at GOGC=50 and %d at 400, want at least twice as many", low.Passes, high.Passes)
	}
	if high.Work.CPU <= 0 {
		t.Errorf("got %+v at GOGC=400, want some collector CPU time", high)
	}
	if off.Work != (heap.Work{}) {
		t.Errorf("got %+v with the collector off, want no collector work", off)
	}
}
