package compare

import (
	"cmp"
	"context"
	"fmt"
	"path/filepath"
	"slices"
	"time"

	"github.com/boardbench/boardbench/internal/gate/judge"
	"github.com/boardbench/boardbench/internal/gate/roster"
	"github.com/boardbench/boardbench/internal/gate/sample"
	"github.com/boardbench/boardbench/internal/gate/verdict"
	"github.com/boardbench/boardbench/internal/gate/why"
	"github.com/boardbench/boardbench/internal/sys/lazy"
)

// leavesTimeToExplain ends the sampling a little early once there is something
// to explain, provided that every row has had its chance to fail.
func (m *Match) leavesTimeToExplain() bool {
	s := m.session
	if time.Until(s.Deadline) > min(s.Budget/8, 15*time.Second) || !m.HasLeastSamples() {
		return false
	}
	m.Judge()
	return m.Regression
}

// HasLeastSamples reports whether every row to be sampled could be found slower.
func (m *Match) HasLeastSamples() bool {
	return !slices.ContainsFunc(m.sampled, func(r *sample.Row) bool {
		return r.Result.Samples == nil || len(r.Result.Samples.Old) < judge.MinOrders(m.Family)
	})
}

var unfitForAFileName = lazy.Regexp(`[^\w=.-]+`)

// Explain gives each row that got worse its Why, the worst first, and keeps their profiles in dir.
func (m *Match) Explain(ctx context.Context, deadline time.Time, dir string) {
	rows := slices.DeleteFunc(slices.Clone(m.sampled), func(r *sample.Row) bool { return !r.Result.Worsened() })
	slices.SortStableFunc(rows, func(a, b *sample.Row) int { return cmp.Compare(*b.Result.Change, *a.Result.Change) })
	ctx, cancel := context.WithDeadline(ctx, deadline)
	defer cancel()
	explainer := &why.Explainer{Settings: m.session.settings(), UsersDir: m.session.Repo.Root}
	for i, r := range rows {
		if ctx.Err() != nil {
			r.Result.Why = &verdict.Why{Notes: []string{why.NoTime}}
			continue
		}
		m.session.Report("explaining " + r.Result.Name)
		var edited map[string]bool
		for _, p := range m.packages {
			if p.Sides[roster.New] == r.Sides[roster.New].Package && p.Change != nil {
				edited = p.Change.Edited
			}
		}
		// The first few matter most, and are worth a third of the time each.
		allowed := time.Until(deadline) / time.Duration(min(len(rows)-i, 3))
		stem := fmt.Sprintf("%d-%.100s", i+1, unfitForAFileName().ReplaceAllString(r.Result.Name, "_"))
		ofRow, cancel := context.WithTimeout(ctx, 2*allowed)
		r.Result.Why = explainer.Explain(ofRow, r, edited, allowed, filepath.Join(dir, stem))
		cancel()
	}
}
