// Boardbench verifies, measures, compares and explains solvers of two
// simulation puzzles. Run "boardbench help" for its commands.
package main

import (
	"context"
	"fmt"
	"io"
	"os"
	"os/signal"
	"runtime"
	"runtime/debug"
	"strings"
	"syscall"

	"github.com/spf13/cobra"

	"github.com/boardbench/boardbench/impl"
	"github.com/boardbench/boardbench/impl/all"
	"github.com/boardbench/boardbench/internal/cli/exit"
	"github.com/boardbench/boardbench/internal/cli/ui"
)

func main() {
	os.Exit(app{all.Implementations(), os.Stdin, os.Stdout, os.Stderr}.run(os.Args[1:]))
}

// An app is everything that the commands take from outside.
type app struct {
	impls          []impl.Implementation // the first is the baseline
	stdin          io.Reader
	stdout, stderr io.Writer
}

// run runs a command line and returns its exit code.
func (a app) run(args []string) int {
	root := &cobra.Command{
		Use:   "boardbench",
		Short: "Benchmark solvers of two simulation puzzles",
		Long: `Boardbench benchmarks solvers of two puzzles: shark (Baekjoon 19236), a
backtracking search, and stacks (Baekjoon 17837), a turn loop.

It exits 0 if all is well, 1 on a finding (a wrong answer, a regression), and 2
on bad usage, bad input or a job that could not be done.`,
		Example: `  boardbench run
  boardbench gen shark --count 3 | boardbench solve shark`,
		Version:       version(),
		SilenceErrors: true,
		SilenceUsage:  true,
	}
	root.AddCommand(a.runCommand(), a.solveCommand(), a.listCommand(), a.genCommand(), a.compareCommand(), a.bisectCommand(),
		a.latencyCommand(), a.profileCommand(), a.reportCommand(), a.explainCommand(), a.checkCommand(),
		a.countCommand(), a.recordCommand(), a.serveCommand())
	root.SetFlagErrorFunc(withHelpHint)
	root.SetUsageTemplate(strings.ReplaceAll(root.UsageTemplate(), ".FlagUsages ", fmt.Sprintf(".FlagUsagesWrapped %d ", ui.Columns)))
	root.SetArgs(args)
	root.SetOut(a.stdout)
	root.SetErr(a.stderr)

	err := root.ExecuteContext(context.Background())
	if err != nil {
		a.warn(err)
	}
	return exit.Code(err)
}

// dropOtherCommands frees their flags, which a solver that allocates would pay to mark in every collection.
func dropOtherCommands(running *cobra.Command) { running.Root().ResetCommands() }

// warn is the one way in which an error reaches the user.
func (a app) warn(err error) { fmt.Fprintln(a.stderr, "boardbench:", ui.Clean(err.Error())) }

// interruptible turns Ctrl-C into the end of a context, for commands that have
// processes and folders to tidy up. The others are simply killed.
func interruptible(ctx context.Context) (context.Context, context.CancelFunc) {
	signals := []os.Signal{os.Interrupt, syscall.SIGTERM}
	if !signal.Ignored(syscall.SIGHUP) { // as it is under nohup
		signals = append(signals, syscall.SIGHUP)
	}
	return signal.NotifyContext(ctx, signals...)
}

func (a app) style() ui.Style { return ui.StyleOf(a.stdout) }

func (a app) baseline() string { return a.impls[0].Name }

func version() string {
	module := "(devel)"
	if info, ok := debug.ReadBuildInfo(); ok && info.Main.Version != "" {
		module = info.Main.Version
	}
	return fmt.Sprintf("%s %s %s/%s", module, runtime.Version(), runtime.GOOS, runtime.GOARCH)
}
