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
	bursts    int
	spent     time.Duration // the total time of slices
}

// A slice is one timed run of a part, with the contention readings around it.
type slice struct {
	cost
	part          int // index in plan.parts
	before, after contention
}

func (s slice) minReading() contention { return min(s.before, s.after) }
func (s slice) maxReading() contention { return max(s.before, s.after) }

// newSeries verifies target and plans its slices.
func newSeries(target Target, o Options) (*series, error) {
	s := &series{Target: target, solver: remoteSolver{target.Remote, target.Row}}
	var allocated heap.Allocated
	if target.Remote == nil {
		l, err := newLocalSolver(target.Row)
		if err != nil {
			return nil, err
		}
		s.solver = l
		allocated = l.allocated
		s.footprint, err = target.Footprint()
		if err != nil {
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
	s.schedule = newSchedule(estimateGCPeriod(pass, allocated), o)
	s.plan, err = planSlices(s.solver, target.Row, cases, pass, s.schedule)
	return s, err
}

// maxGCPeriod is the collection period of a row that, in effect, never triggers a collection.
const maxGCPeriod = time.Hour

// estimateGCPeriod returns the time between collections, given the time and allocations of one pass.
func estimateGCPeriod(pass time.Duration, allocated heap.Allocated) time.Duration {
	if allocated.Bytes == 0 {
		return maxGCPeriod
	}
	period := float64(pass) * float64(heap.Headroom()) / float64(allocated.Bytes)
	return time.Duration(min(period, float64(maxGCPeriod)))
}

// runBurst warms up and then times slices, for at least the scheduled length of a burst and until s.spent reaches goal.
// It does nothing if the row has already reached goal and has had enough bursts for the given number of rounds.
func (s *series) runBurst(goal time.Duration, rounds int, read func() contention, w *waiter) error {
	minBursts := rounds * max(s.schedule.burstsPerSample, 1)
	if s.spent >= goal && s.bursts >= minBursts {
		return nil
	}
	s.bursts++
	w.wait()
	if err := s.runWarmUp(); err != nil {
		return err
	}
	goal = max(goal, s.spent+s.schedule.burst)
	before := read()
	for {
		part := len(s.slices) % len(s.parts)
		c, err := s.solver.solve(s.parts[part].span)
		if err != nil {
			return err
		}
		c.time = max(c.time, 1) // a coarse clock may not have advanced
		after := read()
		s.slices = append(s.slices, slice{c, part, before, after})
		s.spent += c.time
		before = after

		endsCycle := s.schedule.cycles == noCycles || c.collector.Collections > 0
		if (s.spent >= goal && endsCycle) || s.spent >= goal+maxCycle {
			return nil
		}
	}
}

// runWarmUp does the untimed work at the start of a burst. See cycleMode.
func (s *series) runWarmUp() error {
	if s.schedule.cycles == longCycles {
		if _, err := s.solver.solve(forcedCollection); err != nil {
			return err
		}
	}
	if _, err := s.solver.solve(s.warmUp); err != nil {
		return err
	}
	if s.schedule.cycles == shortCycles {
		return s.runUntilCollection()
	}
	return nil
}

// runUntilCollection solves parts until a collection ends, or for maxCycle at most.
func (s *series) runUntilCollection() error {
	var waited time.Duration
	for i := 0; waited < maxCycle; i++ {
		c, err := s.solver.solve(s.parts[i%len(s.parts)].span)
		if err != nil || c.collector.Collections > 0 {
			return err
		}
		waited += max(c.time, time.Microsecond)
	}
	return nil
}
