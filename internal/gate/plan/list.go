package plan

import (
	"context"
	"errors"
	"slices"

	"golang.org/x/sync/semaphore"

	"github.com/boardbench/boardbench/internal/gate/build"
	"github.com/boardbench/boardbench/internal/gate/reach"
	"github.com/boardbench/boardbench/internal/gate/runner"
	"github.com/boardbench/boardbench/internal/gate/side"
	"github.com/boardbench/boardbench/internal/sys/seq"
)

// A Package says what to run in one package, with one value of GOMAXPROCS.
type Package struct {
	Sides  [2]*build.Package // either may be nil
	Funcs  [2][]build.Func   // the benchmark functions that the user has selected
	Procs  int               // GOMAXPROCS, or 0 for the default
	Change *reach.Change     // nil if every row is touched
	// TouchedBy says why every row is touched. A row that reaches Change by itself names that instead.
	TouchedBy string

	Suffix string // appended to row names, to distinguish them from those with other Procs
	// Whole reports whether the user has selected all of a function's rows.
	// If such a function has no results, the user's pattern is not the cause.
	Whole func(build.Func) bool
}

// A listing discovers a package's rows, by running one op of each benchmark on each side.
// The sides run concurrently. Each writes only its own element of the arrays, so there is no lock.
type listing struct {
	Package
	reports [2]runner.Report
	// These maps are keyed by benchmark name. An entry also applies to the
	// benchmark's sub-benchmarks, and the key "" to the whole package.
	failures [2]map[string]error
	skips    [2]map[string]string
}

func newListing(pkg Package) *listing {
	l := &listing{Package: pkg}
	for s, built := range pkg.Sides {
		l.failures[s] = map[string]error{}
		if built != nil && built.BuildErr != nil {
			l.failures[s][""] = built.BuildErr
		}
	}
	return l
}

// Rows returns a plan for each benchmark, in the order of the new side, and the unit metadata lines.
func (p *Planner) Rows(ctx context.Context, packages []Package) (rows []Row, units []string, err error) {
	listings := seq.Map(packages, newListing)
	if err := p.checkStartUp(ctx, listings); err != nil {
		return nil, nil, err
	}
	// If no code differs, the new side's run may serve for both sides. So the old side
	// is deferred to a second pass, and runs only if that turns out not to be so.
	inFirstPass := func(l *listing, s int) bool { return s == side.New || !l.sameCode() }
	inSecondPass := func(l *listing, s int) bool { return !inFirstPass(l, s) && !l.newSideSuffices() }
	if err := p.list(ctx, listings, inFirstPass); err != nil {
		return nil, nil, err
	}
	if err := p.list(ctx, listings, inSecondPass); err != nil {
		return nil, nil, err
	}
	for _, l := range listings {
		if err := p.findSkips(ctx, l); err != nil {
			return nil, nil, err
		}
		matched, err := p.markUnstableNames(ctx, l, l.match())
		if err != nil {
			return nil, nil, err
		}
		rows = append(rows, matched...)
		units = slices.Concat(units, l.reports[side.Old].Units, l.reports[side.New].Units)
	}
	return rows, units, p.findLaterTraps(ctx, rows)
}

// checkStartUp marks a whole package as touched if changed code runs before any
// benchmark does. The probe starts too late to log that.
func (p *Planner) checkStartUp(ctx context.Context, listings []*listing) error {
	return p.CPUs.Each(ctx, len(listings), func(i, cpu int) error {
		l := listings[i]
		if l.Change == nil || l.sameCode() {
			return nil
		}
		_, err := p.Runner.Run(ctx, runner.Job{
			Package: l.Sides[side.New],
			Binary:  l.Change.CrashingBinary,
			Length:  runner.Length{N: 1},
			CPU:     cpu,
		})
		if failure, ok := errors.AsType[*runner.Failure](err); ok {
			l.TouchedBy = l.Change.CauseOfCrash(failure.Message) + ", which runs before any benchmark"
			return nil
		}
		return err
	})
}

// list runs those sides of listings for which wanted returns true.
func (p *Planner) list(ctx context.Context, listings []*listing, wanted func(l *listing, side int) bool) error {
	type task struct {
		*listing
		side int
	}
	var tasks []task
	for _, l := range listings {
		for _, s := range []int{side.New, side.Old} {
			if len(l.Funcs[s]) > 0 && wanted(l, s) {
				tasks = append(tasks, task{l, s})
			}
		}
	}
	machine := semaphore.NewWeighted(int64(len(p.CPUs)))
	return p.CPUs.Each(ctx, len(tasks), func(i, cpu int) error {
		t := tasks[i]
		p.Progress("trying " + t.Sides[t.side].ImportPath)
		return p.listSide(ctx, t.listing, t.side, cpu, machine)
	})
}

// listSide runs side s repeatedly, excluding the benchmarks that have hung or failed twice, until the rest pass.
// Once may be chance, or another process may have held a port or a file. So later runs have the machine to themselves.
func (p *Planner) listSide(ctx context.Context, l *listing, s, cpu int, machine *semaphore.Weighted) error {
	hasFailed := map[string]bool{}
	for share := int64(1); ; share = int64(len(p.CPUs)) {
		job := l.job(s, cpu)
		if len(job.Funcs) == 0 {
			return nil
		}
		if err := machine.Acquire(ctx, share); err != nil {
			return err
		}
		report, err := p.Runner.Run(ctx, job)
		machine.Release(share)
		failure, failed := errors.AsType[*runner.Failure](err)
		if !failed {
			l.reports[s] = report
			return err
		}
		for _, f := range p.failuresIn(ctx, job, report, failure) {
			if f.Hung || hasFailed[f.Benchmark] {
				l.addFailure(s, job, f)
			}
			hasFailed[f.Benchmark] = true
		}
	}
}

// job returns the watched job that runs one op of each benchmark on side s that has not failed.
func (l *listing) job(s, cpu int) runner.Job {
	job := runner.Job{
		Package: l.Sides[s],
		Omit:    l.failing(s),
		Procs:   l.Procs,
		Length:  runner.Length{N: 1},
		CPU:     cpu,
	}
	for _, f := range l.Funcs[s] {
		if _, fails := lookUp(l.failures[s], f.CompiledName(), runner.Report{}); !fails {
			job.Funcs = append(job.Funcs, f.CompiledName())
		}
	}
	return Watch(job, s, l.Change)
}

// sameCode reports whether the sides are known to have identical compiled code.
func (l *listing) sameCode() bool { return l.Change != nil && l.Change.CrashingBinary == "" }

// newSideSuffices reports whether the new side's listing makes the old side's unnecessary.
func (l *listing) newSideSuffices() bool { return l.isUntouched() && len(l.failures[side.New]) == 0 }

// isUntouched reports whether the new side's listing proves that the change cannot affect the package.
func (l *listing) isUntouched() bool {
	if l.Change == nil || !slices.Equal(l.Funcs[side.Old], l.Funcs[side.New]) {
		return false
	}
	report := l.reports[side.New]
	return !l.Change.NeedsLongRuns(report.Files()) && len(NewTrace(l.Change, report).hits) == 0
}

// benchmarks returns the benchmarks that side s ran, in order.
func (l *listing) benchmarks(s int) (all []Benchmark) {
	report := l.reports[s]
	if l.isUntouched() {
		report = l.reports[side.New]
	}
	omit := l.failing(s)
	for _, result := range report.Results {
		for _, prefix := range runner.Prefixes(result.Name) {
			if _, isRow := report.Result(prefix); isRow { // as Get//users is beside Get//users/42
				omit = append(omit, prefix)
			}
		}
	}
	accessed := report.Files()
	// A TestMain may call Run more than once.
	results := seq.DistinctBy(report.Results, func(r runner.Result) string { return r.Name })
	for i, result := range results {
		all = append(all, Benchmark{
			Package:  l.Sides[s],
			Name:     result.Name,
			Procs:    l.Procs,
			Omit:     omit,
			Earlier:  results[:i:i],
			First:    result,
			Suffix:   report.Suffix,
			Settings: report.Settings,
			Accessed: accessed,
		})
	}
	return all
}
