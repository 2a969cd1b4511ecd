// Package compare runs the steps of a comparison: copy both sides (tree),
// compile them (build), find what differs (reach), plan each row (plan), sample
// the rows (measure), and explain regressions (why).
// docs/verdicts.md explains the design.
package compare

import (
	"cmp"
	"context"
	"fmt"
	"time"

	"golang.org/x/sync/errgroup"

	"github.com/boardbench/boardbench/internal/gate/judge"
	"github.com/boardbench/boardbench/internal/gate/measure"
	"github.com/boardbench/boardbench/internal/gate/side"
	"github.com/boardbench/boardbench/internal/gate/tree"
	"github.com/boardbench/boardbench/internal/gate/verdict"
)

const (
	// maxExplainReserve is the most time that sampling leaves over for explaining regressions.
	maxExplainReserve = 15 * time.Second
	// minWrapUp is how long a comparison may take before a regression cuts it short. A small one is done by then.
	minWrapUp = 30 * time.Second
)

// Run compares the two sides that the session's options name.
func Run(ctx context.Context, s *Session) (*verdict.Comparison, error) {
	e, err := s.setUp(ctx)
	if err != nil {
		return nil, err
	}
	unusedTrailers, err := e.markAccepted(ctx)
	if err != nil {
		return nil, err
	}
	measured, err := e.Measure(ctx, measure.Budget{
		Began:       s.Began,
		Deadline:    s.Deadline.Add(-s.Budget / 100), // for removing the copies
		WrapUp:      s.Began.Add(max(s.Budget/5, minWrapUp)),
		ExplainTime: min(s.Budget/12, maxExplainReserve),
	})
	if err != nil {
		return nil, err
	}
	if measured.Regression {
		measured.Warnings = append(measured.Warnings, unusedTrailers...)
	}
	e.warnOfEditedBenchmarks(measured)
	measured.separateBackups()

	// With several --cpu values, the row names have their GOMAXPROCS suffix already.
	addProcsSuffix := len(s.Procs) <= 1
	if err := measured.save(s.Out, addProcsSuffix); err != nil {
		// Only warn: an unwritable folder should not cost minutes of sampling.
		measured.Warn(fmt.Sprintf("The raw samples are not saved: %v.", err))
	}
	e.Explain(ctx, measured, s.Deadline, s.Out)
	return judge.Comparison(*measured.Comparison), nil
}

// setUp copies and builds the two sides that the options name, and plans their rows.
func (s *Session) setUp(ctx context.Context) (*Experiment, error) {
	s.followsRenames = true
	s.Report("copying both sides")
	old, current, err := s.copySides(ctx)
	if err != nil {
		return nil, err
	}

	s.Report("building both sides")
	if s.NewBenchmarks {
		if err := s.buildWithNewBenchmarks(ctx, old, current); err != nil {
			return nil, err
		}
	}

	e, err := s.Plan(ctx, old, current)
	if err != nil {
		return nil, err
	}
	e.suggestFlags(ctx)
	return e, nil
}

// copySides copies both sides concurrently. With Options.Pair, one copy serves as both.
func (s *Session) copySides(ctx context.Context) (old, current *Version, err error) {
	oldCommit, newCommit, err := s.resolveCommits(ctx)
	if err != nil {
		return nil, nil, err
	}
	newName := "the working tree"
	if newCommit != tree.WorkingTree {
		newName = "the new revision"
	}
	if s.Pair != nil {
		current, err = s.Copy(ctx, newCommit, newName, side.New, s.NewEnv, false)
		return current, current, err
	}

	var oldSide errgroup.Group
	oldSide.Go(func() (err error) {
		old, err = s.Copy(ctx, oldCommit, "the base", side.Old, s.OldEnv, true)
		return err
	})
	current, newErr := s.Copy(ctx, newCommit, newName, side.New, s.NewEnv, false)
	oldErr := oldSide.Wait()
	// If both fail, report the new side's error: that is the one the user can fix.
	return old, current, cmp.Or(newErr, oldErr)
}

// resolveCommits returns the commit of each side. Either may be tree.WorkingTree.
func (s *Session) resolveCommits(ctx context.Context) (old, current string, err error) {
	if s.Pair != nil {
		current, err = s.commitOrWorkingTree(ctx, s.Old)
		return current, current, err
	}
	current, err = s.commitOrWorkingTree(ctx, s.New)
	if err != nil {
		return "", "", err
	}

	setsEnv := len(s.OldEnv) > 0 || len(s.NewEnv) > 0
	old, err = s.Repo.Base(ctx, s.Old)
	if err != nil && s.Old == "" && setsEnv {
		return tree.WorkingTree, tree.WorkingTree, nil // comparing two environments needs no history
	}
	if err != nil {
		return "", "", err
	}
	if s.FromMergeBase {
		old, err = s.Repo.MergeBase(ctx, s.Old, s.New)
		if err != nil {
			return "", "", err
		}
	}

	// In a shallow clone the base can resolve to HEAD by accident. These options show that it is intended.
	headIsIntended := s.Old == "HEAD" || s.New != "" || s.All || setsEnv
	if !headIsIntended {
		err = s.Repo.RefuseShallowHead(ctx, old, s.Old)
	}
	return old, current, err
}

// commitOrWorkingTree returns the commit that revision names, or tree.WorkingTree if revision is empty.
func (s *Session) commitOrWorkingTree(ctx context.Context, revision string) (string, error) {
	if revision == "" {
		return tree.WorkingTree, nil
	}
	return s.Repo.Base(ctx, revision)
}
