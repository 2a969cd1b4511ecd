package main

import (
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"github.com/boardbench/boardbench/internal/suite"
	"github.com/boardbench/boardbench/internal/suite/burst"
	"github.com/boardbench/boardbench/internal/suite/collector"
	"github.com/boardbench/boardbench/internal/suite/heap"
	"github.com/boardbench/boardbench/internal/suite/sweep"
	"github.com/boardbench/boardbench/internal/suite/timing"
)

// runOptions are the flags of run.
type runOptions struct {
	timing.Options
	selection func() suite.Selection
	batch     int
	baseline  string
	precision float64 // a fraction; 0 without --precision
	format    *string

	steps, noCounts, memory bool
	sweep                   choice
	gogcs                   []collector.GOGC
	heaps                   []collector.Size
}

func (a app) runFlags(cmd *cobra.Command) *runOptions {
	o := &runOptions{selection: a.selectionFlags(cmd), format: formatFlag(cmd, "table", "bench", "markdown", "json")}
	flags := cmd.Flags()
	o.Rounds = 10
	countFlag(cmd, &o.Rounds, 10_000, "count", "samples of each row; 6 with --sweep, --gogc or --live-heap")
	lengthFlag(cmd, &o.Length, 16*time.Millisecond)
	countFlag(cmd, &o.batch, 1<<20, "batch", "cases in each call (default: the whole workload)")
	flags.StringVar(&o.baseline, "baseline", "",
		"the `name` of the row that speed-ups are relative to (default: the first)")
	completeFlag(cmd, "baseline", a.implNames())
	flags.Func("precision", "sample until every ratio's interval is within this many `percent`", o.setPrecision)
	durationFlag(cmd, &o.Budget, 45*time.Second, "budget", "time limit for --precision, --gogc and --live-heap")

	flags.BoolVar(&o.steps, "steps", false, "measure the ladder's steps in place of the implementations")
	flags.BoolVar(&o.noCounts, "no-counts", false, "with --steps, skip counting instructions (slow under valgrind)")
	flags.BoolVar(&o.memory, "memory", false, "show the memory held, the peak heap and the collector's work")
	flags.Func("gogc", "measure under each of these `percentages`, or off", appendEach(&o.gogcs, collector.ParseGOGC))
	maxLiveHeap := collector.Size(collector.MaxLiveHeap)
	liveHeapUsage := fmt.Sprintf("measure with live heaps of these `sizes`, up to %s", maxLiveHeap)
	flags.Func("live-heap", liveHeapUsage, appendEach(&o.heaps, collector.ParseLiveHeap))
	for _, d := range sweep.Dimensions() {
		o.sweep.allowed = append(o.sweep.allowed, d.Key)
	}
	flags.Var(&o.sweep, "sweep", "vary one size: "+strings.Join(o.sweep.allowed, ", "))
	completeFlag(cmd, "sweep", o.sweep.allowed)

	cmd.MarkFlagsMutuallyExclusive("steps", "impl")
	for _, other := range []string{"steps", "batch", "memory"} {
		cmd.MarkFlagsMutuallyExclusive("sweep", other)
	}
	for _, other := range []string{"sweep", "memory", "baseline", "precision"} {
		cmd.MarkFlagsMutuallyExclusive("gogc", other)
		cmd.MarkFlagsMutuallyExclusive("live-heap", other)
	}
	return o
}

func (o *runOptions) measuresCollector() bool { return len(o.gogcs)+len(o.heaps) > 0 }

// recommends reports whether the output ranks implementations on whole workloads, and so can say which to use.
func (o *runOptions) recommends() bool { return !o.steps && o.sweep.value == "" && o.batch == 0 }

// showsLadder reports whether the output is the ladder's view. With --memory, steps are ranked like implementations.
func (o *runOptions) showsLadder() bool { return o.steps && !o.memory }

// resolve fills in the defaults that depend on other flags, and checks flags against each other.
func (o *runOptions) resolve(cmd *cobra.Command) error {
	if cmd.Flags().Changed("budget") && o.precision == 0 && !o.measuresCollector() {
		return withHelpHint(cmd, errors.New("--budget goes with --precision, --gogc or --live-heap"))
	}
	if !cmd.Flags().Changed("count") && (o.sweep.value != "" || o.measuresCollector()) {
		o.Rounds = 6
	}
	// Wait for an idle core only if the user has not set the length of the run.
	if !cmd.Flags().Changed("count") && !cmd.Flags().Changed("benchtime") {
		o.Wait = 2 * time.Second
	}
	o.LongWarmUp = o.sweep.value == "cases"
	if !o.measuresCollector() {
		return nil
	}
	if len(o.gogcs) == 0 {
		o.gogcs = []collector.GOGC{collector.GOGC(heap.GOGC())}
	}
	if len(o.heaps) == 0 {
		o.heaps = []collector.Size{0}
	}
	largest := collector.Setting{GOGC: slices.Max(o.gogcs), LiveHeap: slices.Max(o.heaps)}
	return largest.Check()
}

func (o *runOptions) setPrecision(text string) error {
	precision, err := parsePercent(text)
	if err != nil || precision == 0 {
		return errors.New("give a percentage above 0, such as 1.5")
	}
	o.precision = precision
	return nil
}

// appendEach returns a flag setter that appends comma-separated values to list, skipping duplicates.
func appendEach[T comparable](list *[]T, parse func(string) (T, error)) func(string) error {
	return func(text string) error {
		for item := range strings.SplitSeq(text, ",") {
			value, err := parse(strings.TrimSpace(item))
			if err != nil {
				return err
			}
			if !slices.Contains(*list, value) {
				*list = append(*list, value)
			}
		}
		return nil
	}
}

// lengthFlag adds --benchtime, like that of go test.
func lengthFlag(cmd *cobra.Command, length *burst.Length, initial time.Duration) {
	*length = burst.Length{Time: initial}
	usage := fmt.Sprintf("the `time` of a sample, or passes as in 10x (default %v)", initial)
	cmd.Flags().Func("benchtime", usage, func(text string) (err error) {
		*length, err = parseLength(text)
		return err
	})
}

// parseLength parses a duration such as "50ms", or a count such as "10x".
func parseLength(text string) (burst.Length, error) {
	if count, isCount := strings.CutSuffix(text, "x"); isCount {
		if passes, err := strconv.Atoi(count); err == nil && passes > 0 {
			return burst.Length{Passes: passes}, nil
		}
	} else if d, err := time.ParseDuration(text); err == nil && d > 0 {
		return burst.Length{Time: min(d, maxDuration)}, nil
	}
	return burst.Length{}, errors.New("give a duration such as 50ms, or a count such as 10x")
}
