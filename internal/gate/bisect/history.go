package bisect

import (
	"context"
	"time"

	"github.com/boardbench/boardbench/internal/gate/compare"
)

// A history builds and explains commits.
type history interface {
	// Match plans the rows of two commits. Only the last of the search must have every package asked for.
	Match(ctx context.Context, from, to string, isLast bool) (*compare.Match, error)
	Explain(ctx context.Context, m *compare.Match, measured compare.Measured, deadline time.Time, dir string)
}

// A repository is the user's history. It copies and builds each commit once.
type repository struct {
	session  *compare.Session
	versions map[string]*compare.Version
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
	if r.versions[commit] != nil {
		return r.versions[commit], nil
	}
	r.session.Report("building " + commit[:12])
	v, err := r.session.Copy(ctx, commit, "commit "+commit[:12], nil)
	if err == nil {
		err = r.session.Find(ctx, v, lenient)
	}
	if err == nil {
		r.versions[commit] = v
	}
	return v, err
}

func (*repository) Explain(ctx context.Context, m *compare.Match, measured compare.Measured, deadline time.Time, dir string) {
	m.Explain(ctx, measured, deadline, dir)
}
