package main

import (
	"errors"
	"fmt"
	"math"
	"strconv"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"github.com/boardbench/boardbench/internal/gate/compare"
	"github.com/boardbench/boardbench/internal/gate/verdict"
)

// compareOptions are the flags of compare.
type compareOptions struct {
	*gateOptions
	files, merge bool
	bestEffort   bool
	verbose      bool
	maxDoubt     float64 // a fraction
}

func compareFlags(cmd *cobra.Command) *compareOptions {
	o := &compareOptions{gateOptions: gateFlags(cmd)}
	flags := cmd.Flags()
	flags.BoolVar(&o.All, "all", false, "also sample the rows that the change cannot affect")
	flags.BoolVar(&o.NewBenchmarks, "new-benchmarks", false, "use the new side's test files on both sides")
	flags.Func("old-env", "a variable `K=V` for building and running the old side; repeatable", addVariable(&o.OldEnv))
	flags.Func("new-env", "a variable `K=V` for the new side; repeatable", addVariable(&o.NewEnv))
	flags.Func("pair", "compare the sub-benchmarks `KEY=A,B` of one tree", o.setPair)
	flags.Func("shard", "sample only part `I/N` of the rows", o.setShard)
	flags.StringArrayVar(&o.Gates, "gate", nil, "also fail on a regression in this custom `unit`; repeatable")
	flags.Func("threshold-for",
		"`RE=PCT`: a threshold for some rows, or for B/op or allocs/op; RE=off and ns/op=off never fail; repeatable",
		o.addOverride)
	flags.Func("floor", "a change in time of less than this `duration` per op never fails, as in 5ns", o.setFloor)
	flags.BoolVar(&o.bestEffort, "best-effort", false,
		"only warn about rows that did not fit in the budget, or that were broken before the change")
	flags.BoolVarP(&o.verbose, "verbose", "v", false, "list every row, and what touches it")
	flags.Func("max-doubt", "exit 2 if a slowdown above this many `percent` cannot be ruled out",
		setPercent(&o.maxDoubt))
	flags.BoolVar(&o.Redact, "redact", false,
		"write what failed or skipped benchmarks printed only to standard error, as --format markdown does")
	flags.BoolVar(&o.files, "files", false, "compare two saved files, OLD and NEW; - is standard input")
	flags.BoolVar(&o.merge, "merge", false, "combine the JSON files of all shards")

	cmd.MarkFlagsMutuallyExclusive("files", "merge", "shard")
	for _, flag := range []string{"threshold", "threshold-for", "floor", "bench", "gate"} {
		cmd.MarkFlagsMutuallyExclusive("merge", flag)
	}
	for _, flag := range []string{"old-env", "new-env", "new-benchmarks"} {
		cmd.MarkFlagsMutuallyExclusive("files", "merge", "pair", flag)
	}
	cmd.MarkFlagsMutuallyExclusive("files", "prepare")
	return o
}

// addVariable returns a flag setter that appends K=V to env.
func addVariable(env *[]string) func(string) error {
	return func(text string) error {
		if name, _, ok := strings.Cut(text, "="); !ok || name == "" {
			return errors.New("give K=V, such as GOAMD64=v3")
		}
		*env = append(*env, text)
		return nil
	}
}

func (o *compareOptions) addOverride(text string) error {
	equals := strings.LastIndex(text, "=") // a row's name may contain = too
	if equals <= 0 {
		return errors.New("give RE=PCT, such as Decode/size=1k=10, B/op=25 or Flaky=off")
	}
	override := verdict.Override{For: text[:equals]}
	if percent := text[equals+1:]; percent != "off" {
		threshold, err := parsePercent(percent)
		if err != nil {
			return fmt.Errorf("after the last =, %w, or off", err)
		}
		override.Threshold = &threshold
	}
	if override.For == "sec/op" { // as benchstat calls it
		override.For = verdict.TimeUnit
	}
	if override.For == verdict.TimeUnit && override.Threshold != nil {
		return errors.New("ns/op can only be off: give --threshold for its limit")
	}
	o.Overrides = append(o.Overrides, override)
	_, err := override.Matcher() // validates the regexp
	return err
}

func (o *compareOptions) setFloor(text string) error {
	// A Duration would drop the fraction in 0.5ns.
	number, isNanoseconds := strings.CutSuffix(text, "ns")
	ns, err := strconv.ParseFloat(number, 64)
	if err != nil || !isNanoseconds {
		var d time.Duration
		d, err = time.ParseDuration(text)
		ns = float64(d)
	}
	if err != nil || !(ns >= 0) || math.IsInf(ns, 0) {
		return errors.New("give a duration, such as 5ns or 1us")
	}
	o.Floor = ns
	return nil
}

func (o *compareOptions) setPair(text string) error {
	key, values, _ := strings.Cut(text, "=")
	old, current, _ := strings.Cut(values, ",")
	if key == "" || old == "" || current == "" || old == current || strings.Contains(current, ",") {
		return errors.New("give a key and two of its values, such as impl=bitpack,memo")
	}
	o.Pair = &compare.Pair{Key: key, Old: old, New: current}
	return nil
}

func (o *compareOptions) setShard(text string) error {
	var s verdict.Shard
	_, err := fmt.Sscanf(text+"\n", "%d/%d\n", &s.Index, &s.Count) // the newlines reject trailing text
	if err != nil || s.Index < 1 || s.Index > s.Count {
		return errors.New("give I/N with I from 1 to N, such as 2/4")
	}
	o.Shard = &s
	return nil
}
