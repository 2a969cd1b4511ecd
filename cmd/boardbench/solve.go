package main

import (
	"runtime"

	"github.com/spf13/cobra"

	"github.com/boardbench/boardbench/internal/practice/solve"
	"github.com/boardbench/boardbench/internal/suite"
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
		Args:              argsBetween(1, unlimited),
		ValidArgsFunction: completePuzzleArg,
	}
	job := solve.Job{Workers: runtime.GOMAXPROCS(0), Out: a.stdout, Differs: a.warn}
	name := cmd.Flags().String("impl", "hybrid", "the implementation, by `name`")
	completeFlag(cmd, "impl", a.implNames())
	countFlag(cmd, &job.Workers, 1024, "jobs", "number of solver threads")

	cmd.RunE = func(_ *cobra.Command, args []string) error {
		if _, err := puzzle.ParseName(args[0]); err != nil {
			return err
		}
		rows, err := suite.Selection{Puzzle: args[0], Impls: []string{*name}}.Rows(a.impls)
		if err != nil {
			return err
		}
		job.Impl = rows[0].Impl
		job.Inputs = a.inputs(args[1:])
		if rows[0].Workload.Puzzle == puzzle.Shark {
			return solve.Solve(cmd.Context(), suite.Shark(), job)
		}
		return solve.Solve(cmd.Context(), suite.Stacks(), job)
	}
	return cmd
}

// inputs returns the files at paths, or standard input if there are none.
func (a app) inputs(paths []string) (inputs []suite.Input) {
	if len(paths) == 0 {
		paths = []string{"-"}
	}
	for _, path := range paths {
		inputs = append(inputs, suite.NewInput(path, a.stdin))
	}
	return inputs
}
