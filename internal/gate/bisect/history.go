package bisect

import (
	"context"
	"errors"
	"slices"
	"time"

	"github.com/boardbench/boardbench/internal/gate/compare"
	"github.com/boardbench/boardbench/internal/gate/tree"
)

// A history builds and explains commits.
type history interface {
	// Match plans the rows of two commits. Only the last of the search must have every package asked for.
	Match(ctx context.Context, from, to string, isLast bool) (*compare.Match, error)
	// KeepOnly frees the copies of all other commits.
	KeepOnly(commits []string) error
	Explain(ctx context.Context, m *compare.Match, measured compare.Measured, deadline time.Time, dir string)
}

// A repository is the user's history.
type repository struct {
	session *compare.Session
	// A copy takes the first free place, where go's cache knows the packages that have not changed.
	copies [tree.MaxCopies]*compare.Version
}

func (r *repository) Match(ctx context.Context, from, to string, isLast bool) (*compare.Match, error) {
	old, err := r.version(ctx, from, true)
	if err != nil {
		return nil, err
	}
	current, err := r.version(ctx, to, !isLast)
	if err != nil {
		return nil, err
	}
	return r.session.Match(ctx, old, current)
}

func (r *repository) version(ctx context.Context, commit string, lenient bool) (*compare.Version, error) {
	if i := slices.IndexFunc(r.copies[:], func(v *compare.Version) bool { return v != nil && v.Commit == commit }); i >= 0 {
		return r.copies[i], nil
	}
	r.session.Report("building " + commit[:12])
	slot := slices.Index(r.copies[:], nil)
	v, err := r.session.Copy(ctx, commit, "commit "+commit[:12], slot, nil)
	if err != nil {
		return nil, err
	}
	if err := r.session.Find(ctx, v, lenient); err != nil {
		return nil, errors.Join(err, v.Remove())
	}
	r.copies[slot] = v
	return v, nil
}

func (r *repository) KeepOnly(commits []string) (err error) {
	for i, v := range r.copies {
		if v != nil && !slices.Contains(commits, v.Commit) {
			r.copies[i], err = nil, errors.Join(err, v.Remove())
		}
	}
	return err
}

func (*repository) Explain(ctx context.Context, m *compare.Match, measured compare.Measured, deadline time.Time, dir string) {
	m.Explain(ctx, measured, deadline, dir)
}
