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

func TestPacerCollectsLargeHeapAsOftenAsSmall(t *testing.T) {
	if GOGC() != 100 {
		t.Skip("GOGC is set")
	}
	outer := NewPacer()
	defer outer.Restore()
	for _, size := range []int{0, 40 << 20} {
		live := make([]byte, size)
		outer.Pace()
		inner := NewPacer()
		inner.Pace()
		const want, tolerance = 3 << 20, 0.3 * (1 << 20)
		if got := float64(Headroom()); math.Abs(got-want) > tolerance {
			t.Errorf("with %d live bytes, the heap may grow by %.0f, want about %d", size, got, want)
		}
		inner.Restore()
		runtime.KeepAlive(live)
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
	meter := NewMeter()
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
