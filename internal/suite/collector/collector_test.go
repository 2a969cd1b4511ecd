package collector

import (
	"runtime"
	"testing"
	"time"

	"github.com/boardbench/boardbench/impl/structs"
	"github.com/boardbench/boardbench/internal/suite"
	"github.com/boardbench/boardbench/internal/suite/heap"
)

func TestSizesKeepTheirValueInNames(t *testing.T) {
	for text, want := range map[string]string{"0": "0", "256MiB": "256MiB", "1.5 mib": "1536KiB", "1GiB": "1GiB", "10MB": "10000000B"} {
		if got, err := ParseLiveHeap(text); err != nil || got.String() != want {
			t.Errorf("%s: got %v, %v, want %s", text, got, err, want)
		}
	}
}

func TestALiveHeapHasItsSize(t *testing.T) {
	const size = 8 << 20
	got := heap.FootprintOf(func() func() {
		live := NewLiveHeap(size)
		return func() { runtime.KeepAlive(live) }
	})
	if got.Held < size || got.Held > size+1<<10 {
		t.Errorf("it holds %d bytes", got.Held)
	}
}

// A pass leaves 8 MB of garbage, so under the larger settings it takes several to cause a collection.
func TestSamplesHoldSeveralCollections(t *testing.T) {
	runner, err := suite.Row{Workload: suite.Workloads()[0], Impl: structs.Implementation()}.Verify()
	if err != nil {
		t.Fatal(err)
	}
	pacer := heap.NewPacer()
	defer pacer.Restore()
	take := func(gogc GOGC) Sample {
		s := NewSampler(runner, Setting{GOGC: gogc})
		s.Prepare(pacer)
		return s.Take(Limits{Passes: 1, Most: time.Hour}, func() {})
	}
	often, rarely, never := take(50), take(400), take(heap.Off)
	if min(often.Work.Collections, rarely.Work.Collections) < Collections || rarely.Passes < 2*often.Passes || rarely.Work.CPU <= 0 {
		t.Errorf("at GOGC=50 a sample is %+v, and at 400 %+v", often, rarely)
	}
	if never.Work != (heap.Work{}) {
		t.Errorf("with the collector off, a sample is %+v", never)
	}
}
