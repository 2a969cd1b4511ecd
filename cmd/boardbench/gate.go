package main

import (
	"cmp"
	"errors"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"github.com/boardbench/boardbench/internal/gate/compare"
	"github.com/boardbench/boardbench/internal/sys/atomicfile"
)

// gateOptions are the flags that compare, bisect and history share.
type gateOptions struct {
	compare.Options
	short    bool
	format   *string
	logEvery time.Duration // the interval between progress lines if stderr is not a terminal
}

func gateFlags(cmd *cobra.Command) *gateOptions {
	o := &gateOptions{
		Options:  compare.Options{Dir: ".", Threshold: compare.DefaultThreshold, Benchtime: compare.DefaultBenchtime},
		logEvery: 30 * time.Second,
		format:   formatFlag(cmd, "table", "markdown", "json"),
	}
	flags := cmd.Flags()
	flags.StringSliceVar(&o.Packages, "pkg", []string{"./..."}, "package `patterns`")
	flags.StringSliceVar(&o.Exclude, "exclude", nil, "`patterns` of packages to leave out; repeatable")
	flags.StringVar(&o.Bench, "bench", ".", "benchmarks, by `regexp` as for go test")
	flags.StringVar(&o.Skip, "skip", "", "benchmarks to leave out, by `regexp` as for go test")
	flags.BoolVar(&o.short, "short", false, "run the benchmarks with -short, as for go test")
	flags.Func("cpu", "a `list` of values for GOMAXPROCS, as for go test", o.setProcs)
	flags.BoolVar(&o.Quick, "quick", false,
		"skip the full-length passes, which run each row as go test -bench does")
	flags.StringVar(&o.Tags, "tags", "", "build `tags`")
	flags.StringVar(&o.Prepare, "prepare", "",
		"a shell `command`, such as 'go generate ./...', to run in each side's copy before it is built")
	flags.StringVar(&o.Out, "out", "", "`folder` for the raw samples and profiles (default: in the cache, for a week)")
	durationFlag(cmd, &o.Budget, 5*time.Minute, "budget", "total time limit")
	flags.Func("benchtime", "the `length` of a short sample, as in 50ms or 100x (default 10ms)", o.setBenchtime)
	durationFlag(cmd, &o.Timeout, compare.DefaultTimeout, "timeout", "time after which a benchmark counts as hung")
	flags.Func("threshold", "the smallest change that matters, in `percent` (default 2)", setPercent(&o.Threshold))
	return o
}

func (o *gateOptions) setProcs(text string) error {
	o.Procs = nil
	for field := range strings.SplitSeq(text, ",") {
		n, err := strconv.Atoi(strings.TrimSpace(field))
		if err != nil || n < 1 || slices.Contains(o.Procs, n) {
			return errors.New("give different whole numbers, such as 1,4")
		}
		o.Procs = append(o.Procs, n)
	}
	return nil
}

func (o *gateOptions) setBenchtime(text string) error {
	length, err := parseLength(text)
	if err != nil {
		return err
	}
	o.Benchtime = cmp.Or(length.Time, o.Benchtime)
	o.Iterations = length.Passes
	return nil
}

// parseRevisions reads OLD NEW, OLD..NEW or OLD...NEW, and the test binary's flags after them.
// NEW may be left out of a range. OLD alone is OLD..., so that later commits on that branch do not count.
func (o *gateOptions) parseRevisions(cmd *cobra.Command, args []string, minRevisions, maxRevisions int) error {
	if dash := cmd.ArgsLenAtDash(); dash >= 0 {
		// Arguments after -- are still revisions, up to the first flag.
		isFlag := func(arg string) bool { return strings.HasPrefix(arg, "-") }
		if i := slices.IndexFunc(args[dash:], isFlag); i >= 0 {
			o.Flags = args[dash+i:]
			args = args[:dash+i]
		}
	}
	o.FromMergeBase = len(args) == 1 && args[0] != ""
	if len(args) == 1 && isRevisionRange(args[0]) {
		old, current, _ := strings.Cut(args[0], "..")
		current, o.FromMergeBase = strings.CutPrefix(current, ".")
		args = []string{cmp.Or(old, "HEAD"), current}
	}
	if err := argsBetween(minRevisions, maxRevisions)(cmd, args); err != nil {
		return err
	}
	if len(args) > 0 {
		o.Old = args[0]
	}
	if len(args) > 1 {
		o.New = args[1]
	}
	return nil
}

// isRevisionRange reports whether arg is OLD..NEW or OLD...NEW. In git's searches
// of commit messages, REV^{/regexp} and :/regexp, dots belong to the regexp.
func isRevisionRange(arg string) bool {
	isMessageSearch := strings.Contains(arg, "^{/") || strings.HasPrefix(arg, ":/")
	return strings.Contains(arg, "..") && !isMessageSearch
}

// runGate fills in the rest of o, and calls work in a session that Ctrl-C cancels.
func runGate[T any](a app, cmd *cobra.Command, o *gateOptions, work compare.Work[T]) (result T, err error) {
	if o.Skip != "" {
		o.Flags = append([]string{"-test.skip=" + o.Skip}, o.Flags...)
	}
	if o.short {
		o.Flags = append([]string{"-test.short"}, o.Flags...)
	}
	if o.Out == "" {
		o.Out, err = compare.NewOutInCache()
	} else {
		err = atomicfile.CheckFolder(o.Out)
	}
	if err != nil {
		return result, err
	}
	progress := a.progress().OrLog(a.stderr, o.logEvery)
	defer progress.Clear()
	o.Progress = progress.Show
	ctx, stop := cancelOnSignal(cmd.Context())
	defer stop()
	return compare.WithSession(ctx, o.Options, work)
}

// logRedacted prints the texts that were removed from a result, except those that the command's error will show.
func (a app) logRedacted(removed []string, outcome error) {
	for _, text := range removed {
		if outcome == nil || !strings.Contains(outcome.Error(), text) {
			a.warn(errors.New(text))
		}
	}
}
