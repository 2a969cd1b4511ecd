package main

import (
	"github.com/spf13/cobra"

	"github.com/boardbench/boardbench/internal/suite"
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

func (a app) implNames() (names []string) {
	for _, im := range a.impls {
		names = append(names, im.Name)
	}
	return names
}

func workloadNames() (names []string) {
	for _, w := range suite.Workloads() {
		names = append(names, w.Name)
	}
	return names
}

// completePuzzleArg completes a puzzle name as the first argument, and file names after it.
func completePuzzleArg(_ *cobra.Command, args []string, _ string) ([]string, cobra.ShellCompDirective) {
	if len(args) == 0 {
		return puzzleNames, cobra.ShellCompDirectiveNoFileComp
	}
	return nil, cobra.ShellCompDirectiveDefault
}
