package timing

import "time"

const (
	// sliceTime is short enough that the SMT sibling seldom starts or stops within a slice.
	sliceTime = time.Millisecond

	// burstTime is short compared with drift in the machine's speed, and long compared with a warm-up.
	burstTime = 4 * time.Millisecond

	// warmUpTime is enough to refill the caches and the branch predictor after other rows have run.
	warmUpTime = 700 * time.Microsecond

	// longWarmUpTime is for a row that must bring its whole heap into the caches,
	// or whose input is so small that the branch predictor keeps learning it.
	longWarmUpTime = 4 * time.Millisecond

	// maxShortCycle is the longest collection cycle that a warm-up waits for. A row with longer cycles
	// moves through its heap so slowly that it hardly matters whether the heap is cached.
	maxShortCycle = 25 * time.Millisecond

	// maxCycle bounds the wait for a collection. Rarer collections cost a row a few percent at most.
	maxCycle = 400 * time.Millisecond
)

// A schedule says how a row's bursts begin and end.
type schedule struct {
	warmUp, burst   time.Duration // minimum lengths
	cycles          cycleMode
	burstsPerSample int // the minimum; 0 means 1
}

// A cycleMode says how a burst is aligned with the garbage collector's cycles. A burst of whole
// cycles includes its full share of the collector's work, and leaves none to the next row.
type cycleMode int

const (
	noCycles    cycleMode = iota // the row triggers almost no collections
	shortCycles                  // the warm-up and the burst each continue until a collection ends
	longCycles                   // the burst starts with a forced collection, and continues until the next one ends
)

// newSchedule returns the schedule of a row that triggers one collection per gcPeriod.
func newSchedule(gcPeriod time.Duration, o Options) schedule {
	s := schedule{warmUp: warmUpTime, burst: burstTime}
	switch {
	case gcPeriod <= maxShortCycle:
		s.cycles = shortCycles
	case gcPeriod <= maxCycle/2:
		s.cycles = longCycles
		s.burstsPerSample = o.Cycles
	}
	if s.cycles == shortCycles || o.LongWarmUp {
		s.warmUp = longWarmUpTime
		s.burst = 2 * burstTime
	}
	s.warmUp = min(s.warmUp, o.Length.Time)
	s.burst = min(s.burst, o.Length.Time)
	return s
}
