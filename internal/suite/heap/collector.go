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

// Work is an amount of garbage collector work.
type Work struct {
	Collections uint64
	// CPU is the time in marking and pauses; the runtime does not time sweeping.
	// It leaves out the time of CPUs that had nothing else to do.
	CPU time.Duration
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

// NewMeter returns a Meter.
func NewMeter() Meter {
	return Meter{samples: []metrics.Sample{
		{Name: "/gc/cycles/total:gc-cycles"},
		{Name: "/cpu/classes/gc/mark/assist:cpu-seconds"},
		{Name: "/cpu/classes/gc/mark/dedicated:cpu-seconds"},
		{Name: "/cpu/classes/gc/pause:cpu-seconds"},
	}}
}

// Read returns the total work of all completed collections.
// Two readings can be subtracted only if GOMAXPROCS has stayed the same.
func (m Meter) Read() Work {
	metrics.Read(m.samples)
	collections := m.samples[0].Value.Uint64()
	marking := m.samples[1].Value.Float64() + m.samples[2].Value.Float64()
	// The runtime charges a pause to every CPU, but it stops only the one that the solver is on.
	pauses := m.samples[3].Value.Float64() / float64(runtime.GOMAXPROCS(0))
	return Work{Collections: collections, CPU: time.Duration((marking + pauses) * float64(time.Second))}
}

// A Pacer makes the collector run as often as it would in a small program.
//
// The runtime collects when the heap has grown in proportion to the live heap. Without a Pacer,
// a solver that allocates would get faster as the process holds more other solvers.
type Pacer struct {
	processGOGC  int // the setting that Pace emulates
	previousGOGC int // the setting that Restore restores
}

// NewPacer returns a Pacer. The caller must call Restore.
func NewPacer() Pacer { return Pacer{processGOGC: GOGC(), previousGOGC: currentGOGC()} }

// GOGC returns the process's original setting, from before any Pacer changed it.
var GOGC = sync.OnceValue(currentGOGC)

func currentGOGC() int {
	gogc := debug.SetGCPercent(Off)
	debug.SetGCPercent(gogc)
	return gogc
}

// Pace runs a collection, and then adjusts the collector to the remaining live heap,
// so that it runs as often as in a small program with the process's original GOGC.
func (p Pacer) Pace() { p.PaceAs(p.processGOGC, 0) }

// PaceAs is like Pace, but emulates a program that has the given gogc and keeps extraLive more bytes live.
func (p Pacer) PaceAs(gogc int, extraLive uint64) {
	if gogc == Off {
		debug.SetGCPercent(Off)
		debug.FreeOSMemory() // a program that never collects gets every page fresh from the OS
		return
	}
	runtime.GC()
	emulatedLive := smallHeap + float64(extraLive)
	actualLive := float64(readBytes("/gc/heap/live:bytes"))
	debug.SetGCPercent(equivalentGOGC(gogc, emulatedLive, actualLive))
}

// Restore undoes Pace.
func (p Pacer) Restore() { debug.SetGCPercent(p.previousGOGC) }

// smallHeap is about what go test -bench keeps live.
const smallHeap = 1 << 20

// equivalentGOGC returns the GOGC value that lets a heap of actualLive bytes grow
// as much between collections as a heap of emulatedLive bytes would under gogc.
func equivalentGOGC(gogc int, emulatedLive, actualLive float64) int {
	// The runtime's heap goal is the larger of live*(1+factor) and minGoal*factor, where factor is GOGC/100.
	const minGoal = 4 << 20
	factor := float64(gogc) / 100
	growth := max(minGoal*factor-emulatedLive, emulatedLive*factor)
	equivalentFactor := min(growth/actualLive, (actualLive+growth)/minGoal)
	return max(int(math.Round(100*equivalentFactor)), 1)
}

// Headroom returns how many bytes the heap may grow by before it reaches the collector's heap goal.
func Headroom() uint64 {
	goal := readBytes("/gc/heap/goal:bytes")
	live := readBytes("/gc/heap/live:bytes")
	return subOrZero(goal, live)
}

func readBytes(metric string) uint64 {
	sample := []metrics.Sample{{Name: metric}}
	metrics.Read(sample)
	return sample[0].Value.Uint64()
}
