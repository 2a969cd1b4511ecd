// Package history measures how benchmarks moved over a range of commits.
//
// Each commit is compared with the oldest one that has the row, as package compare does.
// So the machine's drift cancels, and the errors of neighbouring commits do not add up.
package history

import (
	"context"
	"fmt"
	"slices"
	"time"

	"github.com/boardbench/boardbench/internal/gate/commits"
	"github.com/boardbench/boardbench/internal/gate/compare"
	"github.com/boardbench/boardbench/internal/gate/plan"
	"github.com/boardbench/boardbench/internal/gate/side"
	"github.com/boardbench/boardbench/internal/gate/verdict"
	"github.com/boardbench/boardbench/internal/sys/seq"
)

// Run measures up to count evenly spaced commits from the session's Old to its New. An empty New means HEAD.
func Run(ctx context.Context, session *compare.Session, count int) (*Result, error) {
	all, err := commits.List(ctx, session)
	if err != nil {
		return nil, err
	}
	s := &survey{Session: session, builder: commits.NewBuilder(session), commits: evenlySpaced(all, count)}
	return s.run(ctx)
}

// evenlySpaced returns count of all, with both ends, or all if they are fewer. count must be 2 or more.
func evenlySpaced(all []commits.Commit, count int) (chosen []commits.Commit) {
	gaps := min(count, len(all)) - 1
	for i := range gaps + 1 {
		chosen = append(chosen, all[(i*(len(all)-1)+gaps/2)/gaps])
	}
	return chosen
}

// A survey is the state of one call of Run.
type survey struct {
	*compare.Session
	builder commits.Builder
	commits []commits.Commit // those to measure, oldest first

	rows     []*series
	gaps     []gaps // of each commit that has been visited
	warnings []string
	planTime time.Duration // in total
}

// A series is a row's comparisons with its baseline, the oldest commit that has it.
type series struct {
	verdict.ID
	baseline    int
	comparisons map[int]verdict.Row // by commit
}

// gaps holds why a commit has no figure for some rows.
// A function stands for its sub-benchmarks, and the zero ID for all.
type gaps map[verdict.ID]string

const outOfTime = "the budget is too small for it"

func (s *survey) run(ctx context.Context) (*Result, error) {
	var lastErr error
	for i := range s.commits {
		s.gaps = append(s.gaps, gaps{})
		s.Stage, s.Later = fmt.Sprintf("commit %d of %d", i+1, len(s.commits)), len(s.commits)-1-i
		if i > 0 && time.Until(s.Deadline) < s.meanPlanTime() { // a build cannot be cut short
			s.gaps[i][verdict.ID{}] = outOfTime
			continue
		}
		err := s.visit(ctx, i)
		if reason := commits.Unmeasurable(err); reason != "" && ctx.Err() == nil {
			s.gaps[i][verdict.ID{}], lastErr = reason, err
		} else if err != nil {
			return nil, err
		}
	}
	if len(s.rows) == 0 && lastErr != nil {
		return nil, lastErr
	}
	return s.result(), nil
}

func (s *survey) meanPlanTime() time.Duration { return s.planTime / time.Duration(len(s.gaps)) }

// visit compares commit i with the baseline of each row.
func (s *survey) visit(ctx context.Context, i int) error {
	baselines := slices.Compact(seq.Map(s.rows, func(r *series) int { return r.baseline }))
	if len(baselines) == 0 {
		baselines = []int{i} // which only lists its rows
	}
	for k, baseline := range baselines {
		e, err := s.plan(ctx, baselines[0], baseline, i)
		if err != nil {
			return err
		}
		if k == 0 {
			s.discover(e.Plans, i)
		}
		if baseline == i {
			break
		}
		// The commits to come need time to be built.
		left := time.Until(s.Deadline) - time.Duration(s.Later)*s.meanPlanTime() - s.Budget/50
		if err := s.measure(ctx, e, baseline, i, left/time.Duration((1+s.Later)*len(baselines)-k)); err != nil {
			return err
		}
	}
	return nil
}

// plan builds the commits from and to. It keeps the copy of oldest, which every commit needs.
func (s *survey) plan(ctx context.Context, oldest, from, to int) (*compare.Experiment, error) {
	defer func(began time.Time) { s.planTime += time.Since(began) }(time.Now())
	old, current := s.commits[from].Hash, s.commits[to].Hash
	if err := s.builder.KeepOnly([]string{s.commits[oldest].Hash, old, current}); err != nil {
		return nil, err
	}
	return s.builder.Plan(ctx, old, current, false)
}

// discover adds the rows that first appear at commit i, and notes why others cannot be measured there.
func (s *survey) discover(plans []plan.Row, i int) {
	for _, p := range plans {
		hasTime := p.Sides[side.New].First.Ns() > 0
		switch {
		case p.Failure != nil && p.Failure.Sides != verdict.OldSide:
			s.gaps[i][p.ID] = reasonOf(*p.Failure)
		case p.Status == plan.UnstableName || p.Status == plan.NotCompared && !hasTime:
			s.gaps[i][p.ID] = p.Note
		case hasTime && s.row(p.ID) == nil:
			s.rows = append(s.rows, &series{ID: p.ID, baseline: i, comparisons: map[int]verdict.Row{}})
		}
	}
}

func reasonOf(f verdict.Failure) string {
	if f.Build {
		return commits.Broken
	}
	return "the benchmark fails"
}

func (s *survey) row(id verdict.ID) *series {
	row, _ := seq.Find(s.rows, func(r *series) bool { return r.ID == id })
	return row
}

// measure samples those rows of e, a comparison of commit i, that have the baseline.
func (s *survey) measure(ctx context.Context, e *compare.Experiment, baseline, i int, allowed time.Duration) error {
	e.KeepRows(func(p plan.Row) bool { return s.row(p.ID) != nil && s.row(p.ID).baseline == baseline })
	measured, err := e.MeasureFor(ctx, allowed, nil)
	if err != nil {
		return err
	}
	s.warnings = seq.Distinct(append(s.warnings, measured.Warnings...))
	for _, r := range measured.Rows {
		switch {
		case r.Compared():
			r.Samples = nil
			s.row(r.ID).comparisons[i] = r
		case r.Undersampled:
			s.gaps[i][r.ID] = outOfTime
		case r.Failure != nil:
			s.gaps[i][r.ID] = reasonOf(*r.Failure)
		case r.Note != "":
			s.gaps[i][r.ID] = r.Note
		}
	}
	return nil
}
