package main

import (
	"context"
	"errors"
	"slices"

	"github.com/spf13/cobra"
	"golang.org/x/perf/benchfmt"

	"github.com/boardbench/boardbench/impl"
	"github.com/boardbench/boardbench/internal/benchfile"
	"github.com/boardbench/boardbench/internal/suite"
	"github.com/boardbench/boardbench/internal/suite/counts"
	"github.com/boardbench/boardbench/internal/suite/rank"
	"github.com/boardbench/boardbench/internal/suite/steps"
)

func (a app) runCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "run",
		Short: "Verify, measure and rank the implementations",
		Long: `Run checks every implementation's answers, times them in interleaved rounds on
one thread, and ranks them on each workload. A wrong answer is never timed.

With --steps it measures the ladder instead, in which each step adds one idea,
and counts each step's instructions and mispredicted branches.`,
		Example: `  boardbench run
  boardbench run --puzzle shark --impl structs,avx2 --workload live
  boardbench run --steps --workload live
  boardbench run --input cases.txt --format bench`,
		Args: arguments(0, 0),
	}
	selection := a.selectionFlags(cmd)
	rounds, batch := 6, 0
	countFlag(cmd, &rounds, 10_000, "count", "samples of each row")
	countFlag(cmd, &batch, 1<<20, "batch", "cases in each call (default: the whole workload)")
	benchtime := cmd.Flags().String("benchtime", "40ms", "`time` of a sample, or passes as in 10x")
	ladder := cmd.Flags().Bool("steps", false, "measure the ladder's steps in place of the implementations")
	noCounts := cmd.Flags().Bool("no-counts", false, "with --steps, do not count: under valgrind that is slow")
	format := formatFlag(cmd, "table", "bench", "markdown", "json")
	cmd.MarkFlagsMutuallyExclusive("steps", "impl")

	cmd.RunE = func(*cobra.Command, []string) error {
		impls := a.impls
		if *ladder {
			impls = steps.Implementations()
		}
		rows, err := selection().Rows(impls)
		if err != nil {
			return err
		}
		for i := range rows {
			rows[i].Batch, rows[i].Workload, rows[i].IsStep = batch, rows[i].Workload.Repeated(batch), *ladder
		}
		if !cmd.Flags().Changed("impl") {
			a.warnUnavailable(impls)
		}
		results, err := rank.Measure(rows, rounds, *benchtime, a.progress())
		if err != nil {
			return err
		}
		if !*ladder {
			return a.printRun(*format, results, rank.NewRun(results, a.baseline()))
		}

		whyNone := "--no-counts was given"
		if !*noCounts {
			if whyNone, err = a.addCounts(cmd.Context(), rows, results); err != nil {
				return err
			}
			if whyNone != "" && *format == "bench" {
				a.warn(errors.New("there are no counts: " + whyNone))
			}
		}
		return a.printRun(*format, results, steps.NewRun(results, whyNone))
	}
	return cmd
}

func (a app) printRun(format string, results []*benchfmt.Result, run printable) error {
	if format == "bench" {
		return a.print(string(benchfile.Format(results)))
	}
	return a.printAs(format, run)
}

// addCounts gives the first sample of each row its counts, or says why there are none.
func (a app) addCounts(ctx context.Context, rows []suite.Row, results []*benchfmt.Result) (whyNone string, err error) {
	ctx, stop := interruptible(ctx)
	defer stop()
	counted, err := counts.Measure(ctx, rows, []string{countCommandName}, a.progress())
	if unavailable, ok := errors.AsType[counts.Unavailable](err); ok {
		return unavailable.Reason, nil
	}
	if err != nil {
		return "", err
	}
	for i, samples := range benchfile.GroupBy(results, ".fullname") {
		counted[i].AddTo(samples[0])
	}
	return "", nil
}

const countCommandName = "count-under-valgrind"

func (a app) countCommand() *cobra.Command {
	return &cobra.Command{
		Use:    countCommandName,
		Hidden: true,
		RunE:   func(*cobra.Command, []string) error { return counts.Serve(a.stdin, steps.Implementations()) },
	}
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
