package main

import (
	"errors"
	"slices"

	"github.com/spf13/cobra"

	"github.com/boardbench/boardbench/internal/benchfile"
	"github.com/boardbench/boardbench/internal/suite"
	"github.com/boardbench/boardbench/internal/suite/latency"
	"github.com/boardbench/boardbench/internal/sys/atomicfile"
)

func (a app) latencyCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "latency",
		Short: "Time single calls: percentiles and a histogram",
		Long: `Latency calls each implementation with one case at a time. It repeats every
case, to distinguish slow cases from interrupted calls.`,
		Example: `  boardbench latency --workload live
  boardbench latency --workload deep --impl hybrid --slowest slow.txt
  boardbench latency --puzzle shark --format bench > latency.txt`,
		Args: argsBetween(0, 0),
	}
	selection := a.selectionFlags(cmd)
	rounds := 6
	countFlag(cmd, &rounds, 1000, "count", "rounds, each calling every case three times")
	keep := 10
	countFlag(cmd, &keep, unlimited, "keep", "slowest cases to save for each row")
	slowest := cmd.Flags().String("slowest", "", "save the slowest cases to this `file`")
	format := formatFlag(cmd, "table", "bench")

	cmd.RunE = func(*cobra.Command, []string) error {
		if err := a.refuseOverwrite(*slowest, cmd.Flag("input").Value.String()); err != nil {
			return err
		}
		rows, err := selection().Rows(a.impls)
		if err != nil {
			return err
		}
		isOtherPuzzle := func(r suite.Row) bool { return r.Workload.Puzzle != rows[0].Workload.Puzzle }
		if *slowest != "" && slices.ContainsFunc(rows, isOtherPuzzle) {
			return errors.New("--slowest saves cases of one puzzle: choose it with --puzzle or --workload")
		}
		run, err := latency.Measure(rows, rounds, a.progress())
		if err != nil {
			return err
		}
		if *format == "bench" {
			err = a.print(string(benchfile.Format(run.Results())))
		} else {
			err = a.print(run.Text(a.style()))
		}
		if err != nil || *slowest == "" {
			return err
		}
		return atomicfile.Write(*slowest, []byte(run.Slowest(keep)))
	}
	return cmd
}
