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

// A Timer times single calls. Its Floor is in every lap, and is not subtracted.
type Timer struct {
	Name       string
	Floor      float64 // the median lap of an empty call, in ns
	Resolution float64 // the step between the laps that it can give, in ns

	now       func() int64
	nsPerTick float64
}

// NewTimer calibrates the time-stamp counter where it is supported, else a monotonic clock.
func NewTimer() Timer {
	if hrtime.TSCSupported() && cpuid.CPU.Has(cpuid.RDTSCP) { // hrtime does not check for it
		// RDTSCP, unlike hrtime.TSC, waits for the call before it to finish.
		return calibrate("the CPU's time-stamp counter", func() int64 { return int64(hrtime.RDTSCP()) })
	}
	return monotonicTimer()
}

func monotonicTimer() Timer {
	return calibrate("the monotonic clock", func() int64 { return int64(monotonic.Now()) })
}

// calibrate finds the tick's length itself: hrtime's conversion rests on a few
// microseconds, and overflows on large counts.
func calibrate(name string, now func() int64) Timer {
	t := Timer{Name: name, now: now}
	began, ticks := time.Now(), now()
	var empty, varied []float64
	for t.nsPerTick = 1; time.Since(began) < 30*time.Millisecond; {
		empty = append(empty, t.lap(func(int) {}, 0))
		varied = append(varied, t.lap(spin, len(varied)%512))
	}
	t.nsPerTick = float64(time.Since(began)) / float64(max(now()-ticks, 1))
	slices.Sort(empty)
	t.Floor, t.Resolution = percentile(empty, 500)*t.nsPerTick, step(varied)*t.nsPerTick
	return t
}

// lap returns the nanoseconds that call(i) takes. The cores' counters may differ, hence the max.
//
//go:noinline
func (t Timer) lap(call func(int), i int) float64 {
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

// step finds the spacing of laps whose true lengths vary smoothly. Some counters
// jump by uneven amounts, so it takes the gap that spans most of the range
// rather than the least.
func step(laps []float64) float64 {
	slices.Sort(laps)
	distinct := slices.Compact(slices.Clone(laps[:len(laps)*3/4+1]))
	if len(distinct) < 2 {
		// The clock seldom ticked at all, so its first tick is the step.
		if distinct = slices.Compact(laps); len(distinct) < 2 {
			return 1
		}
		return distinct[1] - distinct[0]
	}
	var gaps []float64
	for i, lap := range distinct[1:] {
		gaps = append(gaps, lap-distinct[i])
	}
	slices.Sort(gaps)
	half := (distinct[len(distinct)-1] - distinct[0]) / 2
	for len(gaps) > 1 && half > gaps[0] {
		half, gaps = half-gaps[0], gaps[1:]
	}
	return gaps[0]
}

// Figure formats a time, marking it if the timer itself is a large part of it.
func (t Timer) Figure(ns float64) string {
	if ns < nearFactor*max(t.Floor, t.Resolution) {
		return "~" + ui.RoundTime(math.Round(ns))
	}
	return ui.Time(ns)
}

const nearFactor = 5
