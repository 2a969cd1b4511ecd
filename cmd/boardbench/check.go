package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"runtime"
	"time"

	"github.com/spf13/cobra"

	"github.com/boardbench/boardbench/internal/cli/exit"
	"github.com/boardbench/boardbench/internal/practice/check"
	"github.com/boardbench/boardbench/internal/sys/atomicfile"
	"github.com/boardbench/boardbench/internal/sys/proc"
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
		Args:              argsBetween(2, unlimited),
		ValidArgsFunction: completePuzzleArg,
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

	cmd.RunE = func(_ *cobra.Command, args []string) error {
		name, err := puzzle.ParseName(args[0])
		if err != nil {
			return err
		}
		*save = cmp.Or(*save, string(name)+"-failure.txt")
		if err := a.refuseOverwrite(*save, args[1:]...); err != nil {
			return err
		}
		var program check.Program
		if cmd.Flags().Changed("timeout") {
			program.Timeout = timeout
		}
		if cmd.ArgsLenAtDash() == 1 {
			program.Args = args[1:]
		} else if len(args) > 2 {
			return withHelpHint(cmd, errors.New("give one source file, or a command after --"))
		}
		o.Progress = a.progress()
		ctx, stop := cancelOnSignal(cmd.Context())
		defer stop()
		report, err := checkProgram(ctx, name, args[1], program, o)
		if err != nil {
			return err
		}
		return a.printCheckReport(report, *save)
	}
	return cmd
}

// checkProgram tests program against the oracle. If program has no command, it is compiled from source first.
func checkProgram(
	ctx context.Context, name puzzle.Name, source string, program check.Program, o check.Options,
) (_ check.Report, err error) {
	program.Scratch, err = proc.NewScratch()
	if err != nil {
		return check.Report{}, err
	}
	defer func() { err = errors.Join(err, program.Scratch.Remove()) }()
	if program.Args == nil {
		compiled, err := check.Compile(ctx, program.Scratch, source)
		if err != nil {
			return check.Report{}, err
		}
		compiled.Timeout = cmp.Or(program.Timeout, compiled.Timeout)
		program = compiled
	}
	program.Timeout = cmp.Or(program.Timeout, check.JudgeTimeout)
	if name == puzzle.Shark {
		return check.Shark().Check(ctx, program, o)
	}
	return check.Stacks().Check(ctx, program, o)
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
