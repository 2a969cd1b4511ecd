package main

import (
	"slices"
	"time"

	"github.com/spf13/cobra"

	"github.com/boardbench/boardbench/internal/suite"
	"github.com/boardbench/boardbench/internal/suite/profile"
	"github.com/boardbench/boardbench/internal/sys/atomicfile"
)

func (a app) profileCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "profile",
		Short: "Show where time and allocations go, and write flame graphs",
		Long: `Profile takes CPU and allocation profiles of the solvers alone, scaled to equal
work. It lists each solver's hottest stages and source lines, compares the
solvers, and writes pprof files and a flame graph for each. By default it uses
one workload of each puzzle: live and mixed.`,
		Example: `  boardbench profile --workload live --impl structs,bitpack
  boardbench profile --input cases.txt --impl hybrid --duration 10s`,
		Args: argsBetween(0, 0),
	}
	selection := a.selectionFlags(cmd)
	var duration time.Duration
	durationFlag(cmd, &duration, 3*time.Second, "duration", "time for each row")
	top := 8
	countFlag(cmd, &top, unlimited, "top", "stages and lines to list for each row")
	dir := cmd.Flags().String("out", "profiles", "`folder` for the pprof files and flame graphs")

	cmd.RunE = func(*cobra.Command, []string) error {
		rows, err := selection().Rows(a.impls)
		if err != nil {
			return err
		}
		if !cmd.Flags().Changed("workload") && !cmd.Flags().Changed("input") {
			rows = slices.DeleteFunc(rows, func(r suite.Row) bool {
				return r.Workload.Name != suite.TypicalWorkload(r.Workload.Puzzle)
			})
		}
		if err := atomicfile.CheckFolder(*dir); err != nil {
			return err
		}
		profiles, err := profile.Take(rows, duration, a.progress().OrLog(a.stderr, 5*time.Second))
		if err != nil {
			return err
		}
		files, err := profile.Files(profiles, *dir)
		if err != nil {
			return err
		}
		if err := a.writeFiles(files, cmd.Flag("input").Value.String()); err != nil {
			return err
		}
		return a.print(profile.Text(profiles, top, *dir, a.style()))
	}
	return cmd
}
