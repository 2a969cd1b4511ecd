package main

import (
	"cmp"
	"errors"
	"slices"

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
tree, uncommitted changes included) against OLD (default: the default branch).
OLD alone means the merge base with it, and OLD.. its tip.

It samples the rows that the change can affect over many random link orders,
briefly and at the full length of go test -bench. Each row is reported as
slower, faster, same or inconclusive. If a row is slower or allocates more,
compare shows which code is responsible and exits 1.`,
		Example: `  boardbench compare
  boardbench compare v1.2.0..v1.3.0 --pkg ./codec --bench Decode --budget 90s
  boardbench compare main --prepare 'go generate ./...'
  boardbench compare --threshold-for ns/op=off
  boardbench compare HEAD --new-env GOAMD64=v3
  boardbench compare --pair impl=bitpack,memo --bench Shark
  boardbench compare --shard 1/2 --format json > shard1.json
  boardbench compare --merge shard1.json shard2.json --format markdown
  boardbench compare --files old.txt new.txt`,
	}
	o := compareFlags(cmd)
	cmd.RunE = func(_ *cobra.Command, args []string) error {
		o.Gates = slices.DeleteFunc(o.Gates, isAlwaysGated)
		o.Redact = o.Redact || *o.format == "markdown" // it is made to be published
		c, err := a.comparison(cmd, args, o)
		if err != nil {
			return err
		}
		c.BestEffort = c.BestEffort || o.bestEffort
		if cmd.Flags().Changed("max-doubt") {
			c.MaxDoubt = &o.maxDoubt
		}
		c = judge.Comparison(*c)
		outcome := judge.Outcome(c)
		if o.Redact {
			var removed []string
			c, removed = c.Redacted()
			a.logRedacted(removed, outcome)
		}
		return cmp.Or(a.printAs(*o.format, render.Comparison{Comparison: c, Verbose: o.verbose}), outcome)
	}
	return cmd
}

// isAlwaysGated reports whether a regression in unit fails the comparison even without --gate.
func isAlwaysGated(unit string) bool {
	return slices.Contains([]string{"ns/op", "sec/op", "B/op", "allocs/op"}, unit)
}

// comparison reads the samples from saved files or shards, or else measures them.
func (a app) comparison(cmd *cobra.Command, args []string, o *compareOptions) (*verdict.Comparison, error) {
	switch {
	case o.files:
		return a.compareFiles(cmd, args, o.gateOptions)
	case o.merge:
		if err := argsBetween(1, unlimited)(cmd, args); err != nil {
			return nil, err
		}
		return verdict.Merge(args)
	}
	return a.compareRevisions(cmd, args, o.gateOptions)
}

func (a app) compareFiles(cmd *cobra.Command, args []string, o *gateOptions) (*verdict.Comparison, error) {
	if len(args) != 2 {
		return nil, withHelpHint(cmd, errors.New("--files needs two files: OLD NEW"))
	}
	pattern, err := benchfile.ParsePattern(o.Bench)
	if err != nil {
		return nil, err
	}
	files, err := benchfile.ReadFiles(args, a.stdin)
	if err != nil {
		return nil, err
	}
	c, err := verdict.FromFiles(files[0], files[1], pattern)
	if err != nil {
		return nil, err
	}
	c.Threshold = o.Threshold
	c.Floor = o.Floor
	c.Overrides = o.Overrides
	c.Gates = o.Gates
	return c, nil
}

func (a app) compareRevisions(cmd *cobra.Command, args []string, o *gateOptions) (*verdict.Comparison, error) {
	maxRevisions := 2
	if o.Pair != nil {
		maxRevisions = 1
	}
	if err := o.parseRevisions(cmd, args, 0, maxRevisions); err != nil {
		return nil, err
	}
	return runGate(a, cmd, o, compare.Run)
}
