package main

import (
	"github.com/spf13/cobra"

	"github.com/boardbench/boardbench/internal/benchfile"
	"github.com/boardbench/boardbench/internal/cli/ui"
	"github.com/boardbench/boardbench/internal/suite"
	"github.com/boardbench/boardbench/internal/suite/rank"
)

func (a app) runCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "run",
		Short: "Verify, measure and rank the implementations",
		Long: `Run checks every implementation's answers, times them in interleaved rounds on
one thread, and ranks them on each workload. A wrong answer is never timed.`,
		Example: `  boardbench run
  boardbench run --puzzle shark --impl structs,avx2 --workload live
  boardbench run --input cases.txt --format bench`,
		Args: arguments(0, 0),
	}
	selected := a.selectionFlags(cmd)
	rounds, batch := 6, 0
	countFlag(cmd, &rounds, 10_000, "count", "samples of each row")
	countFlag(cmd, &batch, 1<<20, "batch", "cases in each call (default: the whole workload)")
	benchtime := cmd.Flags().String("benchtime", "40ms", "`time` of a sample, or passes as in 10x")
	format := formatFlag(cmd, "table", "bench", "markdown", "json")

	cmd.RunE = func(*cobra.Command, []string) error {
		rows, err := selected()
		if err != nil {
			return err
		}
		for i := range rows {
			rows[i].Batch, rows[i].Workload = batch, rows[i].Workload.Repeated(batch)
		}
		if !cmd.Flags().Changed("impl") {
			a.warnUnavailable()
		}
		results, err := rank.Measure(rows, rounds, *benchtime, ui.NewProgress(a.stderr))
		if err != nil {
			return err
		}
		switch run := rank.NewRun(results, a.baseline()); *format {
		case "bench":
			return a.print(string(benchfile.Format(results)))
		case "markdown":
			return a.print(run.Markdown())
		case "json":
			return printJSON(a, run)
		default:
			return a.print(run.Text(a.style()))
		}
	}
	return cmd
}

func (a app) warnUnavailable() {
	for _, im := range a.impls {
		if err := suite.Usable(im); err != nil {
			a.warn(err)
		}
	}
}
