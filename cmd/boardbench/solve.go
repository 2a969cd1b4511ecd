package main

import (
	"runtime"

	"github.com/spf13/cobra"

	"github.com/boardbench/boardbench/internal/practice/solve"
	"github.com/boardbench/boardbench/internal/suite"
	"github.com/boardbench/boardbench/internal/sys/seq"
	"github.com/boardbench/boardbench/puzzle"
)

func (a app) solveCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "solve PUZZLE [FILE...]",
		Short: "Print the answer to each case",
		Long: `Solve prints one answer per line, in order, for the cases in the files or on
standard input. If a case is followed by its expected answer, solve checks it,
and exits 1 if it differs.`,
		Example: `  boardbench solve shark cases.txt
  boardbench gen stacks --count 5 | boardbench solve stacks --impl bitpack`,
		Args: argsBetween(1, unlimited),
	}
	job := solve.Job{Workers: runtime.GOMAXPROCS(0), Out: a.stdout, Differs: a.warn}
	name := cmd.Flags().String("impl", "hybrid", "the implementation, by `name`")
	completeFlag(cmd, "impl", a.implNames())
	countFlag(cmd, &job.Workers, 1024, "jobs", "number of solver threads")

	runOnPuzzle(cmd, func(p puzzle.Name, paths []string) error {
		rows, err := suite.Selection{Puzzle: string(p), Impls: []string{*name}}.Rows(a.impls)
		if err != nil {
			return err
		}
		job.Impl = rows[0].Impl
		job.Inputs = seq.Map(orStdin(paths), func(path string) suite.Input { return suite.NewInput(path, a.stdin) })
		if p == puzzle.Shark {
			return solve.Solve(cmd.Context(), suite.Shark(), job)
		}
		return solve.Solve(cmd.Context(), suite.Stacks(), job)
	})
	return cmd
}

// orStdin returns paths, or the path of standard input if there are none.
func orStdin(paths []string) []string {
	if len(paths) == 0 {
		return []string{"-"}
	}
	return paths
}
