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
shrinks a failing case, saves it, and names the mistake if it knows it.

The program runs unsandboxed, with your rights. Check only code that you trust.`,
		Example: `  boardbench check shark Main.java
  boardbench check stacks solution.py --budget 1m
  boardbench check stacks -- ruby solution.rb`,
		Args:              arguments(2, unlimited),
		ValidArgsFunction: completePuzzle,
	}
	o := check.Options{Count: 1_000_000, Jobs: runtime.GOMAXPROCS(0)}
	var timeout time.Duration
	durationFlag(cmd, &o.Budget, 20*time.Second, "budget", "time for the cases")
	durationFlag(cmd, &timeout, check.JudgeTimeout, "timeout", "limit for one case; unless given, more for Java and scripts")
	countFlag(cmd, &o.Count, unlimited, "count", "the most random cases")
	countFlag(cmd, &o.Jobs, 1024, "jobs", "cases to run at once")
	cmd.Flags().Uint64Var(&o.Seed, "seed", 1, "the `number` that fixes the random cases")
	save := cmd.Flags().String("save", "", "`file` for a failing case (default PUZZLE-failure.txt)")

	cmd.RunE = func(_ *cobra.Command, args []string) error {
		name, err := puzzle.ParseName(args[0])
		if err != nil {
			return err
		}
		*save = cmp.Or(*save, string(name)+"-failure.txt")
		if err := a.checkOutput(*save, args[1:]...); err != nil {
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
		ctx, stop := interruptible(cmd.Context())
		defer stop()
		report, err := checkProgram(ctx, name, args[1], program, o)
		if err != nil {
			return err
		}
		return a.printReport(report, *save)
	}
	return cmd
}

// checkProgram compiles source first, unless program has its command already.
func checkProgram(ctx context.Context, name puzzle.Name, source string, program check.Program, o check.Options) (_ check.Report, err error) {
	if program.Scratch, err = proc.NewScratch(); err != nil {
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

func (a app) printReport(report check.Report, path string) error {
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
