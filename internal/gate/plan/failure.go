package plan

import (
	"cmp"
	"context"
	"errors"
	"maps"
	"slices"
	"strings"

	"github.com/boardbench/boardbench/internal/gate/build"
	"github.com/boardbench/boardbench/internal/gate/runner"
	"github.com/boardbench/boardbench/internal/gate/side"
	"github.com/boardbench/boardbench/internal/gate/verdict"
	"github.com/boardbench/boardbench/internal/sys/seq"
)

// failuresIn returns every failure of a run that ended with last.
func (p *Planner) failuresIn(
	ctx context.Context, job runner.Job, report runner.Report, last *runner.Failure,
) []*runner.Failure {
	failures := seq.Filter(report.Failures, func(f *runner.Failure) bool {
		isChild := func(other *runner.Failure) bool { return strings.HasPrefix(other.Benchmark, f.Benchmark+"/") }
		// go test also reports the parents of a failed benchmark, without a message.
		return strings.TrimSpace(f.Message) != "" || !slices.ContainsFunc(report.Failures, isChild)
	})
	if len(failures) > 0 && !last.Hung {
		return failures
	}
	// Without the probe, a crash does not name its benchmark, so run them one by one to find it.
	if !job.Package.Toolchain.HasProbe() && last.Benchmark == job.Package.ImportPath {
		for _, name := range job.Funcs {
			single := job
			single.Funcs = []string{name}
			_, err := p.Runner.Run(ctx, single)
			if failure, ok := errors.AsType[*runner.Failure](err); ok {
				return []*runner.Failure{failure}
			}
		}
	}
	return append(failures, last)
}

// addFailure records f under its benchmark's name. If excluding that name
// has not helped, it records f for the whole function, or the whole package.
func (l *listing) addFailure(s int, job runner.Job, f *runner.Failure) {
	name := f.Benchmark
	if slices.Contains(job.Omit, name) {
		name = runner.Function(name)
	}
	if !slices.Contains(job.Funcs, runner.Function(name)) {
		name = ""
	}
	if l.failures[s][name] == nil {
		l.failures[s][name] = f
	}
}

// failing returns the sorted names of the benchmarks that have failed on side s.
func (l *listing) failing(s int) []string { return slices.Sorted(maps.Keys(l.failures[s])) }

// lookUp returns the entry for a benchmark, or for the nearest of its parents.
func lookUp[T any](byName map[string]T, name string, report runner.Report) (entry T, ok bool) {
	for _, name := range withParents(name, report) {
		if found, ok := byName[name]; ok {
			return found, true
		}
	}
	return entry, false
}

// WithFailure returns r marked as failed. Each side's error is nil, a *runner.Failure or a *build.Error.
func (r Row) WithFailure(errs [2]error) Row {
	f := &verdict.Failure{Sides: verdict.BothSides}
	if errs[side.Old] == nil {
		f.Sides = verdict.NewSide
	} else if errs[side.New] == nil {
		f.Sides = verdict.OldSide
	}
	err := cmp.Or(errs[side.New], errs[side.Old])
	if broken, ok := errors.AsType[*build.Error](err); ok {
		f.Build = true
		f.Output = broken.Output
		f.Summary = broken.Side + " does not build"
		if f.Sides == verdict.BothSides {
			f.Summary = r.Package + " fails to build on both sides"
		}
	} else if failure, ok := errors.AsType[*runner.Failure](err); ok {
		what := " failed"
		if failure.Hung {
			what = " was stopped"
		}
		where := " in " + failure.Side
		if f.Sides == verdict.BothSides {
			where = " on both sides"
		}
		f.Summary = failure.Benchmark + what + where
		f.Output = "  " + strings.TrimLeft(failure.Message, " ")
	}
	r.Status = Failed
	r.Failure = f
	r.Note = f.Summary
	return r
}
