package timing

import (
	"math/rand/v2"
	"time"

	"github.com/boardbench/boardbench/internal/suite"
)

// A plan divides a row's pass into slices.
type plan struct {
	parts  []part // together they cover the workload once
	warmUp span
}

// A part is what one slice solves.
type part struct {
	span
	time time.Duration // its fastest in planning, which tells its share of a pass
}

// planPasses returns the plan whose one slice is a whole sample.
func planPasses(cases, passes int) plan {
	return plan{parts: []part{{span{0, cases, passes}, 1}}, warmUp: span{0, cases, 1}}
}

// planSlices repeats a quick pass, and divides a slow one if that does not change its speed.
func planSlices(s solver, row suite.Row, cases int, pass time.Duration, times schedule) (plan, error) {
	warmUp := span{0, cases, 1 + int(times.warmUp/pass)}
	if pass <= 2*sliceTime {
		return plan{parts: []part{{span{0, cases, max(int(min(sliceTime, times.turn)/pass), 1)}, pass}}, warmUp: warmUp}, nil
	}
	if pass > times.warmUp {
		warmUp.end = 1 + int(float64(cases)*float64(times.warmUp)/float64(pass))
	}

	unit := indivisible(row, cases)
	units := (cases + unit - 1) / unit
	count := min(int(pass/sliceTime), units)
	p := plan{warmUp: warmUp}
	// The order is shuffled, so that any few slices in a row are a fair sample of the workload.
	for _, i := range rand.Perm(count) {
		first, end := i*units/count*unit, min((i+1)*units/count*unit, cases)
		p.parts = append(p.parts, part{span{first, end, 1}, pass})
	}
	return p, p.timeParts(s)
}

// indivisible returns how many cases must be solved together for the row to keep its speed.
func indivisible(row suite.Row, cases int) int {
	switch {
	case row.Impl.Sequential:
		return 1
	case row.Batch > 0:
		return row.Batch
	}
	return cases
}

// timePass returns about the time of a warm pass. A wrong figure costs only some steadiness.
func timePass(s solver, cases int) (time.Duration, error) {
	for repeats := 1; ; repeats *= 4 {
		c, err := s.solve(span{0, cases, repeats})
		if err != nil || c.time >= sliceTime/2 {
			return max(c.time/time.Duration(repeats), 1), err
		}
	}
}

func (p plan) timeParts(s solver) error {
	if len(p.parts) == 1 {
		return nil
	}
	// Again shuffled, so that a slow spell does not distort neighbours in the plan alike.
	for _, i := range rand.Perm(len(p.parts)) {
		c, err := s.solve(p.parts[i].span)
		if err != nil {
			return err
		}
		p.parts[i].time = max(c.time, 1)
	}
	return nil
}
