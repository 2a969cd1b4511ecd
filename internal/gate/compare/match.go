package compare

import (
	"context"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"github.com/boardbench/boardbench/internal/benchfile"
	"github.com/boardbench/boardbench/internal/gate/build"
	"github.com/boardbench/boardbench/internal/gate/measure"
	"github.com/boardbench/boardbench/internal/gate/plan"
	"github.com/boardbench/boardbench/internal/gate/reach"
	"github.com/boardbench/boardbench/internal/gate/runner"
	"github.com/boardbench/boardbench/internal/gate/side"
	"github.com/boardbench/boardbench/internal/gate/tree"
	"github.com/boardbench/boardbench/internal/gate/verdict"
)

// A Match is two versions, built, with a plan for each of their benchmarks.
type Match struct {
	Header  verdict.Comparison // all but the rows
	Plans   []plan.Row         // of this shard
	Planner *plan.Planner

	session      *Session
	old, current *Version
	packages     []packagePair
}

// A packagePair is a package on both sides. Either may be nil.
type packagePair struct {
	sides  [2]*build.Package
	change *reach.Change // nil if nothing is known of it
}

// Match builds two versions whose packages have been found, and plans their rows.
func (s *Session) Match(ctx context.Context, old, current *Version) (*Match, error) {
	m := &Match{session: s, old: old, current: current, Header: verdict.Comparison{
		Method: verdict.Paired, Old: s.describe(ctx, old), New: s.describe(ctx, current),
		Threshold: s.Threshold, Gates: s.Gates, Shard: s.Shard, Quick: s.Quick, Units: map[string]benchfile.Unit{},
	}}
	m.Planner = &plan.Planner{
		Runner: &runner.Local{Bench: s.bench, Flags: s.Flags, Timeout: s.Timeout, UsersDir: s.Repo.Root, Copies: [2]*tree.Copy{old.Copy, current.Copy}},
		CPUs:   s.cpus, Length: runner.Length{N: s.Iterations, Time: s.Benchtime}, Gates: s.Gates, NoPin: runner.CanPin(), Progress: s.Report,
	}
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
	rows, units, err := m.Planner.Rows(ctx, m.toPlan())
	if err != nil {
		return nil, err
	}
	if !slices.ContainsFunc(rows, func(r plan.Row) bool { return r.Sides[side.New].Package != nil }) {
		return nil, s.nothingMatched(current)
	}
	if p := s.Pair; p != nil {
		m.Header.Old, m.Header.New = p.Key+"="+p.Old, fmt.Sprintf("%s=%s, both in %s", p.Key, p.New, m.Header.New)
		if rows, err = p.match(rows); err != nil {
			return nil, err
		}
	}
	for _, line := range units {
		benchfile.AddUnit(m.Header.Units, line)
	}
	m.takeShard(rows)
	return m, nil
}

// pairPackages matches by import path or else by folder, as a module may be moved or renamed.
func (m *Match) pairPackages(ctx context.Context) error {
	unpaired := func(same func(*build.Package) bool) *build.Package {
		for _, p := range m.old.Packages {
			if same(p) && !slices.ContainsFunc(m.packages, func(pair packagePair) bool { return pair.sides[side.Old] == p }) {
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
		m.packages = append(m.packages, packagePair{sides: [2]*build.Package{old, p}})
	}
	for i := range m.packages {
		sides := &m.packages[i].sides
		if folder := sides[side.New].Folder(); sides[side.Old] == nil && m.old != m.current && filepath.IsLocal(folder) {
			if err := m.old.Find(ctx, filepath.Join(m.old.Root, folder), true); err != nil {
				return err
			}
			sides[side.Old] = unpaired(func(o *build.Package) bool { return o.Folder() == folder })
		}
	}
	for m.old != m.current {
		removed := unpaired(func(*build.Package) bool { return true })
		if removed == nil {
			break
		}
		m.packages = append(m.packages, packagePair{sides: [2]*build.Package{removed, nil}})
	}
	for _, pair := range m.packages {
		if err := build.RenameDuplicates(slices.DeleteFunc(slices.Clone(pair.sides[:]), func(p *build.Package) bool { return p == nil || p.Compiled })...); err != nil {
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
	_ = m.session.cpus.Each(ctx, len(m.packages), func(i, _ int) error {
		if pair := &m.packages[i]; m.session.selects(pair.sides[side.Old]) && m.session.selects(pair.sides[side.New]) {
			pair.change = reach.Between(ctx, pair.sides[side.Old], pair.sides[side.New], files)
		}
		return nil
	})
}

func (m *Match) toPlan() (packages []plan.Package) {
	s := m.session
	skips := slices.ContainsFunc(s.Flags, func(flag string) bool { return strings.Contains(flag, "-test.skip") })
	for _, pair := range m.packages {
		p := plan.Package{Sides: pair.sides, Funcs: [2][]build.Func{s.selected(pair.sides[side.Old]), s.selected(pair.sides[side.New])}}
		p.Whole = func(f build.Func) bool { return s.bench.Matches(f.Name) && !skips }
		if !s.All && pair.change != nil && pair.change.Everywhere == nil {
			p.Change = pair.change
		}
		if len(s.Procs) == 0 {
			packages = append(packages, p)
		}
		for _, procs := range s.Procs {
			p.Procs, p.Suffix = procs, ""
			if len(s.Procs) > 1 && procs > 1 {
				p.Suffix = fmt.Sprint("-", procs)
			}
			packages = append(packages, p)
		}
	}
	return packages
}

// takeShard deals the rows out in the order of their names, which every shard
// agrees on, and the rows to be sampled apart from the others.
func (m *Match) takeShard(rows []plan.Row) {
	shard := m.Header.Shard
	mine := map[verdict.ID]bool{}
	dealt := map[bool]int{}
	for _, r := range slices.SortedFunc(slices.Values(rows), func(a, b plan.Row) int { return a.Compare(b.ID) }) {
		sampled := r.Status == plan.Touched
		mine[r.ID] = shard == nil || dealt[sampled]%shard.Count == shard.Index-1
		dealt[sampled]++
		if shard != nil {
			m.Header.Roster = append(m.Header.Roster, r.ID)
		}
	}
	m.Header.Family = dealt[true]
	m.Plans = slices.DeleteFunc(rows, func(r plan.Row) bool { return !mine[r.ID] })
}

// Measured is a judged comparison, and for each of its rows the plan that it was sampled by.
type Measured struct {
	*verdict.Comparison
	Plans []plan.Row
}

// Measure samples m's plans.
func (m *Match) Measure(ctx context.Context, budget measure.Budget) (Measured, error) {
	c, plans, err := measure.Run(ctx, m.Planner, budget, m.Header, m.Plans)
	return Measured{c, plans}, err
}
