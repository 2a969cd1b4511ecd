package commits

import (
	"context"
	"errors"
	"slices"
	"time"

	"github.com/boardbench/boardbench/internal/gate/compare"
	"github.com/boardbench/boardbench/internal/gate/git"
	"github.com/boardbench/boardbench/internal/gate/tree"
)

// A Builder builds commits and explains their regressions. Tests replace it with a fake.
type Builder interface {
	// Plan plans the rows of two commits. If isLast, to must have every requested package.
	Plan(ctx context.Context, from, to string, isLast bool) (*compare.Experiment, error)
	// KeepOnly removes the copies of all other commits.
	KeepOnly(commits []string) error
	// Explain calls e.Explain.
	Explain(ctx context.Context, e *compare.Experiment, measured compare.Measured, deadline time.Time, dir string)
}

// NewBuilder returns the Builder of the session's repository.
func NewBuilder(s *compare.Session) Builder { return &repository{session: s} }

// A repository is a Builder that copies commits from git.
type repository struct {
	session *compare.Session
	// A new copy takes the first free slot. Reusing a slot's path lets the
	// build cache serve the packages that have not changed.
	copies [tree.MaxCopies]*compare.Version
}

func (r *repository) Plan(ctx context.Context, from, to string, isLast bool) (*compare.Experiment, error) {
	old, err := r.version(ctx, from, true)
	if err != nil {
		return nil, err
	}
	current, err := r.version(ctx, to, !isLast)
	if err != nil {
		return nil, err
	}
	return r.session.Plan(ctx, old, current)
}

// version returns the copy of a commit, creating it on first use. If lenient, a missing package is not an error.
func (r *repository) version(ctx context.Context, commit string, lenient bool) (*compare.Version, error) {
	for _, v := range r.copies {
		if v != nil && v.Commit == commit {
			return v, nil
		}
	}
	r.session.Report("building " + git.Abbreviate(commit))
	slot := slices.Index(r.copies[:], nil)
	v, err := r.session.Copy(ctx, commit, "commit "+git.Abbreviate(commit), slot, nil, lenient)
	if err != nil {
		return nil, err
	}
	r.copies[slot] = v
	return v, nil
}

func (r *repository) KeepOnly(commits []string) (err error) {
	for i, v := range r.copies {
		if v != nil && !slices.Contains(commits, v.Commit) {
			err = errors.Join(err, v.Remove())
			r.copies[i] = nil
		}
	}
	return err
}

func (*repository) Explain(
	ctx context.Context, e *compare.Experiment, measured compare.Measured, deadline time.Time, dir string,
) {
	e.Explain(ctx, measured, deadline, dir)
}
