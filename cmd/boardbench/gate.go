package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"github.com/boardbench/boardbench/internal/gate/compare"
)

// gateOptions are those of compare and bisect.
type gateOptions struct {
	compare.Options
	short    bool
	logEvery time.Duration // where there is no terminal to show progress
}

func gateFlags(cmd *cobra.Command) *gateOptions {
	o := &gateOptions{Options: compare.Options{Dir: ".", Threshold: compare.DefaultThreshold, Benchtime: compare.DefaultBenchtime}, logEvery: 30 * time.Second}
	flags := cmd.Flags()
	flags.StringSliceVar(&o.Packages, "pkg", []string{"./..."}, "package `patterns`")
	flags.StringSliceVar(&o.Exclude, "exclude", nil, "`patterns` of packages to leave out; repeatable")
	flags.StringVar(&o.Bench, "bench", ".", "benchmarks, by `regexp` as for go test")
	flags.StringVar(&o.Skip, "skip", "", "benchmarks to leave out, by `regexp` as for go test")
	flags.BoolVar(&o.short, "short", false, "as for go test")
	flags.Func("cpu", "a `list` of values for GOMAXPROCS, as for go test", o.setProcs)
	flags.BoolVar(&o.Quick, "quick", false, "do not check the samples against a run as go test makes it")
	flags.StringVar(&o.Tags, "tags", "", "build `tags`")
	flags.StringVar(&o.Out, "out", "", "`folder` for the raw samples and profiles (default: in the cache)")
	durationFlag(cmd, &o.Budget, 5*time.Minute, "budget", "time for everything")
	flags.Func("benchtime", "the `length` of one sample, as in 50ms or 100x (default 10ms)", o.setBenchtime)
	durationFlag(cmd, &o.Timeout, time.Minute, "timeout", "when a benchmark counts as hung")
	flags.Func("threshold", "the least change that matters, in `percent` (default 2)", setPercent(&o.Threshold))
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
	o.Benchtime, o.Iterations = cmp.Or(length.Time, o.Benchtime), length.Passes
	return err
}

func setPercent(fraction *float64) func(string) error {
	return func(text string) error {
		percent, err := strconv.ParseFloat(strings.TrimSuffix(text, "%"), 64)
		if err != nil || !(0 <= percent && percent < 1e6) {
			return errors.New("give a percentage, such as 2 or 0.5%")
		}
		*fraction = percent / 100
		return nil
	}
}

// takeRevisions reads OLD NEW, OLD..NEW or OLD...NEW, and the test binary's flags after them.
func (o *gateOptions) takeRevisions(cmd *cobra.Command, args []string, least, most int) error {
	if dash := cmd.ArgsLenAtDash(); dash >= 0 {
		// Before the first flag, what follows -- is a revision still.
		if at := slices.IndexFunc(args[dash:], func(arg string) bool { return strings.HasPrefix(arg, "-") }); at >= 0 {
			args, o.Flags = args[:dash+at], args[dash+at:]
		}
	}
	if len(args) == 1 && strings.Contains(args[0], "..") && !strings.Contains(args[0], "^{/") && !strings.HasPrefix(args[0], ":/") {
		old, current, _ := strings.Cut(args[0], "..")
		current, o.FromMergeBase = strings.CutPrefix(current, ".")
		args = []string{cmp.Or(old, "HEAD"), cmp.Or(current, "HEAD")}
	}
	if err := arguments(least, most)(cmd, args); err != nil {
		return err
	}
	args = append(slices.Clone(args), "", "")
	o.Old, o.New = args[0], args[1]
	return nil
}

// runGate completes o, and calls work with a context that Ctrl-C ends.
func (a app) runGate(cmd *cobra.Command, o *gateOptions, work func(context.Context) error) error {
	if o.Skip != "" {
		o.Flags = append([]string{"-test.skip=" + o.Skip}, o.Flags...)
	}
	if o.short {
		o.Flags = append([]string{"-test.short"}, o.Flags...)
	}
	if o.Out == "" {
		cache, err := os.UserCacheDir()
		if err != nil {
			return fmt.Errorf("give --out, as %w", err)
		}
		o.Out = filepath.Join(cache, "boardbench", time.Now().Format("20060102-150405.000"))
	}
	progress := a.progress().OrLog(a.stderr, o.logEvery)
	defer progress.Clear()
	o.Progress = progress.Show
	ctx, stop := interruptible(cmd.Context())
	defer stop()
	return work(ctx)
}
