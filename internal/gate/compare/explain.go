package compare

import (
	"cmp"
	"context"
	"fmt"
	"path/filepath"
	"slices"
	"time"

	"github.com/boardbench/boardbench/internal/gate/side"
	"github.com/boardbench/boardbench/internal/gate/verdict"
	"github.com/boardbench/boardbench/internal/gate/why"
	"github.com/boardbench/boardbench/internal/sys/lazy"
)

var unfitForAFileName = lazy.Regexp(`[^\w=.-]+`)

// Explain gives each row that got worse its Why, the worst first, and keeps their profiles in dir.
func (m *Match) Explain(ctx context.Context, measured Measured, deadline time.Time, dir string) {
	var worse []int
	for i, row := range measured.Rows {
		if row.Worsened() {
			worse = append(worse, i)
		}
	}
	slices.SortStableFunc(worse, func(a, b int) int { return cmp.Compare(*measured.Rows[b].Change, *measured.Rows[a].Change) })
	ctx, cancel := context.WithDeadline(ctx, deadline)
	defer cancel()
	explainer := &why.Explainer{Runner: m.Planner.Runner, UsersDir: m.session.Repo.Root}
	for rank, i := range worse {
		row, p := &measured.Rows[i], measured.Plans[i]
		if ctx.Err() != nil {
			row.Why = &verdict.Why{Notes: []string{why.NoTime}}
			continue
		}
		m.session.Report("explaining " + row.Name)
		var edited map[string]bool
		for _, pair := range m.packages {
			if pair.sides[side.New] == p.Sides[side.New].Package && pair.change != nil {
				edited = pair.change.Edited
			}
		}
		// The first few matter most, and are worth a third of the time each.
		allowed := time.Until(deadline) / time.Duration(min(len(worse)-rank, 3))
		stem := fmt.Sprintf("%d-%.100s", rank+1, unfitForAFileName().ReplaceAllString(row.Name, "_"))
		ofRow, cancel := context.WithTimeout(ctx, 2*allowed)
		row.Why = explainer.Explain(ofRow, p, *row, edited, allowed, filepath.Join(dir, stem))
		cancel()
	}
}
