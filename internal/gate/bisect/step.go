package bisect

import (
	"context"
	"fmt"
	"maps"
	"path/filepath"
	"slices"
	"time"

	"github.com/boardbench/boardbench/internal/gate/commits"
	"github.com/boardbench/boardbench/internal/gate/compare"
	"github.com/boardbench/boardbench/internal/gate/plan"
	"github.com/boardbench/boardbench/internal/gate/verdict"
	"github.com/boardbench/boardbench/internal/sys/seq"
)

// plan builds two commits and plans their rows.
func (s *search) plan(ctx context.Context, from, to int) (*compare.Experiment, error) {
	s.setStage(from, to)
	isLast := to == len(s.commits)-1
	e, err := s.builder.Plan(ctx, s.commits[from].Hash, s.commits[to].Hash, isLast)
	if err == nil && s.shortSuffices {
		e.Header.Quick = true
	}
	return e, err
}

func (s *search) setStage(from, to int) {
	s.Stage = fmt.Sprintf("commits %d-%d of %d", from+1, to, len(s.commits)-1)
}

// measureFully is like MeasureFor, but tries again with a whole share of the time if rows are too slow for less.
func (s *search) measureFully(
	ctx context.Context, e *compare.Experiment, allowed time.Duration, enough func(*verdict.Comparison) bool,
) (compare.Measured, error) {
	measured, err := e.MeasureFor(ctx, allowed, enough)
	if err == nil && measured.Any(isUndersampled) && allowed < s.timeShare() {
		return e.MeasureFor(ctx, s.timeShare(), enough)
	}
	return measured, err
}

func isUndersampled(r verdict.Row) bool { return r.Undersampled }

// pruneCopies removes the copies that are needed neither for sp nor for the next spans in the queue.
func (s *search) pruneCopies(sp span) error {
	const spansAhead = 2
	upcoming := s.moved[:min(len(s.moved), spansAhead)]
	var needed []string
	for _, kept := range append([]span{sp}, upcoming...) {
		needed = append(needed, s.commits[kept.from].Hash, s.commits[kept.to].Hash)
	}
	return s.builder.KeepOnly(needed)
}

// planSpan is like plan, but keeps only the rows of sp. It fails unless all of them can be compared.
func (s *search) planSpan(ctx context.Context, sp span) (*compare.Experiment, error) {
	e, err := s.plan(ctx, sp.from, sp.to)
	if err != nil {
		return nil, err
	}
	for _, r := range e.Plans {
		if _, wanted := sp.rows[r.ID]; wanted && r.Failure != nil {
			return nil, commits.RowError{Row: r.Name, Failure: r.Failure}
		}
	}
	e.KeepRows(func(r plan.Row) bool {
		_, wanted := sp.rows[r.ID]
		return wanted && (r.Status == plan.Touched || r.Status == plan.NotReached || r.Status == plan.Untouched)
	})
	if len(e.Plans) < len(sp.rows) {
		return nil, commits.ErrMissingRow
	}
	return e, nil
}

// mayMove reports whether any row of e is touched, or could be found touched by a full-length pass.
func mayMove(e *compare.Experiment) bool {
	return slices.ContainsFunc(e.Plans, func(r plan.Row) bool {
		return r.Status == plan.Touched || (r.Status == plan.NotReached && !e.Header.Quick)
	})
}

// split compares both halves of sp. If the middle commit cannot be measured, it
// skips that commit and tries the nearest other one.
func (s *search) split(ctx context.Context, sp span) error {
	for {
		middle, ok := s.middle(sp)
		if !ok {
			if sp.hasMoved() {
				s.moved = append(s.moved, sp)
			}
			return nil
		}
		if err := s.pruneCopies(sp); err != nil {
			return err
		}
		err := s.splitAt(ctx, sp, middle)
		reason := commits.Unmeasurable(err)
		if reason == "" || ctx.Err() != nil {
			return err
		}
		s.skipped[middle] = true
		s.result.Skipped = append(s.result.Skipped, Skip{s.commits[middle], reason})
	}
}

// splitAt compares the halves of sp before and after middle, and queues them for further search.
func (s *search) splitAt(ctx context.Context, sp span, middle int) (err error) {
	halves := [2]span{
		{from: sp.from, to: middle, rows: sp.rows},
		{from: middle, to: sp.to, rows: sp.rows},
	}
	var experiments [2]*compare.Experiment
	for i, half := range halves {
		experiments[i], err = s.planSpan(ctx, half)
		if err != nil {
			return err
		}
	}
	// If one half touches no row, the whole change is in the other, and nothing needs measuring.
	for i, e := range experiments {
		if mayMove(e) {
			continue
		}
		other := 1 - i
		if sp.hasMoved() {
			s.moved = append(s.moved, halves[other])
		} else if mayMove(experiments[other]) {
			s.queueUnmoved(halves[other])
		}
		return nil
	}
	enough := func(c *verdict.Comparison) bool { return canClassify(c, sp.rows) }
	var measured [2]compare.Measured
	for i, e := range experiments {
		s.setStage(halves[i].from, halves[i].to)
		measured[i], err = s.measureFully(ctx, e, s.timeLeft()/8, enough)
		if err != nil {
			return err
		}
		if failed, ok := seq.Find(measured[i].Rows, verdict.Row.Failed); ok {
			return commits.RowError{Row: failed.Name, Failure: failed.Failure}
		}
	}
	// A row that was too slow for both halves stays with sp, on which its change was measured.
	unsplit := maps.Clone(sp.rows)
	maps.DeleteFunc(unsplit, func(id verdict.ID, change float64) bool {
		tooSlow := func(r verdict.Row) bool { return r.ID == id && r.Undersampled }
		return change == 0 || !measured[0].Any(tooSlow) || !measured[1].Any(tooSlow)
	})
	s.leaveUnfinished(sp, unsplit)
	for i, half := range halves {
		s.classify(half, measured[i].Filter(func(r verdict.Row) bool { return unsplit[r.ID] == 0 }))
	}
	return nil
}

// confirm compares a suspect commit with its parent on fresh samples, by the
// rules of package compare, and records a step for each row that changed.
func (s *search) confirm(ctx context.Context, sp span) error {
	const maxExplainTime = 20 * time.Second
	if err := s.pruneCopies(sp); err != nil {
		return err
	}
	e, err := s.planSpan(ctx, sp)
	if err != nil {
		return err
	}
	s.Stage = "confirming " + s.shortHash(sp.to)
	measured, err := s.measureFully(ctx, e, min(s.timeShare(), s.Budget/8), nil)
	if err != nil {
		return err
	}
	deadline := time.Now().Add(min(s.timeShare(), maxExplainTime))
	profileDir := filepath.Join(s.Out, s.shortHash(sp.to))
	s.builder.Explain(ctx, e, measured, deadline, profileDir)

	s.result.warn(measured.Warnings...)
	for _, r := range measured.Rows {
		if r.Worsened() || r.Verdict == verdict.Faster {
			s.addStep(sp, r)
		}
		if r.Undersampled || r.Failure != nil {
			s.leaveUnfinished(sp, map[verdict.ID]float64{r.ID: sp.rows[r.ID]})
		}
	}
	return nil
}

// timeShare divides the remaining time among the current span, the queued spans that moved, and one in reserve.
func (s *search) timeShare() time.Duration { return s.timeLeft() / time.Duration(2+len(s.moved)) }

// addStep records that row moved at the last commit of sp. Any earlier commits in sp were skipped.
func (s *search) addStep(sp span, row verdict.Row) {
	step := Step{Commit: s.commits[sp.to], Or: s.commits[sp.from+1 : sp.to], Row: withoutSamples(row)}
	s.result.Steps = append(s.result.Steps, step)
}
