package timing

import (
	"time"

	"github.com/boardbench/boardbench/internal/suite/heap"
)

// A series is a row, and its slices in the order in which they ran.
type series struct {
	Target
	plan
	schedule  schedule
	solver    solver
	footprint heap.Footprint
	slices    []slice
	turns     int
	spent     time.Duration // in the slices
}

// A slice is one timed part.
type slice struct {
	cost
	part          int // of the plan
	before, after contention
}

func (s slice) least() contention { return min(s.before, s.after) }
func (s slice) most() contention  { return max(s.before, s.after) }

func newSeries(target Target, o Options) (*series, error) {
	s := &series{Target: target, solver: remote{target.Remote, target.Row}}
	var allocated heap.Allocated
	if target.Remote == nil {
		l, err := newLocal(target.Row)
		if err != nil {
			return nil, err
		}
		s.solver, allocated = l, l.allocated
		if s.footprint, err = target.Footprint(); err != nil {
			return nil, err
		}
	}

	cases := len(target.Workload.Load().Answers)
	if o.Length.Passes > 0 {
		s.plan = planPasses(cases, o.Length.Passes)
		return s, nil
	}
	pass, err := timePass(s.solver, cases)
	if err != nil {
		return nil, err
	}
	period := time.Hour // as good as never
	if allocated.Bytes > 0 {
		period = time.Duration(min(float64(pass)*float64(heap.Room())/float64(allocated.Bytes), float64(period)))
	}
	s.schedule = newSchedule(period, o)
	s.plan, err = planSlices(s.solver, target.Row, cases, pass, s.schedule)
	return s, err
}

// takeTurn takes a turn, unless the row has had the time that is due to it, and its turns for each round.
func (s *series) takeTurn(due time.Duration, rounds int, read func() contention, w *waiter) error {
	if s.spent >= due && s.turns >= rounds*max(s.schedule.turns, 1) {
		return nil
	}
	s.turns++
	w.wait()
	if err := s.warm(); err != nil {
		return err
	}
	due = max(due, s.spent+s.schedule.turn)
	for before := read(); ; {
		part := len(s.slices) % len(s.parts)
		c, err := s.solver.solve(s.parts[part].span)
		if err != nil {
			return err
		}
		c.time = max(c.time, 1) // a coarse clock may not have moved
		after := read()
		s.slices = append(s.slices, slice{c, part, before, after})
		s.spent += c.time
		before = after

		endsCycle := s.schedule.cycles == noCycles || c.collector.Collections > 0
		if (s.spent >= due && endsCycle) || s.spent >= due+longestCycle {
			return nil
		}
	}
}

func (s *series) warm() error {
	if s.schedule.cycles == longCycles {
		if _, err := s.solver.solve(forcedCollection); err != nil {
			return err
		}
	}
	if _, err := s.solver.solve(s.warmUp); err != nil || s.schedule.cycles != shortCycles {
		return err
	}
	for i, waited := 0, time.Duration(0); waited < longestCycle; i++ {
		c, err := s.solver.solve(s.parts[i%len(s.parts)].span)
		if err != nil || c.collector.Collections > 0 {
			return err
		}
		waited += max(c.time, time.Microsecond)
	}
	return nil
}
