package main

import (
	"context"
	"os"
	"slices"
	"time"

	"github.com/spf13/cobra"
	"golang.org/x/perf/benchfmt"

	"github.com/boardbench/boardbench/internal/benchfile"
	"github.com/boardbench/boardbench/internal/suite"
	"github.com/boardbench/boardbench/internal/suite/recording"
	"github.com/boardbench/boardbench/internal/suite/steps"
	"github.com/boardbench/boardbench/internal/suite/timing"
)

// recordCommand is for scripts/record. It is part of this program so that the
// recorded figures come from the same binary that users run.
func (a app) recordCommand() *cobra.Command {
	cmd := &cobra.Command{Use: "record", Hidden: true, Args: argsBetween(0, 0)}
	selection := a.selectionFlags(cmd)
	o := timing.Options{
		Samples:  50,
		Cycles:   5,
		WithBusy: true,
		Progress: a.progress().OrLog(a.stderr, time.Minute),
	}
	countFlag(cmd, &o.Samples, 10_000, "count", "samples of each row")
	lengthFlag(cmd, &o.Length, 32*time.Millisecond)
	var others recording.ExternalPrograms
	cmd.Flags().StringVar(&others.C, "c", "", "the binary compiled from bench/c/yardstick.c")
	cmd.Flags().StringVar(&others.Compiler, "cc", "", "a description of the C compiler")
	cmd.Flags().StringVar(&others.PGO, "pgo", "", "this program, built with a profile")
	noCounts := cmd.Flags().Bool("no-counts", false, "do not count the steps' instructions")

	cmd.RunE = func(*cobra.Command, []string) error {
		rows, err := selection().Rows(a.impls)
		if err != nil {
			return err
		}
		releaseCommands(cmd)
		results, err := recording.Measure(cmd.Context(), rows, others, o)
		if err != nil {
			return err
		}
		if !*noCounts {
			if err := a.countSteps(cmd.Context(), rows, results); err != nil {
				return err
			}
		}
		return a.print(string(benchfile.Format(results)))
	}
	return cmd
}

// countSteps adds instruction counts to the results of the ladder's steps, or warns that it cannot.
func (a app) countSteps(ctx context.Context, rows []suite.Row, results []*benchfmt.Result) error {
	ladder := steps.Rows(suite.WorkloadsOf(rows))
	isFirstStep := func(r *benchfmt.Result) bool { return r.Name.String() == ladder[0].Benchmark() }
	first := slices.IndexFunc(results, isFirstStep)
	noCountsReason, err := a.addCounts(ctx, ladder, results[first:])
	if noCountsReason != "" {
		a.warnNoCounts(noCountsReason)
	}
	return err
}

// serveCommand runs rows on request, so that another build's record command can time this build too.
func (a app) serveCommand() *cobra.Command {
	cmd := &cobra.Command{Use: recording.ServeCommand + " WORKLOAD/IMPL...", Hidden: true}
	cmd.RunE = func(_ *cobra.Command, names []string) error {
		rows, err := recording.RowsNamed(names, suite.Cross(suite.Workloads(), a.impls))
		if err != nil {
			return err
		}
		return timing.Serve(rows, os.Stdin, os.Stdout)
	}
	return cmd
}
