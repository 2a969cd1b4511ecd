package timing

import "time"

const (
	// sliceTime is so short that the core seldom changes its state within a slice.
	sliceTime = time.Millisecond

	// turnTime is short beside a drift of the machine, and long beside a warm-up.
	turnTime = 4 * time.Millisecond

	// warmUpTime refills the caches and the branch predictor after other rows.
	warmUpTime = 700 * time.Microsecond

	// longWarmUpTime is for a row that has a whole heap to bring into the caches, or a small input to learn.
	longWarmUpTime = 4 * time.Millisecond

	// longestShortCycle is the longest that is worth waiting out in a warm-up. A row that collects more
	// rarely gets through its heap so slowly that it hardly matters whether that is in the caches.
	longestShortCycle = 25 * time.Millisecond

	// longestCycle bounds the wait for a collection. Any that are rarer cost a row only a few percent at most.
	longestCycle = 400 * time.Millisecond
)

// A schedule says how a row's turn begins and ends.
type schedule struct {
	warmUp, turn time.Duration // at least
	cycles       cycles
	turns        int // in a sample, if it needs more than one
}

// A cycles says how a turn comes to be whole cycles of the collector. Then it has its full share of
// the collector's work, and leaves none to the next row.
type cycles int

const (
	noCycles    cycles = iota // the row causes next to no collections
	shortCycles               // the warm-up goes on to the end of a collection, and so does the turn
	longCycles                // the turn starts with a forced collection, and goes on to the end of its own
)

// newSchedule returns the schedule of a row that causes a collection in each period.
func newSchedule(period time.Duration, o Options) schedule {
	s := schedule{warmUp: warmUpTime, turn: turnTime}
	switch {
	case period <= longestShortCycle:
		s.cycles = shortCycles
	case period <= longestCycle/2:
		s.cycles, s.turns = longCycles, o.Cycles
	}
	if s.cycles == shortCycles || o.LongWarmUp {
		s.warmUp, s.turn = longWarmUpTime, 2*turnTime
	}
	s.warmUp, s.turn = min(s.warmUp, o.Length.Time), min(s.turn, o.Length.Time)
	return s
}
