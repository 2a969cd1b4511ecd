package main

import (
	"context"
	"errors"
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
	"github.com/boardbench/boardbench/internal/suite/steps"
	"github.com/boardbench/boardbench/internal/suite/sweep"
	"github.com/boardbench/boardbench/internal/suite/timing"
)

func (a app) runCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "run",
		Short: "Verify, measure and rank the implementations",
		Long: `Run checks every implementation's answers, times them in short turns on one
thread, and ranks them on each workload. A wrong answer is never timed.

With --steps it measures the ladder instead, in which each step adds one idea.
--memory shows what each solver keeps, --gogc and --live-heap what the collector
costs, and --sweep where the ranking changes with the size of the problem.`,
		Example: `  boardbench run
  boardbench run --workload live --baseline bitpack --precision 1
  boardbench run --steps --workload live
  boardbench run --gogc 100,400,off --live-heap 0,256MiB
  boardbench run --sweep batch
  boardbench run --input cases.txt --format bench`,
		Args: arguments(0, 0),
	}
	o := a.runFlags(cmd)
	cmd.RunE = func(*cobra.Command, []string) error {
		if err := o.complete(cmd); err != nil {
			return err
		}
		rows, err := a.runRows(o)
		if err != nil {
			return err
		}
		dropOtherCommands(cmd)
		o.Progress = a.progress()
		if o.sweep.value != "" || o.measuresCollector() || o.precision > 0 {
			o.Progress = o.Progress.OrLog(a.stderr, 5*time.Second)
		}
		if o.measuresCollector() {
			results, cutShort, err := timing.MeasureCollector(rows, o.heaps, o.gogcs, o.Options)
			if err != nil {
				return err
			}
			return a.printRun(*o.format, results, collector.NewRun(results, o.Samples, cutShort))
		}
		return a.timeRows(cmd.Context(), rows, o)
	}
	return cmd
}

// runRows returns the rows that o asks for, and warns of what is left out or may mislead.
func (a app) runRows(o *runOptions) ([]suite.Row, error) {
	impls := a.impls
	if o.steps {
		impls = steps.Implementations()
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
		a.warn(errors.New(rows[0].Workload.About + " is so small that the branch predictor may learn it, which flatters scalar code: use more distinct cases"))
	}

	isChosen := selection.Input != nil || len(selection.Workloads) > 0
	switch {
	case o.sweep.value != "":
		if rows, err = sweep.Named(o.sweep.value).Vary(rows, isChosen); err != nil {
			return nil, err
		}
	case o.measuresCollector() && !isChosen:
		brief := suite.Brief(rows[0].Workload.Puzzle)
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

func (a app) timeRows(ctx context.Context, rows []suite.Row, o *runOptions) error {
	whyNoCounts := "--no-counts was given"
	view := func(results []*benchfmt.Result) runView {
		baseline := o.baseline
		if o.steps && !o.memory {
			return steps.NewRun(results, baseline, o.precision, whyNoCounts)
		}
		if baseline == "" {
			baseline = a.baseline()
		}
		if o.sweep.value != "" {
			return sweep.Named(o.sweep.value).NewRun(results, baseline, o.precision)
		}
		run := rank.NewRun(results, baseline, o.precision)
		run.ShowMemory = o.memory
		return run
	}
	if o.precision > 0 {
		o.IsPrecise = func(results []*benchfmt.Result) bool { return view(results).Head().IsPrecise }
	}
	results, err := timing.Measure(timing.Targets(rows), o.Options)
	if err != nil {
		return err
	}
	if o.steps && !o.memory && !o.noCounts {
		if whyNoCounts, err = a.addCounts(ctx, rows, results); err != nil {
			return err
		}
		if whyNoCounts != "" && *o.format == "bench" {
			a.warn(errors.New("there are no counts: " + whyNoCounts))
		}
	}
	return a.printRun(*o.format, results, view(results))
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

// warnUnavailable passes over the vector implementation of the other architecture, as long as this one's runs.
func (a app) warnUnavailable(impls []impl.Implementation) {
	vectorsRun := slices.ContainsFunc(impls, func(im impl.Implementation) bool { return suite.IsVector(im.Name) && im.Unavailable == nil })
	for _, im := range impls {
		if err := suite.Usable(im); err != nil && (!vectorsRun || !suite.IsVector(im.Name)) {
			a.warn(err)
		}
	}
}
