package main

import (
	"bufio"
	"cmp"
	"io"

	"github.com/spf13/cobra"

	"github.com/boardbench/boardbench/internal/suite"
	"github.com/boardbench/boardbench/puzzle"
	"github.com/boardbench/boardbench/workload"
)

func (a app) genCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "gen PUZZLE",
		Short: "Print random cases in judge format",
		Long: `Gen prints cases from a workload's generator. Without --count and --seed, they
are exactly the cases that the benchmarks time.`,
		Example: `  boardbench gen shark --count 1
  boardbench gen stacks --workload long --count 100 --seed 7`,
		Args: argsBetween(1, 1),
	}
	name := cmd.Flags().String("workload", "", "the kind of case, by `name` (default: live or mixed)")
	completeFlag(cmd, "workload", workloadNames())
	seed := cmd.Flags().Uint64("seed", 0, "seed `number` for the cases (default: the workload's)")
	count := 0
	countFlag(cmd, &count, unlimited, "count", "cases to print (default: the workload's size)")

	runOnPuzzle(cmd, func(p puzzle.Name, _ []string) error {
		if !cmd.Flags().Changed("seed") {
			seed = nil
		}
		selection := suite.Selection{Puzzle: string(p), Workloads: []string{cmp.Or(*name, suite.TypicalWorkload(p))}}
		picked, err := selection.PickWorkloads()
		if err != nil {
			return err
		}
		if w, ok := workload.SharkNamed(picked[0].Name); ok {
			return generate(a.stdout, w, seed, count)
		}
		w, _ := workload.StacksNamed(picked[0].Name)
		return generate(a.stdout, w, seed, count)
	})
	return cmd
}

// generate writes count cases of w's kind. A nil seed or a count of 0 means the workload's own.
func generate[C puzzle.Case](to io.Writer, w workload.Workload[C], seed *uint64, count int) error {
	remaining := cmp.Or(count, w.Size)
	out := bufio.NewWriter(to)
	for c := range w.Generate(*cmp.Or(seed, &w.Seed)) {
		remaining--
		if _, err := out.WriteString(c.String()); err != nil || remaining == 0 {
			break // Flush reports the error
		}
	}
	return out.Flush()
}
