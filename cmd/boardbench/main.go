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
	_ "github.com/boardbench/boardbench/internal/suite/worker" // run starts this program as its workers
)

func main() {
	a := app{impls: all.Implementations(), stdin: os.Stdin, stdout: os.Stdout, stderr: os.Stderr}
	os.Exit(a.run(os.Args[1:]))
}

// An app holds the commands' dependencies, so that tests can replace them.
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

It exits 0 on success, 1 on a finding (a wrong answer, a regression), and 2 on
bad usage, bad input or any other error.`,
		Example: `  boardbench run
  boardbench gen shark --count 3 | boardbench solve shark`,
		Version:       version(),
		SilenceErrors: true,
		SilenceUsage:  true,
	}
	root.AddCommand(
		a.runCommand(), a.latencyCommand(), a.profileCommand(), a.reportCommand(), a.listCommand(),
		a.compareCommand(), a.bisectCommand(), a.historyCommand(),
		a.solveCommand(), a.explainCommand(), a.checkCommand(), a.genCommand(),
		a.countCommand(), a.recordCommand(), // hidden
	)
	root.SetFlagErrorFunc(withHelpHint)
	wrappedUsages := fmt.Sprintf(".FlagUsagesWrapped %d ", ui.Columns)
	root.SetUsageTemplate(strings.ReplaceAll(root.UsageTemplate(), ".FlagUsages ", wrappedUsages))
	root.SetArgs(args)
	root.SetOut(a.stdout)
	root.SetErr(a.stderr)

	err := root.ExecuteContext(context.Background())
	if err != nil {
		a.warn(err)
	}
	return exit.Code(err)
}

// warn prints err to stderr. Every error and warning goes through it.
func (a app) warn(err error) { fmt.Fprintln(a.stderr, "boardbench:", ui.Clean(err.Error())) }

// cancelOnSignal returns a context that Ctrl-C or a termination signal cancels. It is for
// commands that must clean up processes and folders. The signal simply kills the others.
func cancelOnSignal(ctx context.Context) (context.Context, context.CancelFunc) {
	signals := []os.Signal{os.Interrupt, syscall.SIGTERM}
	if !signal.Ignored(syscall.SIGHUP) { // nohup ignores it
		signals = append(signals, syscall.SIGHUP)
	}
	return signal.NotifyContext(ctx, signals...)
}

func (a app) style() ui.Style { return ui.StyleOf(a.stdout) }

func (a app) progress() ui.Progress { return ui.NewProgress(a.stderr) }

func (a app) baseline() string { return a.impls[0].Name }

func version() string {
	module := "(devel)"
	if info, ok := debug.ReadBuildInfo(); ok && info.Main.Version != "" {
		module = info.Main.Version
	}
	return fmt.Sprintf("%s %s %s/%s", module, runtime.Version(), runtime.GOOS, runtime.GOARCH)
}
