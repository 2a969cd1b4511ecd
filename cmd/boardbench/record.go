package main

import (
	"time"

	"github.com/spf13/cobra"

	"github.com/boardbench/boardbench/internal/benchfile"
	"github.com/boardbench/boardbench/internal/suite"
	"github.com/boardbench/boardbench/internal/suite/recording"
	"github.com/boardbench/boardbench/internal/suite/steps"
	"github.com/boardbench/boardbench/internal/suite/timing"
)

// recordCommand is for scripts/record.
func (a app) recordCommand() *cobra.Command {
	cmd := &cobra.Command{Use: "record", Hidden: true, Args: argsBetween(0, 0)}
	selection := a.selectionFlags(cmd)
	o := timing.Options{
		Rounds:   32,
		WithBusy: true,
		Progress: a.progress().OrLog(a.stderr, time.Minute),
	}
	countFlag(cmd, &o.Rounds, 10_000, "count", "rounds, which the builds take in turn")
	lengthFlag(cmd, &o.Length, 24*time.Millisecond)
	var others recording.Programs
	cmd.Flags().StringSliceVar(&others.Builds, "builds", nil, "scripts/worker, linked in several orders")
	cmd.Flags().StringVar(&others.C, "c", "", "the binary compiled from bench/c/yardstick.c")
	cmd.Flags().StringVar(&others.Compiler, "cc", "", "a description of the C compiler")
	cmd.Flags().StringSliceVar(&others.PGO, "pgo", nil, "as many builds with a profile")
	noCounts := cmd.Flags().Bool("no-counts", false, "do not count the steps' instructions")

	cmd.RunE = func(*cobra.Command, []string) error {
		rows, err := selection().Rows(a.impls)
		if err != nil {
			return err
		}
		results, err := recording.Measure(cmd.Context(), rows, others, o)
		if err != nil {
			return err
		}
		if !*noCounts {
			if _, err := a.addCounts(cmd.Context(), steps.Rows(suite.WorkloadsOf(rows)), results, "bench"); err != nil {
				return err
			}
		}
		return a.print(string(benchfile.Format(results)))
	}
	return cmd
}
