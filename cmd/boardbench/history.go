package main

import (
	"cmp"
	"context"
	"errors"
	"time"

	"github.com/spf13/cobra"

	"github.com/boardbench/boardbench/internal/gate/compare"
	"github.com/boardbench/boardbench/internal/gate/history"
)

func (a app) historyCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "history OLD[..NEW] [-- TESTFLAG...]",
		Short: "Show how benchmarks moved over a range of commits",
		Long: `History measures evenly spaced commits of the first-parent history from OLD to
NEW (default: HEAD), each beside the oldest, as compare does. It prints a table,
marks the steps, and draws a chart for each row. A commit that does not build,
or lacks a row, is a gap. It exits 0 whether or not there are steps.`,
		Example: `  boardbench history HEAD~20 --bench 'Decode$'
  boardbench history v1.0.0..v2.0.0 --commits 20 --budget 10m --out charts`,
	}
	o := gateFlags(cmd)
	o.logEvery = 10 * time.Second
	cmd.Flag("out").Usage = "`folder` for the charts (default: in the cache, for a week)"
	count := 10
	countFlag(cmd, &count, 1000, "commits", "how many commits to measure, with both ends")

	cmd.RunE = func(_ *cobra.Command, args []string) error {
		if err := o.parseRevisions(cmd, args, 1, 2); err != nil {
			return err
		}
		if count < 2 {
			return withHelpHint(cmd, errors.New("--commits must be 2 or more, as both ends are measured"))
		}
		result, err := runGate(a, cmd, o, func(ctx context.Context, s *compare.Session) (*history.Result, error) {
			return history.Run(ctx, s, count)
		})
		if err != nil {
			return err
		}
		// The figures took minutes, so they are printed even if the charts cannot be written.
		chartErr := result.WriteCharts(o.Out)
		return cmp.Or(a.printAs(*o.format, result), chartErr, result.Outcome())
	}
	return cmd
}
