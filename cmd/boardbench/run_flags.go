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
	precision float64 // a fraction, or 0
	format    *string

	steps, noCounts, memory bool
	sweep                   choice
	gogcs                   []collector.GOGC
	heaps                   []collector.Size
}

func (a app) runFlags(cmd *cobra.Command) *runOptions {
	o := &runOptions{selection: a.selectionFlags(cmd), format: formatFlag(cmd, "table", "bench", "markdown", "json")}
	flags := cmd.Flags()
	o.Samples = 10
	countFlag(cmd, &o.Samples, 10_000, "count", "samples of each row; 6 for a sweep or the collector")
	lengthFlag(cmd, &o.Length, 20*time.Millisecond)
	countFlag(cmd, &o.batch, 1<<20, "batch", "cases in each call (default: the whole workload)")
	flags.StringVar(&o.baseline, "baseline", "", "the `name` of the row that speed-ups are relative to (default: the first)")
	complete(cmd, "baseline", a.implNames())
	flags.Func("precision", "sample until every ratio's interval is within this many `percent`", o.setPrecision)
	durationFlag(cmd, &o.Budget, 45*time.Second, "budget", "when --precision, --gogc and --live-heap stop sampling")

	flags.BoolVar(&o.steps, "steps", false, "measure the ladder's steps in place of the implementations")
	flags.BoolVar(&o.noCounts, "no-counts", false, "with --steps, do not count instructions: under valgrind that is slow")
	flags.BoolVar(&o.memory, "memory", false, "show the memory held, the peak heap and the collector's work")
	flags.Func("gogc", "measure under each of these `percentages`, or off", appendEach(&o.gogcs, collector.ParseGOGC))
	liveHeap := fmt.Sprintf("measure beside live heaps of these `sizes`, up to %s", collector.Size(collector.MostLiveHeap))
	flags.Func("live-heap", liveHeap, appendEach(&o.heaps, collector.ParseLiveHeap))
	for _, d := range sweep.Dimensions() {
		o.sweep.allowed = append(o.sweep.allowed, d.Key)
	}
	flags.Var(&o.sweep, "sweep", "vary one size: "+strings.Join(o.sweep.allowed, ", "))
	complete(cmd, "sweep", o.sweep.allowed)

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

// complete fills in the defaults that depend on other flags, and checks flags against each other.
func (o *runOptions) complete(cmd *cobra.Command) error {
	if cmd.Flags().Changed("budget") && o.precision == 0 && !o.measuresCollector() {
		return withHelpHint(cmd, errors.New("--budget goes with --precision, --gogc or --live-heap"))
	}
	if !cmd.Flags().Changed("count") && (o.sweep.value != "" || o.measuresCollector()) {
		o.Samples = 6
	}
	if !cmd.Flags().Changed("count") && !cmd.Flags().Changed("benchtime") { // which say how long the run may take
		o.Wait = 2500 * time.Millisecond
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
	return collector.Setting{GOGC: slices.Max(o.gogcs), LiveHeap: slices.Max(o.heaps)}.Check()
}

func (o *runOptions) setPrecision(text string) error {
	if setPercent(&o.precision)(text) != nil || o.precision == 0 {
		return errors.New("give a percentage above 0, such as 1.5")
	}
	return nil
}

// appendEach returns the setter of a flag that takes a list, of which it keeps each value once.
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

// lengthFlag adds --benchtime, as go test has it.
func lengthFlag(cmd *cobra.Command, length *timing.Length, initial time.Duration) {
	*length = timing.Length{Time: initial}
	cmd.Flags().Func("benchtime", fmt.Sprintf("the `time` of a sample, or passes as in 10x (default %v)", initial), func(text string) (err error) {
		*length, err = parseLength(text)
		return err
	})
}

func parseLength(text string) (timing.Length, error) {
	if count, isCount := strings.CutSuffix(text, "x"); isCount {
		if passes, err := strconv.Atoi(count); err == nil && passes > 0 {
			return timing.Length{Passes: passes}, nil
		}
	} else if d, err := time.ParseDuration(text); err == nil && d > 0 {
		return timing.Length{Time: min(d, forEver)}, nil
	}
	return timing.Length{}, errors.New("give a duration such as 50ms, or a count such as 10x")
}
