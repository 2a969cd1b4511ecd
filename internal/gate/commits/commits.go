// Package commits lists and builds a range of commits, for the commands that compare more than two.
package commits

import (
	"cmp"
	"context"
	"fmt"
	"strings"

	"github.com/boardbench/boardbench/internal/gate/compare"
	"github.com/boardbench/boardbench/internal/gate/git"
)

// A Commit is one of a range.
type Commit struct {
	Hash    string `json:"commit"`
	Subject string `json:"subject"`
	Index   int    `json:"-"` // in the range
}

// Short returns c's hash, shortened for display.
func (c Commit) Short() string { return git.Abbreviate(c.Hash) }

func (c Commit) String() string { return c.Short() + " " + c.Subject }

// List returns the first-parent commits from s.Old to s.New, or to HEAD if that is "". Both ends are included.
func List(ctx context.Context, s *compare.Session) (all []Commit, err error) {
	first, err := s.Repo.Base(ctx, s.Old)
	if err != nil {
		return nil, err
	}
	lastRevision := cmp.Or(s.New, "HEAD")
	last, err := s.Repo.Base(ctx, lastRevision)
	if err != nil {
		return nil, err
	}
	mergeBase, _ := s.Repo.MergeBase(ctx, first, last)
	if s.FromMergeBase && mergeBase != "" {
		first = mergeBase
	}
	if mergeBase != first || first == last {
		return nil, fmt.Errorf("%s does not come before %s, so there are no commits between them", s.Old, lastRevision)
	}
	found, err := s.Repo.FirstParents(ctx, first, last)
	for i, c := range found {
		all = append(all, Commit{Hash: c.Hash, Subject: strings.TrimSpace(c.Text), Index: i})
	}
	return all, err
}
