package burst

import "time"

const (
	// sliceTime is short enough that the SMT sibling seldom starts or stops within a slice.
	sliceTime = time.Millisecond

	// Time is the length of a burst: short beside drift in the machine's speed, and long beside a warm-up.
	Time = 4 * time.Millisecond

	// warmUpTime is enough to refill the caches and the branch predictor after other rows have run.
	warmUpTime = 700 * time.Microsecond

	// longWarmUpTime is for a row that must bring its whole heap into the caches, or whose input is so small that
	// the branch predictor keeps learning it. A process that has slept needs it too: its runtime's monitor
	// thread interrupts it for about so long.
	longWarmUpTime = 4 * time.Millisecond

	// maxShortCycle is the longest collection cycle that a warm-up waits for. A row with longer cycles
	// moves through its heap so slowly that it hardly matters whether the heap is cached, or who sweeps it.
	maxShortCycle = 25 * time.Millisecond

	// maxCycle bounds the wait for a collection. Rarer collections cost a row a few percent at most.
	maxCycle = 400 * time.Millisecond

	// preemptionPeriod is how often the runtime lets the collector's worker interrupt a goroutine, counted from the
	// time that it woke. That shortens the marking, and so the time with write barriers. If each burst began its
	// cycle on waking, the marking would always or never be interrupted.
	preemptionPeriod = 20 * time.Millisecond

	// never is the time between the collections of a row that causes none.
	never = time.Hour
)

// A Schedule says how a row's bursts begin and end.
type Schedule struct {
	WarmUp, Burst time.Duration // minimum lengths

	// Cycles is the fewest collections in a burst. Unless it is 0, the burst ends with a
	// collection, so that it has its full share of the collector's work.
	Cycles           int
	MaxWait          time.Duration // for those
	AwaitsCollection bool          // the warm-up ends with a collection too

	MaxDelay time.Duration // of a random busy wait before the warm-up
}

// newSchedule returns the schedule of a row that triggers one collection in each period.
func newSchedule(j Job, period time.Duration, sliceIsSample bool) Schedule {
	s := Schedule{WarmUp: warmUpTime, Burst: Time}
	if j.LongWarmUp {
		s.WarmUp, s.Burst = longWarmUpTime, 2*Time
	}
	s.WarmUp, s.Burst = min(s.WarmUp, j.Length.Time), min(s.Burst, j.Length.Time)

	switch {
	case period == never:
	case j.Cycles > 0:
		s.Cycles, s.MaxWait, s.AwaitsCollection = j.Cycles, j.MaxWait, true
	case sliceIsSample:
	case period <= maxShortCycle:
		s.Cycles, s.MaxWait, s.AwaitsCollection = 1, maxCycle, true
	case period <= maxCycle/2: // each burst starts the cycle after the last one's, of which a warm-up would take part
		s.Cycles, s.MaxWait, s.WarmUp, s.MaxDelay = 1, maxCycle, 0, preemptionPeriod
	}
	return s
}
