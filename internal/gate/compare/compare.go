// Package compare samples a working tree's benchmarks against a git revision's.
// It works on copies of both in a scratch folder, and leaves the judging to
// package verdict. docs/method.md explains the design.
package compare

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"time"

	"golang.org/x/perf/benchfmt"
	"golang.org/x/sync/errgroup"

	"github.com/boardbench/boardbench/internal/gate/git"
	"github.com/boardbench/boardbench/internal/gate/verdict"
	"github.com/boardbench/boardbench/internal/sys/proc"
)

// Options say what to compare and for how long.
type Options struct {
	Dir       string   // in the repository; Packages are relative to it
	Base      string   // a revision, or "" for the merge base with the default branch
	Packages  []string // patterns
	Bench     string   // as for go test -bench
	Tags      string
	Threshold float64
	Benchtime time.Duration // of one sample
	Timeout   time.Duration // of one benchmark
	Budget    time.Duration // of everything
	Shard     *verdict.Shard
	Out       string // the folder for the raw samples
	Progress  func(share float64, doing string)
}

// A session is one comparison under way.
type session struct {
	Options
	scratch    proc.Scratch
	start      time.Time
	base, head *side
	result     *verdict.Comparison
}

// Run takes the samples. However it ends, it leaves no process and no file but those in Out.
func Run(ctx context.Context, o Options) (_ *verdict.Comparison, err error) {
	s := &session{Options: o, start: time.Now()}
	if s.scratch, err = proc.NewScratch(); err != nil {
		return nil, err
	}
	defer func() { err = errors.Join(err, s.scratch.Remove()) }()

	// Sampling plans to end within the budget. This is for what cannot be planned.
	overrun := fmt.Errorf("the budget of %v ran out", o.Budget)
	ctx, cancel := context.WithTimeoutCause(ctx, o.Budget+o.Budget/20, overrun)
	defer cancel()
	err = s.run(ctx)
	if cause := context.Cause(ctx); err != nil && cause != nil && !errors.Is(err, cause) {
		err = fmt.Errorf("%w before the benchmarks were built and sampled", cause)
	}
	return s.result, err
}

func (s *session) run(ctx context.Context) error {
	s.report("copying both sides")
	if err := s.copySides(ctx); err != nil {
		return err
	}
	s.report("building both sides")
	err := s.onBothSides(func(side *side) error {
		if err := side.findPackages(ctx); err != nil {
			return err
		}
		return side.link(ctx, side.packages)
	})
	if err != nil {
		return err
	}
	rows, err := s.findRows(ctx)
	if err != nil {
		return err
	}
	if err := s.sample(ctx, rows); err != nil {
		return err
	}
	// Minutes of sampling should not be lost to a folder that cannot be written.
	if err := s.save(rows); err != nil {
		s.result.Benchstat, s.result.Warnings = "", append(s.result.Warnings, fmt.Sprintf("The raw samples are not saved: %v.", err))
	}
	return nil
}

func (s *session) copySides(ctx context.Context) error {
	repo, err := git.Open(ctx, s.Dir)
	if err != nil {
		return err
	}
	base, err := repo.Base(ctx, s.Base)
	if err != nil {
		return err
	}
	s.result = &verdict.Comparison{Method: verdict.Layouts, Old: base[:12], New: "the working tree", Threshold: s.Threshold, Shard: s.Shard}
	if head, err := repo.Commit(ctx, "HEAD"); err == nil {
		s.result.New += " at " + head[:12]
	}

	// The folders' names are of one length, so that paths in the binaries are too.
	s.base, s.head = s.newSide("the base", "base", repo.Prefix), s.newSide("the working tree", "head", repo.Prefix)
	if err := repo.Export(ctx, base, s.base.root); err != nil {
		return fmt.Errorf("cannot copy the base: %w", err)
	}
	if err := repo.Snapshot(ctx, s.head.root); err != nil {
		return fmt.Errorf("cannot copy the working tree: %w", err)
	}
	return s.onBothSides(func(side *side) error { return repo.LinkIgnored(ctx, side.root) })
}

// onBothSides is for work that is not measured. If both fail, the working tree's error is the one to mend.
func (s *session) onBothSides(do func(*side) error) error {
	var base errgroup.Group
	base.Go(func() error { return do(s.base) })
	headErr, baseErr := do(s.head), base.Wait()
	if headErr != nil {
		return headErr
	}
	return baseErr
}

// findRows runs every benchmark once on each side, to learn their names and
// that they pass, and returns the rows that this shard is to sample.
func (s *session) findRows(ctx context.Context) ([]*row, error) {
	found := map[*side][]*benchfmt.Result{}
	for _, side := range []*side{s.head, s.base} {
		for _, pkg := range side.packages {
			s.report("trying " + side.name + ": " + pkg.ImportPath)
			results, err := side.bench(ctx, pkg, s.Bench, "1x")
			if err != nil {
				return nil, err
			}
			found[side] = append(found[side], results...)
		}
		if len(found[s.head]) == 0 {
			return nil, fmt.Errorf("nothing matched: the working tree has no benchmark for --bench %q in %s", s.Bench, strings.Join(s.Packages, " "))
		}
	}

	var rows []*row
	for i, m := range verdict.MatchUp(found[s.base], found[s.head]) {
		sampled := m.Row.Verdict == ""
		if sampled {
			s.result.Family++
		}
		if s.Shard != nil && i%s.Shard.Count != s.Shard.Index-1 {
			continue
		}
		if sampled {
			rows = append(rows, newRow(m, len(s.result.Rows), s.Benchtime))
		}
		s.result.Rows = append(s.result.Rows, m.Row)
	}
	return rows, nil
}

func (s *session) left() time.Duration { return s.Budget - time.Since(s.start) }

func (s *session) report(doing string) {
	s.Progress(1-s.left().Seconds()/s.Budget.Seconds(), fmt.Sprintf("≤%v left: %s", max(s.left(), 0).Round(time.Second), doing))
}
