// Package timing measures rows so that the ratios of their times are repeatable.
//
// The rows of a workload are interleaved in bursts of a few milliseconds, in shuffled order, so that
// drift in the machine's speed affects all of them equally. A burst is an untimed warm-up followed by
// timed slices of about a millisecond. A round is enough bursts to add one sample to each row.
//
// A contention reading before and after each slice shows whether the core's SMT sibling was busy.
// The core is called idle when its sibling is, and samples are made of the slices from an idle core.
package timing

import (
	"fmt"
	"math/rand/v2"
	"runtime"
	"slices"
	"time"

	"golang.org/x/perf/benchfmt"

	"github.com/boardbench/boardbench/internal/cli/ui"
	"github.com/boardbench/boardbench/internal/suite"
	"github.com/boardbench/boardbench/internal/suite/heap"
	"github.com/boardbench/boardbench/internal/sys/monotonic"
)

// Options say how long to measure.
type Options struct {
	Samples int // per row
	Length  Length

	// Wait is the total time that the run may spend waiting for an idle core.
	Wait time.Duration

	// IsPrecise, if set, is called with the results of one workload. Its rows are sampled
	// further until it reports true, or until the run has taken Budget.
	IsPrecise func([]*benchfmt.Result) bool
	Budget    time.Duration

	Cycles     int  // collection cycles per sample, for rows with long cycles; 0 means 1
	LongWarmUp bool // for inputs so small that the branch predictor keeps learning them
	WithBusy   bool // also report the times on a busy core
	Progress   ui.Progress
}

// A Length is the length of one sample: a time, or else a number of passes.
type Length struct {
	Time   time.Duration
	Passes int
}

// A Target is a row, and where it is solved.
type Target struct {
	suite.Row
	Remote *Remote // nil for this process
}

// Targets returns rows as targets in this process.
func Targets(rows []suite.Row) (targets []Target) {
	for _, row := range rows {
		targets = append(targets, Target{Row: row})
	}
	return targets
}

// Measure verifies targets, times them on one thread, and returns their samples, row by row.
// The i-th samples of a workload's rows are from the same period of time.
func Measure(targets []Target, o Options) ([]*benchfmt.Result, error) {
	defer o.Progress.Clear()
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(1))
	pacer := heap.NewPacer()
	defer pacer.Restore()

	r := run{Options: o, began: time.Now(), read: readContention}
	r.waiter = waiter{read: readContention, changeCPU: changeCPU, now: monotonic.Now, remaining: o.Wait}
	var rows, localRows []suite.Row
	for _, target := range targets {
		rows = append(rows, target.Row)
		if target.Remote == nil {
			localRows = append(localRows, target.Row)
		}
	}
	if err := limitsOf(o).check(localRows, suite.Row.EstimatePass); err != nil {
		return nil, err
	}
	for _, target := range targets {
		o.Progress.Show(0, "verifying "+target.String())
		pacer.Pace()
		s, err := newSeries(target, o)
		if err != nil {
			return nil, err
		}
		r.add(s)
	}
	r.config = suite.Config(rows)
	if err := r.sample(pacer.Pace); err != nil {
		return nil, err
	}
	var results []*benchfmt.Result
	level := r.idleLevel()
	for _, g := range r.groups {
		results = append(results, g.results(level, r.config, o.WithBusy)...)
	}
	return results, nil
}

// A run is the state of one Measure call.
type run struct {
	Options
	began  time.Time
	read   func() contention
	waiter waiter
	config []benchfmt.Config
	groups []*group
}

// A group holds the rows that have the same input and are compared with each other.
type group struct {
	rows   []*series
	rounds int // completed so far; each adds one sample to each row
}

// add appends s to the last group, or to a new group if its input is different.
func (r *run) add(s *series) {
	if len(r.groups) > 0 {
		last := r.groups[len(r.groups)-1]
		if last.rows[0].InputPath() == s.InputPath() {
			last.rows = append(last.rows, s)
			return
		}
	}
	r.groups = append(r.groups, &group{rows: []*series{s}})
}

// sample runs rounds until no group needs another, and calls prepare before each.
func (r *run) sample(prepare func()) error {
	pending := slices.Clone(r.groups)
	for round := 1; len(pending) > 0; round++ {
		r.showProgress(round)
		renewSolvers(pending)
		r.waiter.level = r.idleLevel()
		prepare()
		if err := r.round(pending); err != nil {
			return err
		}
		if round < r.Samples {
			continue
		}
		if r.IsPrecise == nil || time.Since(r.began) >= r.Budget {
			break
		}
		level := r.idleLevel()
		pending = slices.DeleteFunc(pending, func(g *group) bool {
			return r.IsPrecise(g.results(level, r.config, false))
		})
	}
	return nil
}

func (r *run) showProgress(round int) {
	if round <= r.Samples {
		done := float64(round-1) / float64(r.Samples)
		r.Progress.Show(done, fmt.Sprintf("sample %d of %d", round, r.Samples))
		return
	}
	budgetUsed := float64(time.Since(r.began)) / float64(r.Budget)
	r.Progress.Show(budgetUsed, fmt.Sprintf("sample %d, for precision", round))
}

// renewSolvers replaces the solvers, so that each sample uses different addresses. A solver's placement in
// memory can change its time by several percent, which would otherwise be a bias that no interval shows.
func renewSolvers(groups []*group) {
	for _, g := range groups {
		for _, s := range g.rows {
			if l, ok := s.solver.(*localSolver); ok {
				l.Renew()
			}
		}
	}
}

// round adds one sample's worth of slices to each row of groups, in interleaved bursts.
func (r *run) round(groups []*group) error {
	bursts := max(int(r.Length.Time/burstTime), 1)
	timePerBurst := r.Length.Time / time.Duration(bursts)
	for burst := 1; burst <= bursts; burst++ {
		for _, g := range groups {
			// The goal is cumulative, so a row that overran earlier skips bursts until the others catch up.
			goal := time.Duration(g.rounds)*r.Length.Time + time.Duration(burst)*timePerBurst
			// In a fixed order, a row would always inherit the cache and predictor state of the same row.
			for _, i := range rand.Perm(len(g.rows)) {
				if err := g.rows[i].runBurst(goal, g.rounds+1, r.read, &r.waiter); err != nil {
					return err
				}
			}
		}
	}
	for _, g := range groups {
		g.rounds++
	}
	return nil
}

// idleLevel estimates the reading of an idle core from all slices so far.
func (r *run) idleLevel() contention {
	var readings []contention
	for _, g := range r.groups {
		for _, s := range g.rows {
			for _, slice := range s.slices {
				readings = append(readings, slice.maxReading())
			}
		}
	}
	return idleLevel(readings)
}
