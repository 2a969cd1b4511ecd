package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/spf13/cobra"
	"golang.org/x/perf/benchfmt"

	"github.com/boardbench/boardbench/impl"
	"github.com/boardbench/boardbench/internal/benchfile"
	"github.com/boardbench/boardbench/internal/cli/ui"
	"github.com/boardbench/boardbench/internal/suite"
	"github.com/boardbench/boardbench/internal/suite/collector"
	"github.com/boardbench/boardbench/internal/suite/rank"
	"github.com/boardbench/boardbench/internal/suite/resultfile"
	"github.com/boardbench/boardbench/internal/suite/steps"
	"github.com/boardbench/boardbench/internal/suite/sweep"
	"github.com/boardbench/boardbench/internal/suite/timing"
)

func (a app) runCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "run",
		Short: "Verify, measure and rank the implementations",
		Long: `Run checks every implementation's answers, times the implementations in short
interleaved slices on one thread, and ranks them on each workload. A wrong
answer is never timed. It ends with which implementation to use when.

With --steps it measures the ladder instead: each step adds one optimisation.
--memory shows the memory that each solver holds, --gogc and --live-heap the
cost of garbage collection, and --sweep how the ranking depends on problem size
or on the number of threads.`,
		Example: `  boardbench run
  boardbench run --workload live --baseline bitpack --precision 1
  boardbench run --steps --workload live
  boardbench run --gogc 100,400,off --live-heap 0,256MiB
  boardbench run --sweep batch
  boardbench run --sweep threads
  boardbench run --input cases.txt --format bench`,
		Args: argsBetween(0, 0),
	}
	o := a.runFlags(cmd)
	cmd.RunE = func(*cobra.Command, []string) error {
		if err := o.resolve(cmd); err != nil {
			return err
		}
		rows, err := a.runRows(o)
		if err != nil {
			return err
		}
		o.Progress = a.progress()
		if o.sweep.value != "" || o.measuresCollector() || o.precision > 0 {
			o.Progress = o.Progress.OrLog(a.stderr, 5*time.Second)
		}
		if o.measuresCollector() {
			results, cutShort, err := timing.MeasureSettings(rows, o.heaps, o.gogcs, o.Options)
			if err != nil {
				return err
			}
			return a.printRun(*o.format, results, collector.NewRun(results, o.Rounds, cutShort))
		}
		return a.timeRows(cmd.Context(), rows, o)
	}
	return cmd
}

// runRows returns the rows that o selects. It warns about unavailable implementations and very small inputs.
func (a app) runRows(o *runOptions) ([]suite.Row, error) {
	impls := a.impls
	if o.steps {
		impls = suite.Steps()
	} else if o.sweep.value == sweep.ThreadsKey {
		impls = suite.WithPool(impls)
	}
	selection := o.selection()
	rows, err := selection.Rows(impls)
	if err != nil {
		return nil, err
	}
	if len(selection.Impls) == 0 {
		a.warnUnavailable(impls)
	}
	if selection.Input != nil && rows[0].Workload.IsLearnable() {
		a.warn(fmt.Errorf("%s is so small that the branch predictor may learn it, "+
			"which favours scalar code: use more distinct cases", rows[0].Workload.About))
	}

	hasChosenWorkload := selection.Input != nil || len(selection.Workloads) > 0
	switch {
	case o.sweep.value != "":
		rows, err = sweep.Named(o.sweep.value).Vary(rows, hasChosenWorkload)
		if err != nil {
			return nil, err
		}
	case o.measuresCollector() && !hasChosenWorkload:
		brief := suite.ShortCaseWorkload(rows[0].Workload.Puzzle)
		rows = slices.DeleteFunc(rows, func(r suite.Row) bool { return r.Workload.Name != brief })
	}
	if o.batch > 0 {
		rows = suite.InBatches(rows, o.batch)
	}
	for i := range rows {
		rows[i].IsStep = o.steps
	}
	return rows, suite.CheckBaseline(rows, o.baseline)
}

// A runView is one way to show the results of run.
type runView interface {
	Document() ui.Document
	Head() rank.Header
}

// newView returns the view of results that o asks for. Only the ladder's view shows noCountsReason.
func (a app) newView(results []*benchfmt.Result, o *runOptions, noCountsReason string) runView {
	if o.showsLadder() {
		return steps.NewRun(results, o.baseline, o.precision, noCountsReason)
	}
	baseline := cmp.Or(o.baseline, a.baseline())
	if o.sweep.value != "" {
		return sweep.Named(o.sweep.value).NewRun(results, baseline, o.precision)
	}
	run := rank.NewRun(results, baseline, o.precision)
	run.ShowMemory = o.memory
	if o.recommends() {
		run.Recommendations = rank.Recommend(run.Rankings, a.impls)
	}
	return run
}

// timeRows measures rows and prints the results.
func (a app) timeRows(ctx context.Context, rows []suite.Row, o *runOptions) error {
	noCountsReason := "--no-counts was given"
	if o.precision > 0 {
		o.IsPrecise = func(results []*benchfmt.Result) bool {
			return resultfile.IsSingle(results[0]) || a.newView(results, o, noCountsReason).Head().IsPrecise
		}
	}
	targets := timing.Targets(rows)
	if hasChoice := len(rows) > len(suite.WorkloadsOf(rows)); hasChoice && o.recommends() {
		targets = append(targets, timing.Targets(suite.SingleRows(rows))...)
	}
	results, err := timing.Measure(targets, o.Options)
	if err != nil {
		return err
	}
	results = resultfile.FoldSingles(results)
	if o.showsLadder() && !o.noCounts {
		noCountsReason, err = a.addCounts(ctx, rows, results, *o.format)
		if err != nil {
			return err
		}
	}
	return a.printRun(*o.format, results, a.newView(results, o, noCountsReason))
}

func (a app) printRun(format string, results []*benchfmt.Result, view runView) error {
	switch format {
	case "bench":
		for _, warning := range view.Head().Warnings {
			a.warn(errors.New(warning))
		}
		return a.print(string(benchfile.Format(results)))
	case "json":
		return a.jsonEncoder().Encode(view)
	}
	return a.printAs(format, view.Document())
}

// warnUnavailable warns about the implementations that cannot run here. If one vector
// implementation can, it does not mention the one for the other architecture.
func (a app) warnUnavailable(impls []impl.Implementation) {
	hasUsableVector := slices.ContainsFunc(impls, func(im impl.Implementation) bool {
		return suite.IsVector(im.Name) && im.Unavailable == nil
	})
	for _, im := range impls {
		if err := suite.CheckAvailable(im); err != nil && (!hasUsableVector || !suite.IsVector(im.Name)) {
			a.warn(err)
		}
	}
}
