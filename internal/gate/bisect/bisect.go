// Package bisect finds the commits at which benchmarks changed. It compares
// successively shorter spans of history, in temporary copies of the repository.
package bisect

import (
	"cmp"
	"context"
	"fmt"
	"math"
	"time"

	"github.com/boardbench/boardbench/internal/gate/commits"
	"github.com/boardbench/boardbench/internal/gate/compare"
	"github.com/boardbench/boardbench/internal/gate/judge"
	"github.com/boardbench/boardbench/internal/gate/verdict"
)

// A search is the state of one bisection.
type search struct {
	*compare.Session
	builder commits.Builder
	commits []commits.Commit // oldest first, starting with the good commit
	skipped map[int]bool     // the indexes of the commits that cannot be measured
	result  *Result

	// shortSuffices is set if both lengths agreed at the two ends. Later comparisons then do without full length.
	shortSuffices bool

	moved      []span // queue of spans in which a row moved
	unmoved    []span // queue of spans with no net change, in which changes may have cancelled out
	unfinished []span // spans and suspect commits that there was no time to measure
}

// Run searches the commits in the session's Old..New. An empty New means HEAD.
func Run(ctx context.Context, session *compare.Session) (*Result, error) {
	all, err := commits.List(ctx, session)
	if err != nil {
		return nil, err
	}
	s := newSearch(session, commits.NewBuilder(session), all)
	if err := s.run(ctx); err != nil {
		return nil, err
	}
	s.conclude()
	return s.result, nil
}

func newSearch(session *compare.Session, builder commits.Builder, all []commits.Commit) *search {
	result := &Result{
		Version:   schemaVersion,
		Good:      all[0].Hash,
		Bad:       all[len(all)-1].Hash,
		Commits:   len(all) - 1,
		Threshold: session.Threshold,
		Steps:     []Step{},
	}
	return &search{Session: session, builder: builder, commits: all, skipped: map[int]bool{}, result: result}
}

// run compares the two ends, and then works through the queues until they are empty or the time is up.
func (s *search) run(ctx context.Context) error {
	began := time.Now()
	if err := s.compareEnds(ctx); err != nil {
		return err
	}
	// Changes may cancel out within a span. Splitting every unmoved span would take
	// as long as comparing each commit, so those spans get only a share of the time.
	var spentOnUnmoved time.Duration
	for s.hasTime() {
		spentOnMoved := time.Since(began) - spentOnUnmoved
		allowedForUnmoved := max(spentOnMoved/3, s.Budget/10)
		var err error
		switch {
		case len(s.moved) > 0:
			err = s.splitOrConfirm(ctx, popFirst(&s.moved, largestChangeFirst))
		case len(s.unmoved) > 0 && spentOnUnmoved < allowedForUnmoved:
			started := time.Now()
			err = s.split(ctx, popFirst(&s.unmoved, longestFirst))
			spentOnUnmoved += time.Since(started)
		default:
			return nil
		}
		if err != nil {
			return err
		}
	}
	return nil
}

func (s *search) timeLeft() time.Duration { return time.Until(s.Deadline) }

// hasTime reports whether another comparison may start. It keeps a reserve for
// the build, which cannot be cut short.
func (s *search) hasTime() bool { return s.timeLeft() > s.Budget/15 }

// compareEnds compares the good commit with the bad one, to find the rows and the total change of each.
func (s *search) compareEnds(ctx context.Context) error {
	last := len(s.commits) - 1
	e, err := s.plan(ctx, 0, last)
	if err != nil {
		return err
	}
	enough := func(c *verdict.Comparison) bool { return canClassify(c, nil) }
	ends, err := e.MeasureFor(ctx, s.timeLeft()/4, enough)
	if err != nil {
		return err
	}
	s.shortSuffices = !ends.Any(func(r verdict.Row) bool { return r.Replanned || r.TouchedLate })
	whole := span{from: 0, to: last, rows: map[verdict.ID]float64{}}
	for _, row := range ends.Rows {
		if row.Undersampled {
			return fmt.Errorf(
				"the budget of %v is too small to compare the two ends on %s: raise --budget, or narrow --bench",
				s.Budget, row.Name)
		}
		if row.Compared() {
			whole.rows[row.ID] = 0
		}
		s.result.Rows = append(s.result.Rows, Row{Row: withoutSamples(row)})
	}
	if len(whole.rows) == 0 {
		if err := cmp.Or(judge.Failures(ends.Rows), judge.Unprepared(ends.Rows)); err != nil {
			return err
		}
		return fmt.Errorf("nothing matched: no benchmark for --bench %q can be compared between %s and %s",
			s.Bench, s.shortHash(0), s.shortHash(last))
	}
	s.result.warn(ends.Warnings...)
	s.classify(whole, ends.Rows)
	// A row that is untouched between the ends may still have been changed and then reverted.
	if len(s.moved)+len(s.unmoved) == 0 && last > 1 {
		s.unmoved = append(s.unmoved, whole)
	}
	return nil
}

// splitOrConfirm splits a span in which rows moved, or confirms it if it cannot be split further.
func (s *search) splitOrConfirm(ctx context.Context, sp span) error {
	if _, ok := s.middle(sp); ok {
		return s.split(ctx, sp)
	}
	return s.confirm(ctx, sp)
}

// middle returns the commit nearest the middle of sp that has not been skipped.
func (s *search) middle(sp span) (index int, ok bool) {
	distance := func(i int) float64 { return math.Abs(float64(2*i - sp.from - sp.to)) }
	for i := sp.from + 1; i < sp.to; i++ {
		if !s.skipped[i] && (!ok || distance(i) < distance(index)) {
			index, ok = i, true
		}
	}
	return index, ok
}

func (s *search) shortHash(i int) string { return s.commits[i].Short() }

func withoutSamples(row verdict.Row) verdict.Row {
	row.Samples = nil
	return row
}
