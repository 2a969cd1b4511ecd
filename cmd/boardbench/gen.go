package main

import (
	"bufio"
	"cmp"

	"github.com/spf13/cobra"

	"github.com/boardbench/boardbench/internal/suite"
	"github.com/boardbench/boardbench/puzzle"
)

func (a app) genCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "gen PUZZLE",
		Short: "Print random cases in judge format",
		Long: `Gen prints cases from a workload's generator. Without --count and --seed, they
are exactly the cases that the benchmarks time.`,
		Example: `  boardbench gen shark --count 1
  boardbench gen stacks --workload long --count 100 --seed 7`,
		Args:              argsBetween(1, 1),
		ValidArgsFunction: completePuzzleArg,
	}
	name := cmd.Flags().String("workload", "", "the kind of case, by `name` (default: live or mixed)")
	completeFlag(cmd, "workload", workloadNames())
	seed := cmd.Flags().Uint64("seed", 0, "seed `number` for the cases (default: the workload's)")
	remaining := 0
	countFlag(cmd, &remaining, unlimited, "count", "cases to print (default: the workload's size)")

	cmd.RunE = func(_ *cobra.Command, args []string) error {
		p, err := puzzle.ParseName(args[0])
		if err != nil {
			return err
		}
		selection := suite.Selection{Puzzle: args[0], Workloads: []string{cmp.Or(*name, suite.TypicalWorkload(p))}}
		workloads, err := selection.PickWorkloads()
		if err != nil {
			return err
		}
		w := workloads[0]
		if !cmd.Flags().Changed("seed") {
			*seed = w.Seed
		}
		remaining = cmp.Or(remaining, w.Size)
		out := bufio.NewWriter(a.stdout)
		for text := range w.Generate(*seed) {
			remaining--
			if _, err := out.WriteString(text); err != nil || remaining == 0 {
				break // Flush reports the error
			}
		}
		return out.Flush()
	}
	return cmd
}
