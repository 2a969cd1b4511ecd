// Package bisect finds the commits at which benchmarks changed, by comparing
// ever shorter spans of history in copies of its own.
package bisect

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"math"
	"slices"
	"time"

	"github.com/boardbench/boardbench/internal/gate/compare"
	"github.com/boardbench/boardbench/internal/gate/git"
	"github.com/boardbench/boardbench/internal/gate/judge"
	"github.com/boardbench/boardbench/internal/gate/verdict"
)

// A search is one bisection under way.
type search struct {
	*compare.Session
	history history
	commits []git.Commit // the good one first
	skipped map[int]bool
	result  *Result
	quick   bool // short samples agreed with go test between the ends, and so are not checked again

	moved, still []span // yet to be looked into
	unfinished   []span // suspects that there was no time to confirm
}

// A span is the commits after from up to to, and the rows to follow there, each with its change.
type span struct {
	from, to int
	rows     map[verdict.ID]float64
}

// largest returns the row that moved most in sp, and its change.
func (sp span) largest() (id verdict.ID, change float64) {
	for _, other := range slices.SortedFunc(maps.Keys(sp.rows), verdict.ID.Compare) {
		if math.Abs(math.Log1p(sp.rows[other])) > math.Abs(math.Log1p(change)) {
			id, change = other, sp.rows[other]
		}
	}
	return id, change
}

func largestFirst(a, b span) int {
	_, x := a.largest()
	_, y := b.largest()
	return cmp.Compare(math.Abs(math.Log1p(y)), math.Abs(math.Log1p(x)))
}

// Run searches the commits after o.Old up to o.New, which is HEAD if empty.
func Run(ctx context.Context, o compare.Options) (result *Result, err error) {
	err = compare.Within(ctx, o, func(ctx context.Context, session *compare.Session) error {
		s := &search{Session: session, history: &repository{session: session}, skipped: map[int]bool{}}
		if err := s.listCommits(ctx); err != nil {
			return err
		}
		if err := s.run(ctx); err != nil {
			return err
		}
		s.conclude()
		result = s.result
		return nil
	})
	return result, err
}

func (s *search) listCommits(ctx context.Context) error {
	good, err := s.Repo.Base(ctx, s.Old)
	if err != nil {
		return err
	}
	bad, err := s.Repo.Base(ctx, cmp.Or(s.New, "HEAD"))
	if err != nil {
		return err
	}
	if shared, _ := s.Repo.MergeBase(ctx, good, bad); shared != good || good == bad {
		return fmt.Errorf("%s does not come before %s, so there are no commits between them", s.Old, cmp.Or(s.New, "HEAD"))
	}
	later, err := s.Repo.FirstParents(ctx, good, bad)
	s.commits = append([]git.Commit{{Hash: good}}, later...)
	s.result = &Result{Version: version, Good: good, Bad: bad, Commits: len(later), Threshold: s.Threshold, Steps: []Step{}}
	return err
}

func (s *search) run(ctx context.Context) error {
	began := time.Now()
	if err := s.compareEnds(ctx); err != nil {
		return err
	}
	// Changes may cancel out within a span. Looking into every one would take as
	// long as comparing each commit, so that gets a part of the time.
	var spentOnStill time.Duration
	for s.hasTime() {
		var err error
		switch {
		case len(s.moved) > 0:
			slices.SortStableFunc(s.moved, largestFirst)
			next := s.moved[0]
			s.moved = s.moved[1:]
			err = s.follow(ctx, next)
		case len(s.still) > 0 && spentOnStill < max((time.Since(began)-spentOnStill)/3, s.Budget/10):
			slices.SortStableFunc(s.still, func(a, b span) int { return cmp.Compare(b.to-b.from, a.to-a.from) })
			next, started := s.still[0], time.Now()
			s.still = s.still[1:]
			err = s.split(ctx, next)
			spentOnStill += time.Since(started)
		default:
			return nil
		}
		if err != nil {
			return err
		}
	}
	return nil
}

func (s *search) left() time.Duration { return time.Until(s.Deadline) }

// hasTime leaves room for a build, which cannot be cut short.
func (s *search) hasTime() bool { return s.left() > s.Budget/15 }

// compareEnds finds the rows, and how far each moved in all.
func (s *search) compareEnds(ctx context.Context) error {
	last := len(s.commits) - 1
	m, err := s.match(ctx, 0, last)
	if err != nil {
		return err
	}
	ends, err := s.measure(ctx, m, s.left()/4, func(c *verdict.Comparison) bool { return clearEnough(c, nil) })
	if err != nil {
		return err
	}
	s.quick = !ends.Any(func(r verdict.Row) bool { return r.Replanned })
	whole := span{0, last, map[verdict.ID]float64{}}
	for _, row := range ends.Rows {
		if row.Starved {
			return fmt.Errorf("the budget of %v is too small to compare the two ends on %s: raise --budget, or narrow --bench", s.Budget, row.Name)
		}
		if row.Compared() {
			whole.rows[row.ID] = 0
		}
		s.result.Rows = append(s.result.Rows, Row{Row: withoutSamples(row)})
	}
	if err := judge.Failures(ends.Rows); err != nil && len(whole.rows) == 0 {
		return err
	}
	if len(whole.rows) == 0 {
		return fmt.Errorf("nothing matched: no benchmark for --bench %q can be compared between %s and %s", s.Bench, s.short(0), s.short(last))
	}
	s.result.Warnings = ends.Warnings
	s.classify(whole, ends.Rows)
	// What is untouched from end to end may still have been changed and changed back.
	if len(s.moved)+len(s.still) == 0 && last > 1 {
		s.still = append(s.still, whole)
	}
	return nil
}

// follow narrows a span in which rows moved, or confirms it once it is one commit.
func (s *search) follow(ctx context.Context, sp span) error {
	if _, ok := s.middle(sp); ok {
		return s.split(ctx, sp)
	}
	return s.confirm(ctx, sp)
}

// middle returns the commit nearest the middle of sp that is not known to be broken.
func (s *search) middle(sp span) (at int, ok bool) {
	distance := func(i int) float64 { return math.Abs(float64(2*i - sp.from - sp.to)) }
	for i := sp.from + 1; i < sp.to; i++ {
		if !s.skipped[i] && (!ok || distance(i) < distance(at)) {
			at, ok = i, true
		}
	}
	return at, ok
}

func (s *search) short(i int) string { return s.commits[i].Hash[:12] }

func withoutSamples(row verdict.Row) verdict.Row {
	row.Samples = nil
	return row
}
