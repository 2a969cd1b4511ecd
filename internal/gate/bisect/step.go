package bisect

import (
	"context"
	"errors"
	"fmt"
	"math"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/boardbench/boardbench/internal/gate/build"
	"github.com/boardbench/boardbench/internal/gate/compare"
	"github.com/boardbench/boardbench/internal/gate/measure"
	"github.com/boardbench/boardbench/internal/gate/plan"
	"github.com/boardbench/boardbench/internal/gate/verdict"
)

func (s *search) match(ctx context.Context, from, to int) (*compare.Match, error) {
	s.setStage(from, to)
	m, err := s.history.Match(ctx, s.commits[from].Hash, s.commits[to].Hash, to == len(s.commits)-1)
	if err == nil && s.quick {
		m.Header.Quick = true
	}
	return m, err
}

func (s *search) setStage(from, to int) {
	s.Stage = fmt.Sprintf("commits %d-%d of %d", from+1, to, len(s.commits)-1)
}

func (s *search) measure(ctx context.Context, m *compare.Match, allowed time.Duration, enough func(*verdict.Comparison) bool) (compare.Measured, error) {
	return m.Measure(ctx, measure.Budget{Began: time.Now(), Deadline: time.Now().Add(allowed), Enough: enough})
}

// An unusable is a row that fails at a commit.
type unusable struct {
	row string
	*verdict.Failure
}

func (u unusable) Error() string { return u.String() }

// free removes the copies that neither sp nor the spans that are next in turn need.
func (s *search) free(sp span) error {
	const spansAhead = 2
	var needed []string
	for _, kept := range append([]span{sp}, s.moved[:min(len(s.moved), spansAhead)]...) {
		needed = append(needed, s.commits[kept.from].Hash, s.commits[kept.to].Hash)
	}
	return s.history.KeepOnly(needed)
}

var errLacksRow = errors.New("it lacks the benchmark, or has another workload for it")

// matchFor is match for the rows of sp alone.
func (s *search) matchFor(ctx context.Context, sp span) (*compare.Match, error) {
	m, err := s.match(ctx, sp.from, sp.to)
	if err != nil {
		return nil, err
	}
	for _, r := range m.Plans {
		if _, wanted := sp.rows[r.ID]; wanted && r.Failure != nil {
			return nil, unusable{r.Name, r.Failure}
		}
	}
	m.Plans = slices.DeleteFunc(m.Plans, func(r plan.Row) bool {
		_, wanted := sp.rows[r.ID]
		return !wanted || !slices.Contains([]plan.Status{plan.Touched, plan.NotReached, plan.Untouched}, r.Status)
	})
	if len(m.Plans) < len(sp.rows) {
		return nil, errLacksRow
	}
	m.Header.Family = 0
	for _, r := range m.Plans {
		if r.Status == plan.Touched {
			m.Header.Family++
		}
	}
	return m, nil
}

func mayMove(m *compare.Match) bool {
	return slices.ContainsFunc(m.Plans, func(r plan.Row) bool {
		return r.Status == plan.Touched || r.Status == plan.NotReached && !m.Header.Quick
	})
}

// split compares both halves of sp.
func (s *search) split(ctx context.Context, sp span) error {
	for {
		middle, ok := s.middle(sp)
		if !ok {
			if sp.hasMoved() {
				s.moved = append(s.moved, sp)
			}
			return nil
		}
		if err := s.free(sp); err != nil {
			return err
		}
		err := s.splitAt(ctx, sp, middle)
		reason := whyUnusable(err)
		if reason == "" || ctx.Err() != nil {
			return err
		}
		s.skipped[middle] = true
		s.result.Skipped = append(s.result.Skipped, Skip{s.commit(middle), reason})
	}
}

func (sp span) hasMoved() bool {
	for _, change := range sp.rows {
		if change != 0 {
			return true
		}
	}
	return false
}

func whyUnusable(err error) string {
	row, fails := errors.AsType[unusable](err)
	if _, broken := errors.AsType[*build.Broken](err); broken || fails && row.Build {
		return "it does not build"
	}
	if fails {
		return "Benchmark" + row.row + " fails"
	}
	if errors.Is(err, errLacksRow) || errors.Is(err, compare.ErrNothingMatched) {
		return errLacksRow.Error()
	}
	return ""
}

func (s *search) splitAt(ctx context.Context, sp span, middle int) (err error) {
	halves := [2]span{{sp.from, middle, sp.rows}, {middle, sp.to, sp.rows}}
	var matches [2]*compare.Match
	for i, half := range halves {
		if matches[i], err = s.matchFor(ctx, half); err != nil {
			return err
		}
	}
	// If one half cannot reach the rows, all that they did is in the other.
	for i, m := range matches {
		if !mayMove(m) {
			if sp.hasMoved() {
				s.moved = append(s.moved, halves[1-i])
			} else if mayMove(matches[1-i]) {
				s.keepStill(halves[1-i])
			}
			return nil
		}
	}
	var measured [2]compare.Measured
	for i, m := range matches {
		s.setStage(halves[i].from, halves[i].to)
		if measured[i], err = s.measure(ctx, m, s.left()/8, func(c *verdict.Comparison) bool { return clearEnough(c, sp.rows) }); err != nil {
			return err
		}
		if failed := measured[i].Filter(func(r verdict.Row) bool { return r.Failure != nil }); len(failed) > 0 {
			return unusable{failed[0].Name, failed[0].Failure}
		}
	}
	for i, half := range halves {
		s.classify(half, measured[i].Rows)
	}
	return nil
}

// clearEnough reports whether the search knows which way to go. It may look as
// often as it likes, because whatever it finds is confirmed with fresh samples.
// whole has each row's change over a span that holds this one.
func clearEnough(c *verdict.Comparison, whole map[verdict.ID]float64) bool {
	return !c.Any(func(r verdict.Row) bool {
		switch {
		case r.Samples == nil || r.Verdict == verdict.Same:
			return false
		case r.Interval == nil:
			return true
		case max(-r.Interval.Low, r.Interval.High) < math.Abs(whole[r.ID])/4:
			return false // the larger part is elsewhere, and comes first
		case r.Verdict != verdict.Inconclusive:
			return min(math.Abs(r.Interval.Low), math.Abs(r.Interval.High)) < c.Threshold/2
		}
		tooSmallToBeIt := max(-r.Interval.Low, r.Interval.High) < math.Abs(whole[r.ID])*2/3
		return !tooSmallToBeIt || math.Abs(*r.Change) > c.Threshold
	})
}

// classify sorts the rows of sp by whether they moved there. In doubt, they did.
func (s *search) classify(sp span, rows []verdict.Row) {
	moved, still := span{sp.from, sp.to, map[verdict.ID]float64{}}, span{sp.from, sp.to, map[verdict.ID]float64{}}
	for _, r := range rows {
		switch before, wanted := sp.rows[r.ID]; {
		case !wanted || r.Untouched || r.Unreached() || r.Failure != nil:
		case r.Starved && before != 0:
			moved.rows[r.ID] = before
		case !r.Starved && math.Abs(*r.Change) > s.Threshold:
			moved.rows[r.ID] = *r.Change
		case r.AllocsRose:
			moved.rows[r.ID] = s.Threshold + math.SmallestNonzeroFloat64
		default:
			still.rows[r.ID] = 0
		}
	}
	if len(moved.rows) > 0 {
		s.moved = append(s.moved, moved)
	}
	s.keepStill(still)
}

func (s *search) keepStill(sp span) {
	if _, divisible := s.middle(sp); divisible && len(sp.rows) > 0 {
		s.still = append(s.still, sp)
	}
}

// confirm compares a suspect with its parent afresh, by the rules of compare.
func (s *search) confirm(ctx context.Context, sp span) error {
	if err := s.free(sp); err != nil {
		return err
	}
	m, err := s.matchFor(ctx, sp)
	if err != nil {
		return err
	}
	s.Stage = "confirming " + s.short(sp.to)
	share := s.left() / time.Duration(2+len(s.moved))
	measured, err := s.measure(ctx, m, min(share, s.Budget/8), nil)
	if err == nil && measured.Any(func(r verdict.Row) bool { return r.Starved }) && s.left() > 2*share {
		measured, err = s.measure(ctx, m, share, nil) // slow rows need more
	}
	if err != nil {
		return err
	}
	s.history.Explain(ctx, m, measured, time.Now().Add(min(s.left()/time.Duration(2+len(s.moved)), 20*time.Second)), filepath.Join(s.Out, s.short(sp.to)))
	for _, r := range measured.Rows {
		if r.Worsened() || r.Verdict == verdict.Faster {
			step := Step{Commit: s.commit(sp.to), Row: withoutSamples(r)}
			for i := sp.from + 1; i < sp.to; i++ {
				step.Or = append(step.Or, s.commit(i))
			}
			s.result.Steps = append(s.result.Steps, step)
		}
		if r.Starved || r.Failure != nil {
			s.unfinished = append(s.unfinished, span{sp.from, sp.to, map[verdict.ID]float64{r.ID: sp.rows[r.ID]}})
		}
	}
	return nil
}

func (s *search) commit(i int) Commit {
	return Commit{Hash: s.commits[i].Hash, Subject: strings.TrimSpace(s.commits[i].Text), index: i}
}
