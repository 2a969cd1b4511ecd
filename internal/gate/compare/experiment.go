package compare

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/boardbench/boardbench/internal/benchfile"
	"github.com/boardbench/boardbench/internal/gate/build"
	"github.com/boardbench/boardbench/internal/gate/measure"
	"github.com/boardbench/boardbench/internal/gate/plan"
	"github.com/boardbench/boardbench/internal/gate/runner"
	"github.com/boardbench/boardbench/internal/gate/side"
	"github.com/boardbench/boardbench/internal/gate/tree"
	"github.com/boardbench/boardbench/internal/gate/verdict"
	"github.com/boardbench/boardbench/internal/sys/seq"
)

// An Experiment is two built versions and a plan for each of their benchmarks, ready to be measured.
type Experiment struct {
	Header  verdict.Comparison // every field of the result except the rows
	Plans   []plan.Row         // the rows of this shard
	Planner *plan.Planner

	session      *Session
	old, current *Version // the same version with Options.Pair
	packages     []packagePair
	allRows      []verdict.ID                              // the rows of every shard
	changedFiles []string                                  // the paths that differ between the copies
	declarations map[*build.Package]map[string]declaration // caches the results of declarationsIn
}

// Measured is a judged comparison together with the plans that its rows were sampled by.
type Measured struct {
	*verdict.Comparison
	Plans []plan.Row // Plans[i] belongs to Rows[i]
}

// Plan builds two versions and plans their rows. Their packages must have been listed already.
func (s *Session) Plan(ctx context.Context, old, current *Version) (*Experiment, error) {
	e := s.newExperiment(ctx, old, current)
	if err := e.pairPackages(ctx); err != nil {
		return nil, err
	}
	if !slices.ContainsFunc(current.Packages, s.hasSelectedFuncs) {
		return nil, s.nothingMatchedError(current)
	}
	if err := s.compile(ctx, current, old); err != nil {
		return nil, err
	}
	e.findChanges(ctx)

	if !s.Quick {
		share := time.Until(s.Deadline) / time.Duration(1+s.Later)
		e.Planner.TrapsUntil = time.Now().Add(share / 2)
	}
	rows, unitLines, err := e.Planner.Rows(ctx, e.packagesToPlan())
	if err != nil {
		return nil, err
	}
	if !slices.ContainsFunc(rows, mayExistOnNewSide) {
		return nil, s.nothingMatchedError(current)
	}
	if rows, err = e.joinRows(ctx, rows); err != nil {
		return nil, err
	}
	for _, line := range unitLines {
		benchfile.AddUnit(e.Header.Units, line)
	}
	e.markUnusedToolchains(rows)
	if err := e.markUnprepared(ctx, rows); err != nil {
		return nil, err
	}
	e.setPlans(rows)
	if err := e.warnOfLimits(ctx); err != nil {
		return nil, err
	}
	return e, checkGates(s.Gates, rows)
}

// joinRows makes one row of each two that are the sides of a benchmark under different names.
func (e *Experiment) joinRows(ctx context.Context, rows []plan.Row) ([]plan.Row, error) {
	switch p := e.session.Pair; {
	case p != nil:
		e.Header.Old = p.Key + "=" + p.Old
		e.Header.New = fmt.Sprintf("%s=%s, both in %s", p.Key, p.New, e.Header.New)
		return p.combine(rows)
	case e.session.followsRenames:
		return e.followRenames(ctx, rows)
	}
	return rows, nil
}

// KeepRows leaves out the rows for which keep returns false, so that they take no time and no share of the error rate.
func (e *Experiment) KeepRows(keep func(plan.Row) bool) {
	e.Plans = seq.Filter(e.Plans, keep)
	e.Header.Family = len(seq.Filter(e.Plans, plan.Is(plan.Touched)))
}

// Measure samples and judges the planned rows.
func (e *Experiment) Measure(ctx context.Context, budget measure.Budget) (Measured, error) {
	c, plans, err := measure.Run(ctx, e.Planner, budget, e.Header, e.Plans)
	return Measured{Comparison: c, Plans: plans}, err
}

// MeasureFor is Measure for one of several comparisons, which has the allowed time from now. enough may be nil.
func (e *Experiment) MeasureFor(
	ctx context.Context, allowed time.Duration, enough func(*verdict.Comparison) bool,
) (Measured, error) {
	now := time.Now()
	return e.Measure(ctx, measure.Budget{Began: now, Deadline: now.Add(allowed), Enough: enough})
}

func (s *Session) newExperiment(ctx context.Context, old, current *Version) *Experiment {
	header := verdict.Comparison{
		Method:    verdict.Paired,
		Old:       s.describe(ctx, old),
		New:       s.describe(ctx, current),
		Threshold: s.Threshold,
		Floor:     s.Floor,
		Overrides: s.Overrides,
		Gates:     s.Gates,
		Quick:     s.Quick,
		Units:     map[string]benchfile.Unit{},
	}
	planner := &plan.Planner{
		Runner: &runner.Local{
			Bench:   s.bench,
			Flags:   s.Flags,
			Timeout: s.Timeout,
			UserDir: s.Repo.Root,
			Copies:  [2]*tree.Copy{old.Copy, current.Copy},
		},
		CPUs:     s.cpus.OnePerCore(),
		Length:   runner.Length{N: s.Iterations, Time: s.Benchtime},
		Progress: s.Report,
	}
	return &Experiment{
		Header:       header,
		Planner:      planner,
		session:      s,
		old:          old,
		current:      current,
		declarations: map[*build.Package]map[string]declaration{},
		changedFiles: old.contents.Differences(current.contents),
	}
}

// packagesToPlan returns the planner's input: one entry for each package and GOMAXPROCS value.
func (e *Experiment) packagesToPlan() []plan.Package {
	s := e.session
	hasSkipFlag := slices.ContainsFunc(s.Flags, func(flag string) bool { return strings.Contains(flag, "-test.skip") })
	var packages []plan.Package
	for _, pair := range e.packages {
		p := plan.Package{
			Sides: pair.sides,
			Funcs: [2][]build.Func{s.selectedFuncs(pair.sides[side.Old]), s.selectedFuncs(pair.sides[side.New])},
			Whole: func(f build.Func) bool { return s.bench.Matches(f.Name) && !hasSkipFlag },
		}
		switch {
		case e.environmentsDiffer():
			p.TouchedBy = "the environment"
		case pair.change == nil || s.All:
			// Every row is touched, with no cause to name.
		case pair.change.AllTouched != nil:
			p.TouchedBy = "what all rows depend on: " + pair.change.AllTouched.Error()
		default:
			p.Change = pair.change
		}
		packages = append(packages, expandProcs(p, s.Procs)...)
	}
	return packages
}

// expandProcs returns a copy of p for each GOMAXPROCS value, or p itself if there are none.
func expandProcs(p plan.Package, values []int) []plan.Package {
	if len(values) == 0 {
		return []plan.Package{p}
	}
	packages := make([]plan.Package, len(values))
	for i, procs := range values {
		packages[i] = p
		packages[i].Procs = procs
		if len(values) > 1 && procs > 1 {
			packages[i].Suffix = fmt.Sprint("-", procs)
		}
	}
	return packages
}

func (e *Experiment) environmentsDiffer() bool { return !slices.Equal(e.old.env, e.current.env) }

// mayExistOnNewSide reports whether the new side has r, or r's status leaves that open.
func mayExistOnNewSide(r plan.Row) bool {
	return r.Sides[side.New].Package != nil || r.Status == plan.Failed || r.Status == plan.NotCompared
}

// setPlans records all rows in the header, and keeps the plans of this shard.
func (e *Experiment) setPlans(rows []plan.Row) {
	e.Plans = rows
	e.allRows = seq.Map(rows, func(r plan.Row) verdict.ID { return r.ID })
	e.Header.Family = len(seq.Filter(rows, plan.Is(plan.Touched)))
	if e.session.Shard == nil {
		return
	}
	shard := *e.session.Shard
	e.Plans, shard.Digest = rowsOfShard(rows, shard)
	e.Header.Shard = &shard
	e.Header.AllRows = slices.SortedFunc(slices.Values(e.allRows), verdict.ID.Compare)
}

// checkGates rejects a gated unit that no row reports, before any time is spent on sampling.
func checkGates(units []string, rows []plan.Row) error {
	for _, unit := range units {
		reportsUnit := func(r plan.Row) bool {
			_, inOld := r.Sides[side.Old].First.Values[unit]
			_, inNew := r.Sides[side.New].First.Values[unit]
			return inOld || inNew
		}
		if slices.ContainsFunc(rows, reportsUnit) {
			continue
		}
		// A row that failed may be the one that would have reported it.
		if failed, ok := seq.Find(rows, plan.Is(plan.Failed)); ok {
			return fmt.Errorf("no row reports the gated unit %s\n%s", unit, failed.Failure)
		}
		return fmt.Errorf("no row reports the gated unit %s", unit)
	}
	return nil
}
