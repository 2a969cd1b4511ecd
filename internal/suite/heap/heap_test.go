package heap

import (
	"math"
	"runtime"
	"testing"
)

var (
	garbage     []byte
	sharedTable []byte
)

func TestFootprint(t *testing.T) {
	const scratch, temporary, slack = 256 << 10, 512 << 10, 1 << 10
	got := FootprintOf(func() func() {
		own := make([]byte, scratch)
		return func() {
			sharedTable = make([]byte, 64<<10)
			garbage = make([]byte, temporary)
			garbage = nil
			own[0]++
		}
	})
	if got.Held < scratch || got.Held > scratch+slack || got.Peak < scratch+temporary || got.Peak > 1<<20 {
		t.Errorf("got %+v, for %d bytes of its own and %d of garbage", got, scratch, temporary)
	}
}

func TestAStrayAllocationIsNotWorks(t *testing.T) {
	calls := 0
	once := func() {
		if calls++; calls == 1 {
			garbage = make([]byte, 64)
		}
	}
	if got := AllocatedBy(once); got != (Allocated{}) {
		t.Errorf("an allocation that does not recur counts as %+v", got)
	}
	if got := AllocatedBy(func() { garbage = make([]byte, 64) }); got.Objects == 0 {
		t.Error("one allocation in every call is not counted")
	}
}

func TestALargeHeapIsCollectedAsOftenAsASmallOne(t *testing.T) {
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
		if room := float64(Room()); math.Abs(room-3<<20) > 0.3*(1<<20) {
			t.Errorf("beside %d bytes, the heap may grow by %.0f", size, room)
		}
		inner.Restore()
		runtime.KeepAlive(live)
	}
}
