package main

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"github.com/boardbench/boardbench/internal/cli/exit"
	"github.com/boardbench/boardbench/internal/cli/ui"
	"github.com/boardbench/boardbench/internal/gate/compare"
	"github.com/boardbench/boardbench/internal/gate/verdict"
)

func (a app) compareCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "compare [BASE]",
		Short: "Judge the working tree's benchmarks against a git revision",
		Long: `Compare measures the benchmarks of any Go module, uncommitted changes included,
against BASE (default: the merge base with the default branch). It samples both
sides in turn over many random link layouts, and calls each row slower, faster,
same or inconclusive. It exits 1 if a row is slower or allocates more.`,
		Example: `  boardbench compare
  boardbench compare v1.2.0 --pkg ./codec --bench Decode --budget 90s
  boardbench compare --shard 1/2 --format json > shard1.json
  boardbench compare --merge shard1.json shard2.json --format markdown
  boardbench compare --files old.txt new.txt`,
	}
	o := compare.Options{Dir: ".", Threshold: 0.02}
	flags := cmd.Flags()
	flags.StringSliceVar(&o.Packages, "pkg", []string{"./..."}, "package `patterns`")
	flags.StringVar(&o.Bench, "bench", ".", "benchmarks, by `regexp` as for go test")
	flags.StringVar(&o.Tags, "tags", "", "build `tags`")
	flags.StringVar(&o.Out, "out", "", "`folder` for the raw samples (default: in the cache)")
	durationFlag(cmd, &o.Budget, 5*time.Minute, "budget", "time for everything")
	durationFlag(cmd, &o.Benchtime, 10*time.Millisecond, "benchtime", "time of one sample")
	durationFlag(cmd, &o.Timeout, time.Minute, "timeout", "when a benchmark counts as hung")
	flags.Func("threshold", "the least change that matters, in `percent` (default 2)", func(text string) error { return setThreshold(&o, text) })
	flags.Func("shard", "sample only part `I/N` of the rows", func(text string) error { return setShard(&o, text) })
	files := flags.Bool("files", false, "judge two saved files, OLD and NEW")
	merge := flags.Bool("merge", false, "join the JSON files of all shards")
	format := formatFlag(cmd, "table", "markdown", "json")
	cmd.MarkFlagsMutuallyExclusive("files", "merge", "shard")
	cmd.MarkFlagsMutuallyExclusive("merge", "threshold")
	cmd.MarkFlagsMutuallyExclusive("merge", "bench")

	cmd.RunE = func(_ *cobra.Command, args []string) error {
		var c *verdict.Comparison
		var err error
		switch {
		case *files:
			c, err = compareFiles(cmd, args, o)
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
		return a.printVerdict(c, *format)
	}
	return cmd
}

func compareFiles(cmd *cobra.Command, args []string, o compare.Options) (*verdict.Comparison, error) {
	if len(args) != 2 {
		return nil, withHelpHint(cmd, errors.New("--files needs two files: OLD NEW"))
	}
	only, err := regexp.Compile(o.Bench)
	if err != nil {
		return nil, err
	}
	c, err := verdict.FromFiles(args[0], args[1], only)
	if err == nil {
		c.Threshold = o.Threshold
	}
	return c, err
}

func (a app) compareRevisions(cmd *cobra.Command, args []string, o compare.Options) (*verdict.Comparison, error) {
	if err := arguments(0, 1)(cmd, args); err != nil {
		return nil, err
	}
	if len(args) == 1 {
		o.Base = args[0]
	}
	if o.Out == "" {
		cache, err := os.UserCacheDir()
		if err != nil {
			return nil, fmt.Errorf("give --out, as %w", err)
		}
		o.Out = filepath.Join(cache, "boardbench", time.Now().Format("20060102-150405.000"))
	}
	progress := ui.NewProgress(a.stderr).OrLog(a.stderr, 30*time.Second)
	defer progress.Clear()
	o.Progress = progress.Show
	ctx, stop := interruptible(cmd.Context())
	defer stop()
	return compare.Run(ctx, o)
}

func (a app) printVerdict(c *verdict.Comparison, format string) error {
	c.Judge()
	var err error
	switch format {
	case "markdown":
		err = a.print(c.Markdown())
	case "json":
		err = printJSON(a, c)
	default:
		err = a.print(c.Text(a.style()))
	}
	if err == nil && c.Regression {
		return exit.Findingf("found a regression")
	}
	return err
}

func setThreshold(o *compare.Options, text string) error {
	percent, err := strconv.ParseFloat(strings.TrimSuffix(text, "%"), 64)
	if err != nil || !(0 <= percent && percent < 1e6) {
		return errors.New("give a percentage, such as 2 or 0.5%")
	}
	o.Threshold = percent / 100
	return nil
}

func setShard(o *compare.Options, text string) error {
	var s verdict.Shard
	if _, err := fmt.Sscanf(text+"\n", "%d/%d\n", &s.Index, &s.Count); err != nil || s.Index < 1 || s.Index > s.Count {
		return errors.New("give I/N with I from 1 to N, such as 2/4")
	}
	o.Shard = &s
	return nil
}
