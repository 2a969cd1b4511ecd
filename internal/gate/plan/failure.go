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
)

// failuresIn returns all that went wrong in a run that ended in last.
func (p *Planner) failuresIn(ctx context.Context, job runner.Job, report runner.Report, last *runner.Failure) (failures []*runner.Failure) {
	for _, f := range report.Failures {
		isBelow := func(other *runner.Failure) bool { return strings.HasPrefix(other.Benchmark, f.Benchmark+"/") }
		// go test reports the parents of a failure too.
		if strings.TrimSpace(f.Message) != "" || !slices.ContainsFunc(report.Failures, isBelow) {
			failures = append(failures, f)
		}
	}
	if len(failures) > 0 && !last.Hung {
		return failures
	}
	// Without the probe, a crash does not say whose it is.
	for i := 0; i < len(job.Names) && !job.Package.Toolchain.HasProbe() && last.Benchmark == job.Package.ImportPath; i++ {
		one := job
		one.Names = job.Names[i : i+1]
		_, err := p.Runner.Run(ctx, one)
		if failure, ok := errors.AsType[*runner.Failure](err); ok {
			return []*runner.Failure{failure}
		}
	}
	return append(failures, last)
}

// addFailure records f under its own name or, if leaving that out has not helped, under a wider one.
func (l *listing) addFailure(s int, job runner.Job, f *runner.Failure) {
	name := f.Benchmark
	if slices.Contains(job.Omit, name) {
		name = runner.Function(name)
	}
	if !slices.Contains(job.Names, runner.Function(name)) {
		name = ""
	}
	l.failures[s][name] = cmp.Or(l.failures[s][name], error(f))
}

func (l *listing) failing(s int) []string { return slices.Sorted(maps.Keys(l.failures[s])) }

// lookUp returns the entry for a benchmark, or for the nearest of its parents.
func lookUp[T any](byName map[string]T, name string, report runner.Report) (entry T, ok bool) {
	for _, name := range withParents(name, report) {
		if entry, ok = byName[name]; ok {
			break
		}
	}
	return entry, ok
}

// Fail returns r as failed, after trying whether its other side fails too.
func (p *Planner) Fail(ctx context.Context, r Row, failure *runner.Failure) Row {
	const tries = 3 // as a benchmark may fail only now and then
	failed := side.New
	if failure.Side != r.Sides[side.New].Package.Side.Name {
		failed = side.Old
	}
	var errs [2]error
	errs[failed] = failure
	job := r.Job(1 - failed)
	if !r.Method.Sized() {
		job.Length = cmp.Or(failure.Length, runner.Length{N: 1})
	}
	for try := 0; try < tries && errs[1-failed] == nil; try++ {
		_, _, err := r.Sides[1-failed].Run(ctx, p.Runner, job)
		if other, ok := errors.AsType[*runner.Failure](err); ok {
			errs[1-failed] = other
		}
	}
	return r.WithFailure(errs)
}

// Omitting returns r with a row that has failed left out of its jobs.
func (r Row) Omitting(failed Row) Row {
	for s, b := range r.Sides {
		if other := failed.Sides[s]; b.Package != nil && b.Package == other.Package && !slices.Contains(b.Failing, other.Name) {
			r.Sides[s].Failing = append(slices.Clip(b.Failing), other.Name)
		}
	}
	return r
}

// WithFailure returns r as failed. Each side's error is nil, a *runner.Failure or a *build.Broken.
func (r Row) WithFailure(errs [2]error) Row {
	f := &verdict.Failure{Sides: verdict.BothSides}
	if errs[side.Old] == nil {
		f.Sides = verdict.NewSide
	} else if errs[side.New] == nil {
		f.Sides = verdict.OldSide
	}
	err := cmp.Or(errs[side.New], errs[side.Old])
	if broken, ok := errors.AsType[*build.Broken](err); ok {
		f.Summary, f.Output, f.Build = broken.Side+" does not build", broken.Output, true
		if f.Sides == verdict.BothSides {
			f.Summary = r.Package + " fails to build on both sides"
		}
	} else if failure, ok := errors.AsType[*runner.Failure](err); ok {
		what, where := " failed", " in "+failure.Side
		if failure.Hung {
			what = " was stopped"
		}
		if f.Sides == verdict.BothSides {
			where = " on both sides"
		}
		f.Summary, f.Output = failure.Benchmark+what+where, "  "+strings.TrimLeft(failure.Message, " ")
	}
	r.Status, r.Failure, r.Note = Failed, f, f.Summary
	return r
}
