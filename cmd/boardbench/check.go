package main

import (
	"cmp"
	"errors"
	"fmt"
	"runtime"
	"time"

	"github.com/spf13/cobra"

	"github.com/boardbench/boardbench/internal/cli/exit"
	"github.com/boardbench/boardbench/internal/practice/check"
	"github.com/boardbench/boardbench/internal/sys/atomicfile"
	"github.com/boardbench/boardbench/puzzle"
)

func (a app) checkCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "check PUZZLE {SOURCE | -- COMMAND...}",
		Short: "Test your own solution, and find a case on which it fails",
		Long: `Check compiles a ` + check.Languages + ` file, or takes any
command, and runs it once for each case: hard cases first, then random ones. It
shrinks a failing case, saves it, and names the mistake if it is a known one.

The program runs with your permissions and no sandbox. Check only trusted code.`,
		Example: `  boardbench check shark Main.java
  boardbench check stacks solution.py --budget 1m
  boardbench check stacks -- ruby solution.rb`,
		Args: argsBetween(2, unlimited),
	}
	o := check.Options{Count: 1_000_000, Jobs: runtime.GOMAXPROCS(0)}
	var timeout time.Duration
	durationFlag(cmd, &o.Budget, 20*time.Second, "budget", "time limit for all cases")
	durationFlag(cmd, &timeout, check.JudgeTimeout, "timeout",
		"time limit per case (the default is longer for Java and scripts)")
	countFlag(cmd, &o.Count, unlimited, "count", "maximum number of random cases")
	countFlag(cmd, &o.Jobs, 1024, "jobs", "cases to run at once")
	cmd.Flags().Uint64Var(&o.Seed, "seed", 1, "seed `number` for the random cases")
	save := cmd.Flags().String("save", "", "`file` for a failing case (default PUZZLE-failure.txt)")

	runOnPuzzle(cmd, func(name puzzle.Name, args []string) error {
		*save = cmp.Or(*save, string(name)+"-failure.txt")
		if err := a.refuseOverwrite(*save, args...); err != nil {
			return err
		}
		if cmd.Flags().Changed("timeout") {
			o.Timeout = timeout
		}
		if cmd.ArgsLenAtDash() == 1 {
			o.Command = args
		} else if len(args) > 1 {
			return withHelpHint(cmd, errors.New("give one source file, or a command after --"))
		}
		o.Source = args[0]
		o.Progress = a.progress()
		ctx, stop := cancelOnSignal(cmd.Context())
		defer stop()
		report, err := check.Run(ctx, name, o)
		if err != nil {
			return err
		}
		return a.printCheckReport(report, *save)
	})
	return cmd
}

// printCheckReport prints report, and saves its failing case, if any, to path.
func (a app) printCheckReport(report check.Report, path string) error {
	var finding error
	if f := report.Failure; f != nil {
		finding = exit.Findingf("the program failed: %s", f.Fault)
		if err := atomicfile.Write(path, []byte(f.Input)); err != nil {
			a.warn(fmt.Errorf("the case is not saved: %w", err))
			path = ""
		}
	}
	return cmp.Or(a.print(report.Text(path, a.style())), finding)
}
