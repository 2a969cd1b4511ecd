package latency

import (
	"math"
	"slices"
	"time"

	"github.com/klauspost/cpuid/v2"
	"github.com/loov/hrtime"

	"github.com/boardbench/boardbench/internal/cli/ui"
	"github.com/boardbench/boardbench/internal/sys/monotonic"
)

// A Timer times individual calls. Every time that it gives includes its Floor.
type Timer struct {
	Name       string
	Floor      float64 // the median time of an empty call, in ns
	Resolution float64 // the spacing of the times that it can give, in ns

	now       func() int64
	nsPerTick float64
}

// NewTimer calibrates the time-stamp counter where it is supported, else a monotonic clock.
func NewTimer() Timer {
	if hrtime.TSCSupported() && cpuid.CPU.Has(cpuid.RDTSCP) { // hrtime does not check for RDTSCP
		// RDTSCP, unlike hrtime.TSC, waits for the call before it to finish.
		return calibrate("the CPU's time-stamp counter", func() int64 { return int64(hrtime.RDTSCP()) })
	}
	return monotonicTimer()
}

func monotonicTimer() Timer {
	return calibrate("the monotonic clock", func() int64 { return int64(monotonic.Now()) })
}

// calibrate measures a clock's tick length, floor and resolution. It does not use hrtime's conversion
// of ticks, which is calibrated over only a few microseconds and overflows on large counts.
func calibrate(name string, now func() int64) Timer {
	t := Timer{Name: name, now: now, nsPerTick: 1} // times are in ticks until the tick length is known
	start := time.Now()
	startTicks := now()
	var empty, varied []float64
	for time.Since(start) < 30*time.Millisecond {
		empty = append(empty, t.timeCall(func(int) {}, 0))
		varied = append(varied, t.timeCall(spin, len(varied)%512))
	}
	elapsed := time.Since(start)
	ticks := max(now()-startTicks, 1)
	t.nsPerTick = float64(elapsed) / float64(ticks)

	slices.Sort(empty)
	t.Floor = percentile(empty, 500) * t.nsPerTick
	t.Resolution = estimateResolution(varied) * t.nsPerTick
	return t
}

// timeCall returns the nanoseconds that call(i) takes.
// The result is clamped at 0, because the thread may move to a CPU whose counter is behind.
//
//go:noinline
func (t Timer) timeCall(call func(int), i int) float64 {
	start := t.now()
	call(i)
	return float64(max(t.now()-start, 0)) * t.nsPerTick
}

//go:noinline
func spin(n int) {
	for n > 0 {
		n--
	}
}

// estimateResolution finds the spacing of measured times whose true values vary smoothly. It modifies times.
//
// Some counters advance by uneven amounts, so the smallest gap would be too low.
// It returns the median gap instead, with each gap weighted by its length.
func estimateResolution(times []float64) float64 {
	slices.Sort(times)
	withoutOutliers := times[:len(times)*3/4+1]
	distinct := slices.Compact(slices.Clone(withoutOutliers))
	if len(distinct) < 2 {
		// The clock seldom ticked during a call, so use the first tick that it did make.
		distinct = slices.Compact(times)
		if len(distinct) < 2 {
			return 1
		}
		return distinct[1] - distinct[0]
	}
	var gaps []float64
	for i, next := range distinct[1:] {
		gaps = append(gaps, next-distinct[i])
	}
	slices.Sort(gaps)
	toMidpoint := (distinct[len(distinct)-1] - distinct[0]) / 2
	for len(gaps) > 1 && toMidpoint > gaps[0] {
		toMidpoint -= gaps[0]
		gaps = gaps[1:]
	}
	return gaps[0]
}

// Figure formats a time, with a leading "~" if it is too close to the timer's floor or resolution to be precise.
func (t Timer) Figure(ns float64) string {
	if ns < minPreciseMultiple*max(t.Floor, t.Resolution) {
		return "~" + ui.RoundTime(math.Round(ns))
	}
	return ui.Time(ns)
}

// minPreciseMultiple is how many times the timer's floor and resolution a time must be to count as precise.
const minPreciseMultiple = 5
