package main

import (
	"cmp"
	"time"

	"github.com/spf13/cobra"

	"github.com/boardbench/boardbench/internal/gate/bisect"
)

func (a app) bisectCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "bisect GOOD [BAD] --bench RE [-- TESTFLAG...]",
		Short: "Find the commits at which benchmarks changed",
		Long: `Bisect searches the first-parent history from GOOD to BAD (default: HEAD) for
each commit at which a benchmark became slower or faster, and explains why. It
measures as compare does, in temporary copies, and does not touch your working
tree or git bisect's state. It exits 1 if a row got worse.`,
		Example: `  boardbench bisect v1.2.0 --bench 'Decode$'
  boardbench bisect main~50 main --pkg ./codec --bench Decode/small --budget 10m`,
	}
	o := gateFlags(cmd)
	o.logEvery = 3 * time.Second // about one line per span of commits
	cobra.CheckErr(cmd.MarkFlagRequired("bench"))

	cmd.RunE = func(_ *cobra.Command, args []string) error {
		if err := o.parseRevisions(cmd, args, 1, 2); err != nil {
			return err
		}
		result, err := runGate(a, cmd, o, bisect.Run)
		if err != nil {
			return err
		}
		if *o.format == "markdown" { // it is made to be published
			for i := range result.Steps {
				a.logRedacted(result.Steps[i].Row.Redact(), nil)
			}
		}
		return cmp.Or(a.printAs(*o.format, result), result.Outcome())
	}
	return cmd
}
