package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/boardbench/boardbench/internal/benchfile"
	"github.com/boardbench/boardbench/internal/gate/compare"
	"github.com/boardbench/boardbench/internal/gate/judge"
	"github.com/boardbench/boardbench/internal/gate/render"
	"github.com/boardbench/boardbench/internal/gate/verdict"
)

func (a app) compareCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "compare [OLD [NEW]] [-- TESTFLAG...]",
		Short: "Judge what a change does to a module's benchmarks",
		Long: `Compare measures the benchmarks of any Go module at NEW (default: the working
tree, uncommitted changes included) against OLD (default: the merge base with
the default branch). It samples the rows that the change can reach, over many
random link orders, checks them against a run as go test -bench makes it, and
calls each slower, faster, same or inconclusive. It exits 1 if a row is slower
or allocates more, and says where the change went.`,
		Example: `  boardbench compare
  boardbench compare v1.2.0..v1.3.0 --pkg ./codec --bench Decode --budget 90s
  boardbench compare HEAD --new-env GOAMD64=v3
  boardbench compare --pair impl=bitpack,memo --bench Shark
  boardbench compare --shard 1/2 --format json > shard1.json
  boardbench compare --merge shard1.json shard2.json --format markdown
  boardbench compare --files old.txt new.txt`,
	}
	o := gateFlags(cmd)
	flags := cmd.Flags()
	flags.BoolVar(&o.All, "all", false, "sample rows that the change cannot reach too")
	flags.BoolVar(&o.NewBenchmarks, "new-benchmarks", false, "use the new side's test files on both sides")
	flags.Func("old-env", "a variable `K=V` for building and running the old side; repeatable", addVariable(&o.OldEnv))
	flags.Func("new-env", "a variable `K=V` for the new side; repeatable", addVariable(&o.NewEnv))
	flags.Func("pair", "compare the sub-benchmarks `KEY=A,B` of one tree", func(text string) error { return setPair(o, text) })
	flags.Func("shard", "sample only part `I/N` of the rows", func(text string) error { return setShard(o, text) })
	flags.StringArrayVar(&o.Gates, "gate", nil, "a custom `unit` that counts as a regression too; repeatable")
	flags.Func("threshold-for", "`RE=PCT`: a threshold for some rows, or for B/op or allocs/op; off never fails; repeatable", addOverride(&o.Overrides))
	bestEffort := flags.Bool("best-effort", false, "only warn of rows that the budget missed, or that were broken before the change")
	verbose := flags.BoolP("verbose", "v", false, "list the untouched rows, and say what each other row is touched by")
	maxDoubt := math.Inf(1)
	flags.Func("max-doubt", "exit 2 if a slowdown above this many `percent` could be hiding", setPercent(&maxDoubt))
	files := flags.Bool("files", false, "judge two saved files, OLD and NEW; - is standard input")
	merge := flags.Bool("merge", false, "join the JSON files of all shards")
	format := formatFlag(cmd, "table", "markdown", "json")
	cmd.MarkFlagsMutuallyExclusive("files", "merge", "shard")
	for _, flag := range []string{"threshold", "threshold-for", "bench", "gate"} {
		cmd.MarkFlagsMutuallyExclusive("merge", flag)
	}
	for _, flag := range []string{"old-env", "new-env", "new-benchmarks"} {
		cmd.MarkFlagsMutuallyExclusive("files", "merge", "pair", flag)
	}

	cmd.RunE = func(_ *cobra.Command, args []string) error {
		var c *verdict.Comparison
		var err error
		// These count without being asked for.
		o.Gates = slices.DeleteFunc(o.Gates, func(unit string) bool { return slices.Contains([]string{"ns/op", "sec/op", "B/op", "allocs/op"}, unit) })
		switch {
		case *files:
			c, err = a.compareFiles(cmd, args, o)
		case *merge:
			if err = arguments(1, unlimited)(cmd, args); err == nil {
				c, err = verdict.Merge(args)
			}
		default:
			c, err = a.compareRevisions(cmd, args, o)
		}
		if err != nil {
			return err
		}
		c.BestEffort = c.BestEffort || *bestEffort
		c = judge.Comparison(*c)
		return cmp.Or(a.printAs(*format, render.Comparison{Comparison: c, Verbose: *verbose}), judge.Outcome(c, maxDoubt))
	}
	return cmd
}

func (a app) compareFiles(cmd *cobra.Command, args []string, o *gateOptions) (*verdict.Comparison, error) {
	if len(args) != 2 {
		return nil, withHelpHint(cmd, errors.New("--files needs two files: OLD NEW"))
	}
	only, err := benchfile.ParsePattern(o.Bench)
	if err != nil {
		return nil, err
	}
	files, err := benchfile.ReadFiles(args, a.stdin)
	if err != nil {
		return nil, err
	}
	c, err := verdict.FromFiles(files[0], files[1], only)
	if err == nil {
		c.Threshold, c.Overrides, c.Gates = o.Threshold, o.Overrides, o.Gates
	}
	return c, err
}

func (a app) compareRevisions(cmd *cobra.Command, args []string, o *gateOptions) (c *verdict.Comparison, err error) {
	most := 2
	if o.Pair != nil {
		most = 1
	}
	if err := o.takeRevisions(cmd, args, 0, most); err != nil {
		return nil, err
	}
	err = a.runGate(cmd, o, func(ctx context.Context) error {
		c, err = compare.Run(ctx, o.Options)
		return err
	})
	return c, err
}

func addVariable(env *[]string) func(string) error {
	return func(text string) error {
		if name, _, ok := strings.Cut(text, "="); !ok || name == "" {
			return errors.New("give K=V, such as GOAMD64=v3")
		}
		*env = append(*env, text)
		return nil
	}
}

func addOverride(overrides *[]verdict.Override) func(string) error {
	return func(text string) error {
		at := strings.LastIndex(text, "=") // a row's name may have one too
		if at <= 0 {
			return errors.New("give RE=PCT, such as Decode/size=1k=10, B/op=25 or Flaky=off")
		}
		o := verdict.Override{For: text[:at]}
		if percent := text[at+1:]; percent != "off" {
			o.Threshold = new(float64)
			if err := setPercent(o.Threshold)(percent); err != nil {
				return fmt.Errorf("after the last =, %w, or off", err)
			}
		}
		*overrides = append(*overrides, o)
		_, err := o.Matcher()
		return err
	}
}

func setPair(o *gateOptions, text string) error {
	key, values, _ := strings.Cut(text, "=")
	old, current, _ := strings.Cut(values, ",")
	if key == "" || old == "" || current == "" || old == current || strings.Contains(current, ",") {
		return errors.New("give a key and two of its values, such as impl=bitpack,memo")
	}
	o.Pair = &compare.Pair{Key: key, Old: old, New: current}
	return nil
}

func setShard(o *gateOptions, text string) error {
	var s verdict.Shard
	if _, err := fmt.Sscanf(text+"\n", "%d/%d\n", &s.Index, &s.Count); err != nil || s.Index < 1 || s.Index > s.Count {
		return errors.New("give I/N with I from 1 to N, such as 2/4")
	}
	o.Shard = &s
	return nil
}
