package heap

import (
	"math"
	"runtime"
	"runtime/debug"
	"runtime/metrics"
	"sync"
	"time"
)

// Off is the value of GOGC that turns the collector off.
const Off = -1

// Work is what the collector has done.
type Work struct {
	Collections uint64
	CPU         time.Duration // in marking and in pauses: the runtime does not time its sweeping
}

// Plus returns the sum of w and other.
func (w Work) Plus(other Work) Work {
	return Work{w.Collections + other.Collections, w.CPU + other.CPU}
}

// Minus returns the work since an earlier reading.
func (w Work) Minus(earlier Work) Work {
	return Work{w.Collections - earlier.Collections, w.CPU - earlier.CPU}
}

// A Meter reads the collector's work without allocating.
type Meter struct{ samples []metrics.Sample }

// NewMeter returns a meter.
func NewMeter() Meter {
	return Meter{[]metrics.Sample{{Name: "/gc/cycles/total:gc-cycles"}, {Name: "/cpu/classes/gc/total:cpu-seconds"}}}
}

// Read returns the work of all collections that have ended.
func (m Meter) Read() Work {
	metrics.Read(m.samples)
	return Work{m.samples[0].Value.Uint64(), time.Duration(m.samples[1].Value.Float64() * float64(time.Second))}
}

// A Pacer makes the collector run as often as it would in a small program.
//
// The runtime collects when the heap has grown in proportion to what is live. Left alone,
// a solver that allocates would be faster the more other solvers the process holds.
type Pacer struct{ gogc, replaced int }

// NewPacer returns a pacer, which the caller must Restore.
func NewPacer() Pacer { return Pacer{GOGC(), currentGOGC()} }

// GOGC returns the process's own setting, as it was before any Pacer.
var GOGC = sync.OnceValue(currentGOGC)

func currentGOGC() int {
	gogc := debug.SetGCPercent(Off)
	debug.SetGCPercent(gogc)
	return gogc
}

// Pace collects, and then sets the collector for the heap that is left, under the process's own GOGC.
func (p Pacer) Pace() { p.PaceAs(p.gogc, 0) }

// PaceAs is Pace under another GOGC, for a program that keeps so many more bytes live.
func (p Pacer) PaceAs(gogc int, extra uint64) {
	if gogc == Off {
		debug.SetGCPercent(Off)
		debug.FreeOSMemory() // a heap that only grows has to get every page from the system
		return
	}
	runtime.GC()
	debug.SetGCPercent(equivalentGOGC(gogc, smallHeap+float64(extra), float64(readBytes("/gc/heap/live:bytes"))))
}

// Restore undoes Pace.
func (p Pacer) Restore() { debug.SetGCPercent(p.replaced) }

// smallHeap is about what go test -bench keeps live.
const smallHeap = 1 << 20

// equivalentGOGC returns the setting under which a heap of live bytes may grow
// by as much between collections as one of wanted bytes may under gogc.
func equivalentGOGC(gogc int, wanted, live float64) int {
	const leastGoal = 4 << 20 // the runtime's, at GOGC=100
	factor := float64(gogc) / 100
	growth := max(leastGoal*factor-wanted, wanted*factor)
	return max(int(math.Round(100*min(growth/live, (live+growth)/leastGoal))), 1)
}

// Room returns by how much the heap may grow before the next collection must have ended.
func Room() uint64 {
	goal, live := readBytes("/gc/heap/goal:bytes"), readBytes("/gc/heap/live:bytes")
	return goal - min(live, goal)
}

func readBytes(metric string) uint64 {
	sample := []metrics.Sample{{Name: metric}}
	metrics.Read(sample)
	return sample[0].Value.Uint64()
}
