package heap

import (
	"runtime"
	"runtime/metrics"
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
type Meter struct {
	threads int
	samples []metrics.Sample
}

// NewMeter returns a Meter for work that is done on so many threads.
func NewMeter(threads int) Meter {
	return Meter{threads: threads, samples: []metrics.Sample{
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
	// The runtime charges a pause to every CPU, but it stops only those that the solvers are on.
	pauses := m.samples[3].Value.Float64() * float64(m.threads) / float64(runtime.GOMAXPROCS(0))
	return Work{Collections: collections, CPU: time.Duration((marking + pauses) * float64(time.Second))}
}

// GOGC returns the collector's current setting.
func GOGC() int { return int(readUint("/gc/gogc:percent")) }

// Unlimited is less than the Headroom of a heap that is never collected, and more than any other's.
const Unlimited = 1 << 50

// MemoryLimit returns GOMEMLIMIT.
func MemoryLimit() uint64 { return readUint("/gc/gomemlimit:bytes") }

// Headroom returns how many bytes the heap may grow by before it reaches the collector's heap goal.
func Headroom() uint64 {
	goal := readUint("/gc/heap/goal:bytes")
	live := readUint("/gc/heap/live:bytes")
	return subOrZero(goal, live)
}

func readUint(metric string) uint64 {
	sample := []metrics.Sample{{Name: metric}}
	metrics.Read(sample)
	return sample[0].Value.Uint64()
}
