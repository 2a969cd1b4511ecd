// Package timing measures rows so that the ratios of their times repeat.
//
// The rows of a workload take turns of a few milliseconds, in shuffled order, so that a
// drift of the machine falls on all alike. A turn is an untimed warm-up and then slices of
// about a millisecond. A reading before and after each slice tells whether the core's other
// hardware thread was busy, and samples are made of the slices in which it was idle.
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
	Samples int // of each row
	Length  Length

	// Wait is how long the run may spend in waiting for an idle core.
	Wait time.Duration

	// IsPrecise, if set, gets the results of one workload. Its rows are sampled
	// further until it reports true, or until the run has taken Budget.
	IsPrecise func([]*benchfmt.Result) bool
	Budget    time.Duration

	Cycles     int  // of the collector in each sample, where one is longer than a sample; 0 is one
	LongWarmUp bool // for inputs so small that the branch predictor goes on learning them
	WithBusy   bool // also report the times on a busy core
	Progress   ui.Progress
}

// A Length is how much of a row makes one sample: a time, or else a number of passes.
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
// The i-th samples of a workload's rows are from the same stretch of time.
func Measure(targets []Target, o Options) ([]*benchfmt.Result, error) {
	defer o.Progress.Clear()
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(1))
	pacer := heap.NewPacer()
	defer pacer.Restore()

	r := run{Options: o, began: time.Now(), read: readContention}
	r.waiter = waiter{read: readContention, changeCPU: changeCPU, now: monotonic.Now, left: o.Wait}
	var rows []suite.Row
	for _, target := range targets {
		o.Progress.Show(0, "verifying "+target.String())
		pacer.Pace()
		s, err := newSeries(target, o)
		if err != nil {
			return nil, err
		}
		r.add(s)
		rows = append(rows, target.Row)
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

// A run is the state of one Measure.
type run struct {
	Options
	began  time.Time
	read   func() contention
	waiter waiter
	config []benchfmt.Config
	groups []*group
}

// A group is the rows that are compared with each other.
type group struct {
	rows   []*series
	rounds int // each adds a sample to each row
}

func (r *run) add(s *series) {
	last := len(r.groups) - 1
	if last < 0 || r.groups[last].rows[0].InputPath() != s.InputPath() {
		r.groups, last = append(r.groups, new(group)), last+1
	}
	r.groups[last].rows = append(r.groups[last].rows, s)
}

// sample runs rounds until no group needs another, and calls prepare before each.
func (r *run) sample(prepare func()) error {
	open := slices.Clone(r.groups)
	for round := 1; len(open) > 0; round++ {
		share, doing := float64(round-1)/float64(r.Samples), fmt.Sprintf("sample %d of %d", round, r.Samples)
		if round > r.Samples {
			share, doing = float64(time.Since(r.began))/float64(r.Budget), fmt.Sprintf("sample %d, for precision", round)
		}
		r.Progress.Show(share, doing)
		renewSolvers(open)
		r.waiter.level = r.idleLevel()
		prepare()
		if err := r.round(open); err != nil {
			return err
		}
		if round < r.Samples {
			continue
		}
		if r.IsPrecise == nil || time.Since(r.began) >= r.Budget {
			break
		}
		level := r.idleLevel()
		open = slices.DeleteFunc(open, func(g *group) bool { return r.IsPrecise(g.results(level, r.config, false)) })
	}
	return nil
}

// renewSolvers gives each sample other addresses. Where a solver lies in memory can shift its time
// by several percent, and would otherwise be luck that no interval shows.
func renewSolvers(groups []*group) {
	for _, g := range groups {
		for _, s := range g.rows {
			if l, ok := s.solver.(*local); ok {
				l.Renew()
			}
		}
	}
}

// round gives each row of groups the time of one sample, in turns.
func (r *run) round(groups []*group) error {
	turns := max(int(r.Length.Time/turnTime), 1)
	for turn := 1; turn <= turns; turn++ {
		for _, g := range groups {
			due := time.Duration(g.rounds)*r.Length.Time + r.Length.Time/time.Duration(turns)*time.Duration(turn)
			// In a fixed order, a row would always inherit the caches and predictors of the same other row.
			for _, i := range rand.Perm(len(g.rows)) {
				if err := g.rows[i].takeTurn(due, g.rounds+1, r.read, &r.waiter); err != nil {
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

func (r *run) idleLevel() contention {
	var readings []contention
	for _, g := range r.groups {
		for _, s := range g.rows {
			for _, slice := range s.slices {
				readings = append(readings, slice.most())
			}
		}
	}
	return idleLevel(readings)
}
