// Package roster runs every benchmark briefly, to learn which rows each side
// has, that they pass, and which of them the change touches.
package roster

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"sync"
	"time"

	"github.com/boardbench/boardbench/internal/benchfile"
	"github.com/boardbench/boardbench/internal/gate/build"
	"github.com/boardbench/boardbench/internal/gate/harness"
	"github.com/boardbench/boardbench/internal/gate/reach"
	"github.com/boardbench/boardbench/internal/gate/sample"
	"github.com/boardbench/boardbench/internal/gate/verdict"
)

// The sides, as indexes.
const (
	Old = iota
	New
)

// A Package is a package on both sides. Either may be nil.
type Package struct {
	Sides [2]*build.Package
	// Change is nil if nothing is known of it.
	Change *reach.Change
}

// A Row is a benchmark of either side.
type Row struct {
	// Row has a verdict already unless it is to be sampled.
	verdict.Row
	Sides   [2]sample.Subject
	Crowded bool // it failed beside other benchmarks, and passed alone
}

// A Finder holds what all runs have in common.
type Finder struct {
	harness.Settings
	Bench    benchfile.Pattern
	Procs    []int  // the values of GOMAXPROCS to run with; none for the binary's own
	All      bool   // no row is untouched
	LongRun  string // the benchtime in which a row must show whether it is touched
	Lanes    sample.Lanes
	Progress func(doing string)

	// Units are those that the benchmarks declare.
	Units map[string]benchfile.Unit

	mu    sync.Mutex
	loans int // how often files have been brought into the copies
}

// A group is the rows of one benchmark function.
type group struct {
	Package
	function build.Func
	procs    int

	rows    []*Row
	took    time.Duration
	failed  bool // at the first try
	trapped bool
}

// Rows returns a row for each benchmark, in the order of the new side.
func (s *Finder) Rows(ctx context.Context, packages []Package) (rows []*Row, err error) {
	s.Units = map[string]benchfile.Unit{}
	groups := s.groups(packages)
	err = sample.Each(ctx, s.Lanes, groups, func(ctx context.Context, _ int, g *group) error {
		err := s.find(ctx, g)
		if failure, ok := errors.AsType[*harness.Failure](err); ok && !failure.Hung {
			g.failed = true // perhaps because another benchmark held its port or file
			return nil
		}
		return err
	})
	for _, g := range groups {
		if err == nil && g.failed {
			sweep(g.Package)
			err = s.findOnBothSides(ctx, g)
		}
		rows = append(rows, g.rows...)
	}
	if err != nil {
		return nil, err
	}
	err = s.markUntouched(ctx, groups)
	sweep(packages...)
	return rows, err
}

// sweep clears up after the runs that hit a trap.
func sweep(packages ...Package) {
	swept := map[*build.Side]bool{}
	for _, p := range packages {
		if current := p.Sides[New]; current != nil && !swept[current.Side] {
			swept[current.Side] = true
			_ = current.Side.RemoveAdded() // what stays may do no harm, and if it does, a benchmark says so
		}
	}
}

func (s *Finder) groups(packages []Package) (groups []*group) {
	procs := s.Procs
	if len(procs) == 0 {
		procs = []int{0}
	}
	for _, p := range packages {
		var names []string
		for _, side := range []int{New, Old} {
			for _, f := range funcsOf(p.Sides[side]) {
				if slices.Contains(names, f.Compiled()) || s.Bench.Within(f.Name, f.Compiled()) == "" {
					continue
				}
				names = append(names, f.Compiled())
				for _, n := range procs {
					groups = append(groups, &group{Package: p, function: f, procs: n})
				}
			}
		}
	}
	return groups
}

func funcsOf(p *build.Package) []build.Func {
	if p == nil {
		return nil
	}
	return p.Funcs
}

func (g *group) has(side int) bool {
	return slices.ContainsFunc(funcsOf(g.Sides[side]), func(f build.Func) bool { return f.Compiled() == g.function.Compiled() })
}

func (s *Finder) mayBeUntouched(g *group) bool {
	return !s.All && g.Change != nil && g.Change.Everywhere == nil && g.has(Old) && g.has(New)
}

// find fills in g's rows.
func (s *Finder) find(ctx context.Context, g *group) error {
	s.report(fmt.Sprintf("trying %s", g.function.Name))
	if s.mayBeUntouched(g) {
		// A run that meets no difference stands for both sides.
		found, report, err := s.list(ctx, g, New, g.Change.Trapped)
		if err == nil && !g.Change.ReadBy(report) {
			g.took = report.Elapsed
			subjects := [2][]sample.Subject{Old: slices.Clone(found), New: found}
			for i := range found {
				subjects[Old][i].Package = g.Sides[Old]
			}
			s.match(g, subjects, !g.Change.NeedsLongRuns(report))
			return nil
		}
		if failure, ok := errors.AsType[*harness.Failure](err); err != nil && (!ok || failure.Hung) {
			return err
		}
		g.trapped = err != nil
	}
	return s.findOnBothSides(ctx, g)
}

func (s *Finder) findOnBothSides(ctx context.Context, g *group) error {
	var subjects [2][]sample.Subject
	for _, side := range []int{New, Old} {
		if g.has(side) {
			found, report, err := s.list(ctx, g, side, g.Sides[side].Binary)
			if err != nil {
				return err
			}
			g.took, subjects[side] = max(g.took, report.Elapsed), found
		}
	}
	s.match(g, subjects, false)
	return nil
}

// markUntouched runs each row that is still to be sampled alone, with the traps
// set, for longer than a sample would.
func (s *Finder) markUntouched(ctx context.Context, groups []*group) error {
	type task struct {
		*Row
		group *group
	}
	var tasks []task
	for _, g := range groups {
		for _, r := range g.rows {
			if s.mayBeUntouched(g) && r.Verdict == "" {
				tasks = append(tasks, task{r, g})
			}
		}
	}
	return sample.Each(ctx, s.Lanes, tasks, func(ctx context.Context, _ int, t task) error {
		s.report("does the change reach " + t.Name)
		subject := t.Sides[New]
		job := subject.Job(s.Settings, s.LongRun)
		// The first call may spend all its time on something that is set up once.
		job.Binary, job.Count = t.group.Change.Trapped, 2
		// A row that stops its timer in every op could go on for minutes, and no sample will.
		limited, cancel := context.WithTimeout(ctx, 2*time.Second+8*t.group.took)
		defer cancel()
		report, err := s.runWithLoans(limited, t.group, job)
		if passed := err == nil && len(report.Results) > 0 || limited.Err() != nil; passed && !t.group.Change.ReadBy(report) {
			t.Verdict, t.Untouched = verdict.Same, true
		}
		return context.Cause(ctx)
	})
}

func (s *Finder) report(doing string) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.Progress(doing)
}
