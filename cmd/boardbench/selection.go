package main

import (
	"github.com/spf13/cobra"

	"github.com/boardbench/boardbench/impl"
	"github.com/boardbench/boardbench/internal/suite"
	"github.com/boardbench/boardbench/internal/sys/seq"
	"github.com/boardbench/boardbench/puzzle"
)

var puzzleNames = []string{string(puzzle.Shark), string(puzzle.Stacks)}

// selectionFlags adds the flags that select rows. Call the returned function after the flags are parsed.
func (a app) selectionFlags(cmd *cobra.Command) func() suite.Selection {
	var s suite.Selection
	var input string
	flags := cmd.Flags()
	flags.StringVar(&s.Puzzle, "puzzle", "", "only this `puzzle`: shark or stacks")
	flags.StringSliceVar(&s.Impls, "impl", nil, "only these implementations, by `names`")
	flags.StringSliceVar(&s.Workloads, "workload", nil, "only these workloads, by `names`")
	flags.StringVar(&input, "input", "", "use the cases in this `file` as the workload")
	cmd.MarkFlagsMutuallyExclusive("workload", "input")
	completeFlag(cmd, "puzzle", puzzleNames)
	completeFlag(cmd, "impl", a.implNames())
	completeFlag(cmd, "workload", workloadNames())
	return func() suite.Selection {
		if flags.Changed("input") {
			s.Input = new(suite.NewInput(input, a.stdin))
		}
		return s
	}
}

func (a app) implNames() []string {
	return seq.Map(a.impls, func(im impl.Implementation) string { return im.Name })
}

func workloadNames() []string {
	return seq.Map(suite.Workloads(), func(w suite.Workload) string { return w.Name })
}

// runOnPuzzle makes run the action of a command whose arguments are a puzzle and then files.
func runOnPuzzle(cmd *cobra.Command, run func(name puzzle.Name, rest []string) error) {
	cmd.ValidArgsFunction = func(_ *cobra.Command, args []string, _ string) ([]string, cobra.ShellCompDirective) {
		if len(args) == 0 {
			return puzzleNames, cobra.ShellCompDirectiveNoFileComp
		}
		return nil, cobra.ShellCompDirectiveDefault
	}
	cmd.RunE = func(_ *cobra.Command, args []string) error {
		name, err := puzzle.ParseName(args[0])
		if err != nil {
			return err
		}
		return run(name, args[1:])
	}
}
