package compare

import (
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"time"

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
	all          []verdict.ID // the rows of every shard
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
		Threshold: s.Threshold, Overrides: s.Overrides, Gates: s.Gates, Quick: s.Quick, Units: map[string]benchfile.Unit{},
	}}
	m.Planner = &plan.Planner{
		Runner: &runner.Local{Bench: s.bench, Flags: s.Flags, Timeout: s.Timeout, UsersDir: s.Repo.Root, Copies: [2]*tree.Copy{old.Copy, current.Copy}},
		CPUs:   s.cpus, Length: runner.Length{N: s.Iterations, Time: s.Benchtime}, Gates: s.Gates, NoClock: s.noClock, Progress: s.Report,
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
	if !s.Quick {
		m.Planner.TrapsUntil = time.Now().Add(time.Until(s.Deadline) / 2)
	}
	rows, units, err := m.Planner.Rows(ctx, m.toPlan())
	if err != nil {
		return nil, err
	}
	if !slices.ContainsFunc(rows, func(r plan.Row) bool {
		return r.Sides[side.New].Package != nil || r.Status == plan.Failed || r.Status == plan.NotCompared
	}) {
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
	m.markUnusedToolchains(rows)
	m.setPlans(rows)
	return m, checkGates(s.Gates, rows)
}

// checkGates refuses a unit that no row has, before any time goes into sampling.
func checkGates(units []string, rows []plan.Row) error {
	for _, unit := range units {
		mayReport := func(r plan.Row) bool {
			_, old := r.Sides[side.Old].First.Values[unit]
			_, current := r.Sides[side.New].First.Values[unit]
			return old || current
		}
		if !slices.ContainsFunc(rows, mayReport) {
			var failure error
			if i := slices.IndexFunc(rows, func(r plan.Row) bool { return r.Failure != nil }); i >= 0 {
				failure = errors.New(rows[i].Failure.String())
			}
			return errors.Join(fmt.Errorf("no row reports the gated unit %s", unit), failure)
		}
	}
	return nil
}

func (m *Match) setPlans(rows []plan.Row) {
	m.Plans = rows
	for _, r := range rows {
		m.all = append(m.all, r.ID)
		if r.Status == plan.Touched {
			m.Header.Family++
		}
	}
	if s := m.session.Shard; s != nil {
		m.Header.Shard, m.Header.Roster = new(*s), slices.SortedFunc(slices.Values(m.all), verdict.ID.Compare)
		m.Plans, m.Header.Shard.View = takeShard(rows, *s)
	}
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
		pair := &m.packages[i]
		if !slices.ContainsFunc(pair.sides[:], func(p *build.Package) bool { return p == nil || !p.Compiled }) {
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
		switch {
		case !slices.Equal(m.old.env, m.current.env):
			p.TouchedBy = "the environment"
		case pair.change == nil || s.All:
		case pair.change.Everywhere != nil:
			p.TouchedBy = "what all rows depend on: " + pair.change.Everywhere.Error()
		default:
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
