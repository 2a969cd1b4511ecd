package heap

import (
	"math"
	"runtime"
	"runtime/debug"
	"runtime/metrics"
	"testing"
)

var (
	sink        []byte
	sharedTable []byte
)

func TestFootprint(t *testing.T) {
	const scratch, temporary, slack = 256 << 10, 512 << 10, 1 << 10
	got := FootprintOf(func() func() {
		retained := make([]byte, scratch)
		return func() {
			sharedTable = make([]byte, 64<<10)
			sink = make([]byte, temporary)
			sink = nil
			retained[0]++
		}
	})
	if got.Held < scratch || got.Held > scratch+slack || got.Peak < scratch+temporary || got.Peak > 1<<20 {
		t.Errorf("got %+v, for %d bytes retained and %d temporary", got, scratch, temporary)
	}
}

func TestAllocatedByIgnoresOneTimeAllocation(t *testing.T) {
	calls := 0
	once := func() {
		calls++
		if calls == 1 {
			sink = make([]byte, 64)
		}
	}
	if got := AllocatedBy(once); got != (Allocated{}) {
		t.Errorf("an allocation that does not recur counts as %+v", got)
	}
	if got := AllocatedBy(func() { sink = make([]byte, 64) }); got.Objects == 0 {
		t.Error("one allocation in every call is not counted")
	}
}

func TestGOGCIsTheCurrentSetting(t *testing.T) {
	defer debug.SetGCPercent(debug.SetGCPercent(100))
	for _, want := range []int{Off, 50} {
		if debug.SetGCPercent(want); GOGC() != want {
			t.Errorf("got %d, want %d", GOGC(), want)
		}
	}
}

func TestMeterDoesNotCountIdleCPUs(t *testing.T) {
	const procs = 16
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(procs))
	read := func() (total, unused float64) {
		samples := []metrics.Sample{
			{Name: "/cpu/classes/gc/total:cpu-seconds"},
			{Name: "/cpu/classes/gc/mark/idle:cpu-seconds"},
			{Name: "/cpu/classes/gc/pause:cpu-seconds"},
		}
		metrics.Read(samples)
		return samples[0].Value.Float64(), samples[1].Value.Float64() + samples[2].Value.Float64()*(procs-1)/procs
	}
	defer debug.SetGCPercent(debug.SetGCPercent(Off)) // so that no collection comes between two readings
	meter := NewMeter(1)
	before := meter.Read()
	totalBefore, unusedBefore := read()
	for range 5 {
		runtime.GC()
	}
	work := meter.Read().Minus(before)
	total, unused := read()
	want := (total - totalBefore) - (unused - unusedBefore)
	if work.Collections != 5 || math.Abs(work.CPU.Seconds()-want) > 1e-6 {
		t.Errorf("got %+v, want %v s of the runtime's %v", work, want, total-totalBefore)
	}
}

func TestLiveHeapHasRequestedSize(t *testing.T) {
	const size = 8 << 20
	got := FootprintOf(func() func() {
		live := NewLiveHeap(size)
		return func() { runtime.KeepAlive(live) }
	})
	if got.Held < size || got.Held > size+1<<10 {
		t.Errorf("the live heap holds %d bytes, want %d", got.Held, size)
	}
}
