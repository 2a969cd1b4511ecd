package bisect

import (
	"cmp"
	"math"
	"slices"

	"github.com/boardbench/boardbench/internal/cli/ui"
	"github.com/boardbench/boardbench/internal/gate/verdict"
)

// conclude completes the result once the search has stopped.
func (s *search) conclude() {
	r := s.result
	slices.SortStableFunc(r.Steps, func(a, b Step) int { return cmp.Compare(a.Index, b.Index) })
	slices.SortStableFunc(r.Skipped, func(a, b Skip) int { return cmp.Compare(a.Index, b.Index) })

	unfinished := slices.Concat(s.moved, s.unfinished)
	slices.SortStableFunc(unfinished, largestChangeFirst)
	s.reportUnfinished(unfinished)
	s.reportCreep(unfinished)
	s.warnOfUnmoved()

	rowWorsened := slices.ContainsFunc(r.Rows, func(row Row) bool { return row.Worsened() })
	r.Regression = rowWorsened || r.hasWorseStep()
}

// reportUnfinished lists the spans that are left, each with the command that searches it.
func (s *search) reportUnfinished(unfinished []span) {
	for _, sp := range unfinished {
		commits := s.shortHash(sp.from) + ".." + s.shortHash(sp.to)
		row, _ := sp.largestChange()
		s.result.Unfinished = append(s.result.Unfinished, commits)
		s.result.Spans = append(s.result.Spans, Span{
			Range:   commits,
			Commits: sp.length(),
			Row:     row,
			Change:  sp.measured[row],
			Command: Command(s.Options, commits),
		})
	}
}

// reportCreep compares each row's total change with the sum of its steps. It records
// the remainder if that is significant, or if the search for the row is unfinished.
func (s *search) reportCreep(unfinished []span) {
	for i, row := range s.result.Rows {
		remainder, noise := unexplainedChange(row.Row, s.result.Steps)
		isSignificant := magnitude(remainder) > noise && math.Abs(remainder) > s.Threshold
		isUnfinished := slices.ContainsFunc(unfinished, func(sp span) bool { return sp.rows[row.ID] != 0 })
		if isSignificant || (isUnfinished && remainder != 0) {
			s.result.Rows[i].Creep = &remainder
		}
	}
}

// warnOfUnmoved warns about the commits in unmoved spans that were never split.
func (s *search) warnOfUnmoved() {
	commits := map[int]bool{}
	for _, sp := range s.unmoved {
		for i := sp.from + 1; i <= sp.to; i++ {
			commits[i] = true
		}
	}
	if len(commits) == 0 {
		return
	}
	warning := ui.Count(len(commits), "commit") + " were measured only in spans that did not move. " +
		"Changes that cancel out within such a span are not seen."
	s.result.warn(warning)
}

// unexplainedChange returns the part of a row's total change that no step
// explains, and the margin of error of that part on a log scale.
func unexplainedChange(total verdict.Row, steps []Step) (remainder, noise float64) {
	if total.Change == nil {
		return 0, 0
	}
	logRemainder := math.Log1p(*total.Change)
	noise = logMargin(total)
	for _, step := range steps {
		if step.Row.ID == total.ID && step.Row.Interval != nil {
			logRemainder -= math.Log1p(*step.Row.Change)
			noise = math.Hypot(noise, logMargin(step.Row))
		}
	}
	return math.Expm1(logRemainder), noise
}

// logMargin returns half the width of r's interval on a log scale.
func logMargin(r verdict.Row) float64 {
	if r.Interval == nil {
		return math.Inf(1)
	}
	return (math.Log1p(r.Interval.High) - math.Log1p(r.Interval.Low)) / 2
}
