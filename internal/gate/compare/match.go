package compare

import (
	"context"
	"fmt"
	"math"
	"path/filepath"
	"slices"
	"time"

	"github.com/boardbench/boardbench/internal/gate/build"
	"github.com/boardbench/boardbench/internal/gate/harness"
	"github.com/boardbench/boardbench/internal/gate/judge"
	"github.com/boardbench/boardbench/internal/gate/reach"
	"github.com/boardbench/boardbench/internal/gate/roster"
	"github.com/boardbench/boardbench/internal/gate/sample"
	"github.com/boardbench/boardbench/internal/gate/verdict"
)

// A Match is two versions, built, with a row for each of their benchmarks.
type Match struct {
	*verdict.Comparison

	session      *Session
	old, current *Version
	packages     []roster.Package
	sampled      []*sample.Row // of this shard
}

// Match builds two versions whose packages have been found, and finds their rows.
func (s *Session) Match(ctx context.Context, old, current *Version) (*Match, error) {
	m := &Match{session: s, old: old, current: current, Comparison: &verdict.Comparison{
		Method: verdict.Paired, Old: s.describe(ctx, old), New: s.describe(ctx, current), Threshold: s.Threshold, Gates: s.Gates, Shard: s.Shard,
	}}
	if err := m.pairPackages(ctx); err != nil {
		return nil, err
	}
	if !slices.ContainsFunc(current.Packages, s.selects) {
		return nil, s.nothingMatched(current)
	}
	if err := s.Compile(ctx, current, old); err != nil {
		return nil, err
	}
	m.findChanges(ctx)

	longRun := (3 * s.Benchtime).String()
	if s.Iterations > 0 {
		longRun = harness.Times(s.Iterations)
	}
	finder := &roster.Finder{Settings: s.settings(), Bench: s.bench, Procs: s.Procs, All: s.All, LongRun: longRun, Lanes: s.lanes, Progress: s.Report}
	rows, err := finder.Rows(ctx, m.packages)
	if err != nil {
		return nil, err
	}
	if !slices.ContainsFunc(rows, func(r *roster.Row) bool { return r.Sides[roster.New].Package != nil }) {
		return nil, s.nothingMatched(current)
	}
	if s.Pair != nil {
		m.Old, m.New = fmt.Sprintf("%s=%s", s.Pair.Key, s.Pair.Old), fmt.Sprintf("%s=%s, both in %s", s.Pair.Key, s.Pair.New, m.New)
		if rows, err = s.Pair.match(rows); err != nil {
			return nil, err
		}
	}
	m.Units = finder.Units
	m.takeShard(rows)
	return m, nil
}

// pairPackages matches by import path or else by folder, as a module may be moved or renamed.
func (m *Match) pairPackages(ctx context.Context) error {
	unpaired := func(same func(*build.Package) bool) *build.Package {
		for _, p := range m.old.Packages {
			if same(p) && !slices.ContainsFunc(m.packages, func(pair roster.Package) bool { return pair.Sides[roster.Old] == p }) {
				return p
			}
		}
		return nil
	}
	for _, p := range m.current.Packages {
		var old *build.Package
		if m.old != m.current {
			old = unpaired(func(o *build.Package) bool { return o.ImportPath == p.ImportPath })
		}
		m.packages = append(m.packages, roster.Package{Sides: [2]*build.Package{old, p}})
	}
	for i := range m.packages {
		sides := &m.packages[i].Sides
		if folder := sides[roster.New].Folder(); sides[roster.Old] == nil && m.old != m.current && filepath.IsLocal(folder) {
			if err := m.old.Find(ctx, filepath.Join(m.old.Root, folder), true); err != nil {
				return err
			}
			sides[roster.Old] = unpaired(func(o *build.Package) bool { return o.Folder() == folder })
		}
	}
	for m.old != m.current {
		removed := unpaired(func(*build.Package) bool { return true })
		if removed == nil {
			break
		}
		m.packages = append(m.packages, roster.Package{Sides: [2]*build.Package{removed, nil}})
	}
	for _, pair := range m.packages {
		if err := build.RenameDuplicates(slices.DeleteFunc(slices.Clone(pair.Sides[:]), func(p *build.Package) bool { return p == nil || p.Compiled })...); err != nil {
			return err
		}
	}
	return nil
}

func (m *Match) findChanges(ctx context.Context) {
	if !slices.Equal(m.old.env, m.current.env) {
		return // the runtime and any code may read it
	}
	files := m.old.contents.Differences(m.current.contents)
	var pairs []*roster.Package
	for i, pair := range m.packages {
		if m.session.selects(pair.Sides[roster.Old]) && m.session.selects(pair.Sides[roster.New]) {
			pairs = append(pairs, &m.packages[i])
		}
	}
	_ = sample.Each(ctx, m.session.lanes, pairs, func(ctx context.Context, _ int, pair *roster.Package) error {
		pair.Change = reach.Between(ctx, pair.Sides[roster.Old], pair.Sides[roster.New], files)
		return nil
	})
}

// takeShard deals the rows out in the order of their names, which every shard
// agrees on, and the rows to be sampled apart from the others.
func (m *Match) takeShard(rows []*roster.Row) {
	mine := map[*roster.Row]bool{}
	dealt := map[bool]int{}
	for _, r := range slices.SortedFunc(slices.Values(rows), func(a, b *roster.Row) int { return a.Compare(b.ID) }) {
		sampled := r.Verdict == ""
		mine[r] = m.Shard == nil || dealt[sampled]%m.Shard.Count == m.Shard.Index-1
		dealt[sampled]++
		m.Roster = append(m.Roster, r.ID)
	}
	m.Family = dealt[true]
	m.Rows = make([]verdict.Row, 0, len(rows)) // never moved, so that rows can be pointed to
	for _, r := range rows {
		if !mine[r] {
			continue
		}
		if m.Rows = append(m.Rows, r.Row); r.Verdict == "" {
			row := &sample.Row{Sides: r.Sides, Result: &m.Rows[len(m.Rows)-1]}
			if r.Crowded {
				row.Alone = sample.Crowded
			}
			m.sampled = append(m.sampled, row)
		}
	}
}

// Sample samples the touched rows until they are settled, the deadline has
// come, or enough, which may be nil, says so. Then it judges them.
func (m *Match) Sample(ctx context.Context, deadline time.Time, enough func() bool) error {
	s := m.session
	sampler := &sample.Sampler{
		Settings: s.settings(), Benchtime: s.Benchtime, Iterations: s.Iterations,
		Lanes: s.lanes, Deadline: deadline, Judge: m.Comparison, Progress: s.Report, Enough: enough,
	}
	before := s.Budget - time.Until(s.Deadline)
	needed, err := sampler.Run(ctx, m.sampled)
	if err != nil {
		return err
	}
	if needed > 0 {
		const margin = 1.5
		m.Needs = math.Ceil(margin * max(before+needed, s.Budget).Seconds())
	}
	m.Judge()
	if err := m.CheckRows(); err != nil {
		return fmt.Errorf("boardbench has lost count: %w", err)
	}
	if m.Shard == nil {
		m.Roster = nil
	}
	return nil
}

// Keep gives up sampling the rows that wanted does not accept.
func (m *Match) Keep(wanted func(verdict.ID) bool) {
	m.sampled = slices.DeleteFunc(m.sampled, func(r *sample.Row) bool {
		if !wanted(r.Result.ID) {
			r.Result.Verdict = verdict.NotCompared
		}
		return !wanted(r.Result.ID)
	})
	m.Family = len(m.sampled)
}

// Judge fills in the verdicts. The rows stay where they are, as the sampler points to them.
func (m *Match) Judge() {
	rows := m.Rows
	*m.Comparison = *judge.Comparison(*m.Comparison)
	m.Rows = append(rows[:0], m.Rows...)
}
