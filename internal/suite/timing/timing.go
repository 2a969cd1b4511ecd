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
	"cmp"
	"runtime"
	"strconv"
	"time"

	"golang.org/x/perf/benchfmt"

	"github.com/boardbench/boardbench/internal/benchfile"
	"github.com/boardbench/boardbench/internal/cli/ui"
	"github.com/boardbench/boardbench/internal/suite"
	"github.com/boardbench/boardbench/internal/suite/burst"
	"github.com/boardbench/boardbench/internal/suite/collector"
	"github.com/boardbench/boardbench/internal/suite/heap"
	"github.com/boardbench/boardbench/internal/suite/resultfile"
	"github.com/boardbench/boardbench/internal/sys/seq"
)

// Options say how long to measure.
type Options struct {
	Rounds int // each adds a sample to each row
	Length burst.Length

	// LinkOrders, if not 0, is the number of each target's Builds. Rounds use
	// them in turn, and those of one link order make a single sample.
	LinkOrders int

	// Wait is the total time that the run may spend waiting for an idle core.
	Wait time.Duration

	// IsPrecise, if set, is called with the results of one workload. Its rows are sampled
	// further until it reports true, or until the run has taken Budget.
	IsPrecise func([]*benchfmt.Result) bool
	Budget    time.Duration

	LongWarmUp bool // for inputs so small that the branch predictor keeps learning them
	WithBusy   bool // also report the times on a busy core
	Progress   ui.Progress
}

// A Target is a row, and where it is solved.
type Target struct {
	suite.Row
	Setting collector.Setting // zero for the environment's
	Builds  []string          // programs that serve as its workers, one for each link order; nil for this program
	Remote  *Process          // a program that solves it as remoteSolver describes, or nil
	Config  []benchfmt.Config // distinguishes its results from those of this program
}

func (t Target) hasSetting() bool { return t.Setting.GOGC != 0 }

// Targets returns rows as targets of this program.
func Targets(rows []suite.Row) []Target {
	return seq.Map(rows, func(row suite.Row) Target { return Target{Row: row} })
}

// Measure verifies targets, times them, and returns their samples, row by row.
// The i-th samples of a workload's rows are from the same period of time.
func Measure(targets []Target, o Options) ([]*benchfmt.Result, error) {
	var rows, goRows []suite.Row
	for _, target := range targets {
		rows = append(rows, target.Row)
		if target.Remote == nil {
			goRows = append(goRows, target.Row)
		}
	}
	if err := limitsOf(o, 1, neverCollects(0)).check(goRows, suite.Row.EstimatePass); err != nil {
		return nil, err
	}
	r := run{Options: o, config: resultfile.Config(rows)}
	if o.LinkOrders > 0 {
		r.config = append(r.config, benchfile.Setting(suite.LinkOrdersKey, strconv.Itoa(o.LinkOrders)))
	}
	return r.measure(targets)
}

// A run measures one set of targets.
type run struct {
	Options
	config []benchfmt.Config
	// endsWithBudget allows fewer than Rounds rounds, as collection cycles can take any time.
	endsWithBudget bool

	began   time.Time
	groups  []*group
	workers workers
}

// A group holds the rows that have the same input and are compared with each other.
type group struct {
	rows       []*series
	rounds     int // completed so far
	linkOrders int
}

func (r *run) measure(targets []Target) (results []*benchfmt.Result, err error) {
	defer r.Progress.Clear()
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(1))
	r.began, r.workers = time.Now(), workers{}
	defer func() { err = cmp.Or(err, r.workers.stop(func(workerKey) bool { return true })) }()

	for _, target := range targets {
		r.Progress.Show(0, "verifying "+target.String())
		s := &series{Target: target, cutShort: map[int]bool{}}
		s.job = burst.Job{Length: r.Length, LongWarmUp: r.LongWarmUp}
		if err := s.countAllocations(); err != nil {
			return nil, err
		}
		r.add(s)
	}
	for _, s := range r.series() {
		r.Progress.Show(0, "preparing "+s.String())
		if s.hasSetting() {
			s.job.Cycles, s.job.MaxWait = collector.MinCollections, r.waitForCollections()
		}
		if err := r.start(s); err != nil {
			return nil, err
		}
	}
	if err := r.sample(); err != nil {
		return nil, err
	}
	level := r.idleLevel()
	for _, g := range r.groups {
		results = append(results, g.results(level, r.config, r.WithBusy)...)
	}
	return results, nil
}

// countAllocations verifies s, and sets s.Allocated, on which its process depends.
func (s *series) countAllocations() error {
	if s.Remote != nil {
		return nil
	}
	runner, err := s.Verify()
	if err != nil {
		return err
	}
	if s.Allocated = heap.AllocatedBy(runner.Pass); s.Allocated.Objects > 0 {
		runtime.GC() // even if GOGC is off
	}
	return runner.Check()
}

// start gives s its timer and its preparation.
func (r *run) start(s *series) (err error) {
	var t *burst.Timer
	switch {
	case s.Remote != nil:
		t = burst.NewTimer(&remoteSolver{Process: s.Remote, row: s.Row}, burst.Preparation{})
		err = s.job.Plan(t, s.Row, heap.Unlimited)
	case s.Allocated.Objects > 0 || s.Builds != nil || s.hasSetting() || s.Threads > 0:
		return r.workers.assign(s, 1)
	default:
		t, err = s.job.Start(s.Row)
	}
	if err == nil {
		s.timer, s.Preparation = t, t.Preparation
	}
	return err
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
	r.groups = append(r.groups, &group{rows: []*series{s}, linkOrders: r.LinkOrders})
}

func (r *run) series() (all []*series) {
	for _, g := range r.groups {
		all = append(all, g.rows...)
	}
	return all
}
