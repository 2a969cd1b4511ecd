package plan

import (
	"context"
	"errors"
	"slices"
	"time"

	"github.com/boardbench/boardbench/internal/gate/build"
	"github.com/boardbench/boardbench/internal/gate/reach"
	"github.com/boardbench/boardbench/internal/gate/runner"
	"github.com/boardbench/boardbench/internal/gate/side"
)

// A Package is what to run of a package, with one value of GOMAXPROCS.
type Package struct {
	Sides  [2]*build.Package // either may be nil
	Funcs  [2][]build.Func   // that the user has selected
	Procs  int               // to ask for, or 0
	Change *reach.Change     // nil if every row is touched
	// TouchedBy says why every row is, if so.
	TouchedBy string

	Suffix string // for the names of its rows, to tell them from those with other Procs
	// Whole reports whether the user has asked for all of a function, which then has no results only by its own doing.
	Whole func(build.Func) bool
}

// A listing is a run of one op of each of a package's benchmarks, on each side.
// The sides run at once, and each writes only its own element of the arrays, so a listing must not be copied meanwhile.
type listing struct {
	Package
	reports [2]runner.Report
	// Each is by the name of a benchmark, and holds for those below it. The name "" is the whole package's.
	failures [2]map[string]error
	skips    [2]map[string]string
}

// Rows returns a plan for each benchmark, in the order of the new side, and the lines that declare units.
func (p *Planner) Rows(ctx context.Context, packages []Package) (rows []Row, units []string, err error) {
	listings := make([]listing, len(packages))
	for i, pkg := range packages {
		listings[i].Package = pkg
		for s, p := range pkg.Sides {
			listings[i].failures[s] = map[string]error{}
			if p != nil && p.Broken != nil {
				listings[i].failures[s][""] = p.Broken
			}
		}
	}
	if err := p.checkStartUp(ctx, listings); err != nil {
		return nil, nil, err
	}
	// If no code differs, the new side's run may stand for both.
	mayStandForBoth := func(l *listing) bool { return l.Change != nil && l.Change.Crashing == "" }
	standsForBoth := func(l *listing) bool { return l.isUntouched() && len(l.failures[side.New]) == 0 }
	if err := p.list(ctx, listings, func(l *listing, s int) bool { return s == side.New || !mayStandForBoth(l) }); err != nil {
		return nil, nil, err
	}
	if err := p.list(ctx, listings, func(l *listing, s int) bool { return s == side.Old && mayStandForBoth(l) && !standsForBoth(l) }); err != nil {
		return nil, nil, err
	}
	for _, l := range listings {
		if err := p.findSkips(ctx, &l); err != nil {
			return nil, nil, err
		}
		matched, err := p.markUnstableNames(ctx, l, l.match())
		if err != nil {
			return nil, nil, err
		}
		rows, units = append(rows, matched...), slices.Concat(units, l.reports[side.Old].Units, l.reports[side.New].Units)
	}
	return rows, units, p.findLaterTraps(ctx, rows)
}

// checkStartUp drops a change that is met before any benchmark runs, which is earlier than the probe can watch.
func (p *Planner) checkStartUp(ctx context.Context, listings []listing) error {
	return p.CPUs.Each(ctx, len(listings), func(i, cpu int) error {
		l := &listings[i]
		if l.Change == nil || l.Change.Crashing == "" {
			return nil
		}
		_, err := p.Runner.Run(ctx, runner.Job{Package: l.Sides[side.New], Binary: l.Change.Crashing, Length: runner.Length{N: 1}, CPU: cpu})
		if failure, ok := errors.AsType[*runner.Failure](err); ok {
			l.Change, l.TouchedBy = nil, l.Change.CauseOfCrash(failure.Message)+", which runs before any benchmark"
			return nil
		}
		return err
	})
}

// list runs the sides that wanted accepts.
func (p *Planner) list(ctx context.Context, listings []listing, wanted func(l *listing, side int) bool) error {
	type task struct {
		*listing
		side int
	}
	var tasks []task
	for i := range listings {
		for _, s := range []int{side.New, side.Old} {
			if l := &listings[i]; len(l.Funcs[s]) > 0 && wanted(l, s) {
				tasks = append(tasks, task{l, s})
			}
		}
	}
	return p.CPUs.EachOrAlone(ctx, len(tasks), func(i, cpu int, alone bool) error {
		t := tasks[i]
		p.Progress("trying " + t.Sides[t.side].ImportPath)
		return p.listSide(ctx, t.listing, t.side, cpu, alone)
	})
}

// listSide runs a side again without what has failed, until the rest passes.
func (p *Planner) listSide(ctx context.Context, l *listing, s, cpu int, alone bool) error {
	for {
		job := l.job(s, cpu)
		if len(job.Names) == 0 {
			return nil
		}
		report, err := p.Runner.Run(ctx, job)
		failure, ok := errors.AsType[*runner.Failure](err)
		if !ok || !alone && !failure.Hung {
			if err == nil {
				l.reports[s] = report
			}
			return err
		}
		for _, f := range p.failuresIn(ctx, job, report, failure) {
			l.addFailure(s, job, f)
		}
	}
}

func (l *listing) job(s, cpu int) runner.Job {
	job := runner.Job{Package: l.Sides[s], Omit: l.failing(s), Procs: l.Procs, Length: runner.Length{N: 1}, CPU: cpu}
	for _, f := range l.Funcs[s] {
		if _, fails := lookUp(l.failures[s], f.Compiled(), runner.Report{}); !fails {
			job.Names = append(job.Names, f.Compiled())
		}
	}
	if s == side.Old {
		return Watch(job, nil)
	}
	return Watch(job, l.Change)
}

// isUntouched reports whether the new side's listing proves that the change cannot affect the package.
func (l *listing) isUntouched() bool {
	report := l.reports[side.New]
	return l.Change != nil && slices.Equal(l.Funcs[side.Old], l.Funcs[side.New]) &&
		!l.Change.NeedsLongRuns(report.Files()) && len(NewTrace(l.Change, report).met) == 0
}

// benchmarks returns those that a side ran, in order.
func (l *listing) benchmarks(s int) (all []Benchmark) {
	report := l.reports[s]
	if l.isUntouched() {
		report = l.reports[side.New]
	}
	var functions []string
	var took time.Duration
	failing := l.failing(s)
	for _, f := range l.Funcs[s] {
		earlier := slices.Clone(functions)
		for _, result := range report.Results {
			// A TestMain may call Run more than once.
			if runner.Function(result.Name) != f.Compiled() || slices.Contains(earlier, result.Name) {
				continue
			}
			all = append(all, Benchmark{
				Package: l.Sides[s], Name: result.Name, Procs: l.Procs, Failing: failing,
				Earlier: slices.Clip(earlier), EarlierRows: len(all), EarlierTook: took,
				First: result, Suffix: report.Suffix, Settings: report.Settings,
			})
			earlier, took = append(earlier, result.Name), took+result.Took
		}
		functions = append(functions, f.Compiled())
	}
	return all
}
