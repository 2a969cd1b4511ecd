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
	"github.com/boardbench/boardbench/internal/gate/harness"
	"github.com/boardbench/boardbench/internal/gate/verdict"
)

func (s *search) version(ctx context.Context, i int) (*compare.Version, error) {
	if s.versions[i] != nil {
		return s.versions[i], nil
	}
	s.Report("building " + s.short(i))
	v, err := s.Copy(ctx, s.commits[i].Hash, "commit "+s.short(i), nil)
	if err == nil {
		err = s.Find(ctx, v, i < len(s.commits)-1)
	}
	if err == nil {
		s.versions[i] = v
	}
	return v, err
}

func (s *search) match(ctx context.Context, from, to int) (*compare.Match, error) {
	s.Stage = ""
	old, err := s.version(ctx, from)
	if err != nil {
		return nil, err
	}
	current, err := s.version(ctx, to)
	if err != nil {
		return nil, err
	}
	s.Stage = fmt.Sprintf("commits %d-%d of %d", from+1, to, len(s.commits)-1)
	return s.Match(ctx, old, current)
}

var errLacksRow = errors.New("it lacks the benchmark, or has another workload for it")

// matchFor is match for the rows of sp alone.
func (s *search) matchFor(ctx context.Context, sp span) (*compare.Match, error) {
	m, err := s.match(ctx, sp.from, sp.to)
	if err != nil {
		return nil, err
	}
	for id := range sp.rows {
		if !slices.ContainsFunc(m.Rows, func(r verdict.Row) bool { return r.ID == id && (r.Untouched || r.Verdict == "") }) {
			return nil, errLacksRow
		}
	}
	m.Keep(func(id verdict.ID) bool { _, wanted := sp.rows[id]; return wanted })
	return m, nil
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
	if _, ok := errors.AsType[*build.Broken](err); ok {
		return "it does not build"
	}
	if failure, ok := errors.AsType[*harness.Failure](err); ok {
		return failure.Benchmark + " fails"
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
		if m.Family == 0 {
			if sp.hasMoved() {
				s.moved = append(s.moved, halves[1-i])
			} else if matches[1-i].Family > 0 {
				s.keepStill(halves[1-i])
			}
			return nil
		}
	}
	for i, m := range matches {
		s.Stage = fmt.Sprintf("commits %d-%d of %d", halves[i].from+1, halves[i].to, len(s.commits)-1)
		if err := m.Sample(ctx, time.Now().Add(s.left()/8), func() bool { return clearEnough(m, sp.rows) }); err != nil {
			return err
		}
	}
	for i, m := range matches {
		s.file(halves[i], m)
	}
	return nil
}

// clearEnough reports whether the search knows which way to go. It may look as
// often as it likes, because whatever it finds is confirmed with fresh samples.
// whole has each row's change over a span that holds this one.
func clearEnough(m *compare.Match, whole map[verdict.ID]float64) bool {
	if !m.HasLeastSamples() {
		return false
	}
	m.Judge()
	return !slices.ContainsFunc(m.Rows, func(r verdict.Row) bool {
		switch {
		case r.Samples == nil || r.Verdict == verdict.Same:
			return false
		case r.Interval == nil:
			return true
		case r.Verdict != verdict.Inconclusive:
			return min(math.Abs(r.Interval.Low), math.Abs(r.Interval.High)) < m.Threshold/2
		}
		tooSmallToBeIt := max(-r.Interval.Low, r.Interval.High) < math.Abs(whole[r.ID])*2/3
		return !tooSmallToBeIt || math.Abs(*r.Change) > m.Threshold
	})
}

// file sorts the rows of sp by whether they moved there. In doubt, they did.
func (s *search) file(sp span, m *compare.Match) {
	moved, still := span{sp.from, sp.to, map[verdict.ID]float64{}}, span{sp.from, sp.to, map[verdict.ID]float64{}}
	for _, r := range m.Rows {
		switch before, wanted := sp.rows[r.ID]; {
		case !wanted || r.Untouched:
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
	m, err := s.matchFor(ctx, sp)
	if err != nil {
		return err
	}
	s.Stage = "confirming " + s.short(sp.to)
	share := s.left() / time.Duration(2+len(s.moved))
	if err := m.Sample(ctx, time.Now().Add(min(share, s.Budget/8)), nil); err != nil {
		return err
	}
	if slices.ContainsFunc(m.Rows, func(r verdict.Row) bool { return r.Starved }) && s.left() > 2*share {
		if m, err = s.matchFor(ctx, sp); err == nil { // slow rows need more
			err = m.Sample(ctx, time.Now().Add(share), nil)
		}
		if err != nil {
			return err
		}
	}
	m.Explain(ctx, time.Now().Add(min(s.left()/2, 20*time.Second)), filepath.Join(s.Out, s.short(sp.to)))
	for _, r := range m.Rows {
		switch _, wanted := sp.rows[r.ID]; {
		case !wanted:
		case r.Worsened() || r.Verdict == verdict.Faster:
			step := Step{Commit: s.commit(sp.to), Row: withoutSamples(r)}
			for i := sp.from + 1; i < sp.to; i++ {
				step.Or = append(step.Or, s.commit(i))
			}
			s.result.Steps = append(s.result.Steps, step)
		case r.Starved:
			s.unfinished = append(s.unfinished, span{sp.from, sp.to, map[verdict.ID]float64{r.ID: sp.rows[r.ID]}})
		}
	}
	return nil
}

func (s *search) commit(i int) Commit {
	return Commit{Hash: s.commits[i].Hash, Subject: strings.TrimSpace(s.commits[i].Text), index: i}
}
