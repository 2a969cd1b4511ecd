// Package compare leads a comparison through its steps: copy both sides (tree),
// compile them (build), see what differs (reach), plan each row (plan), sample
// and check the rows (measure), and say where a regression went (why).
// docs/verdicts.md explains the design.
package compare

import (
	"cmp"
	"context"
	"fmt"
	"strings"
	"time"

	"golang.org/x/sync/errgroup"

	"github.com/boardbench/boardbench/internal/gate/judge"
	"github.com/boardbench/boardbench/internal/gate/measure"
	"github.com/boardbench/boardbench/internal/gate/side"
	"github.com/boardbench/boardbench/internal/gate/tree"
	"github.com/boardbench/boardbench/internal/gate/verdict"
)

// Run compares the two sides that o names.
func Run(ctx context.Context, o Options) (result *verdict.Comparison, err error) {
	err = Within(ctx, o, func(ctx context.Context, s *Session) error {
		m, err := s.prepare(ctx)
		if err != nil {
			return err
		}
		const longestExplanation = 15 * time.Second
		measured, err := m.Measure(ctx, measure.Budget{Began: s.Began, Deadline: s.Deadline, ToExplain: min(s.Budget/8, longestExplanation)})
		if err != nil {
			return err
		}
		if err := m.accept(ctx, measured.Comparison); err != nil {
			return err
		}
		measured.setBackupsAside()
		// Minutes of sampling should not be lost to a folder that cannot be written.
		if err := measured.save(s.Out, len(s.Procs) <= 1); err != nil {
			measured.Warn(fmt.Sprintf("The raw samples are not saved: %v.", err))
		}
		m.Explain(ctx, measured, s.Deadline, s.Out)
		result = judge.Comparison(*measured.Comparison)
		return nil
	})
	return result, err
}

func (s *Session) prepare(ctx context.Context) (*Match, error) {
	s.Report("copying both sides")
	old, current, err := s.copyBoth(ctx)
	if err != nil {
		return nil, err
	}
	s.Report("building both sides")
	var other errgroup.Group
	if old != current && !s.NewBenchmarks {
		other.Go(func() error { return s.Find(ctx, old, true) })
	}
	// If both fail, the new side's error is the one to mend.
	if err := cmp.Or(s.Find(ctx, current, false), other.Wait()); err != nil {
		return nil, err
	}
	if s.NewBenchmarks {
		if err := s.copyBenchmarks(ctx, old, current); err != nil {
			return nil, err
		}
	}
	m, err := s.Match(ctx, old, current)
	if err != nil {
		return nil, err
	}
	return m, m.warnOfLimits(ctx)
}

func (s *Session) copyBoth(ctx context.Context) (old, current *Version, err error) {
	oldCommit, newCommit, err := s.commits(ctx)
	if err != nil {
		return nil, nil, err
	}
	name := "the working tree"
	if newCommit != tree.WorkingTree {
		name = "the new revision"
	}
	var other errgroup.Group
	if s.Pair == nil {
		other.Go(func() (err error) {
			old, err = s.Copy(ctx, oldCommit, "the base", side.Old, s.OldEnv)
			return err
		})
	}
	current, err = s.Copy(ctx, newCommit, name, side.New, s.NewEnv)
	err = cmp.Or(err, other.Wait())
	return cmp.Or(old, current), current, err
}

func (s *Session) commits(ctx context.Context) (old, current string, err error) {
	revision := s.New
	if s.Pair != nil {
		revision = s.Old
	}
	if revision != "" {
		if current, err = s.Repo.Base(ctx, revision); err != nil {
			return "", "", err
		}
	}
	if s.Pair != nil {
		return current, current, nil
	}
	old, err = s.Repo.Base(ctx, s.Old)
	if err != nil && s.Old == "" && len(s.OldEnv)+len(s.NewEnv) > 0 {
		return tree.WorkingTree, tree.WorkingTree, nil // two environments need no history
	}
	// Naming HEAD, or asking for more than the change, says that this is meant.
	meant := s.Old == "HEAD" || s.New != "" || s.All || len(s.OldEnv)+len(s.NewEnv) > 0
	if err == nil && !meant && s.Repo.IsShallowHead(ctx, old) {
		return "", "", s.Repo.ErrBaseIsHead(ctx, s.Old)
	}
	if err == nil && s.FromMergeBase {
		if old, err = s.Repo.MergeBase(ctx, old, current); err != nil {
			err = fmt.Errorf("no base to compare with: %s and %s have no commit in common", s.Old, s.New)
		}
	}
	return old, current, err
}

// describe names v for the reader of a verdict.
func (s *Session) describe(ctx context.Context, v *Version) string {
	name := "the working tree"
	if v.Commit != tree.WorkingTree {
		name = v.Commit[:12]
	} else if head, err := s.Repo.Commit(ctx, "HEAD"); err == nil {
		name += " at " + head[:12]
	}
	if len(v.env) > 0 {
		name += " with " + strings.Join(v.env, " ")
	}
	return name
}
