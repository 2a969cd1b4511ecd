package measure

import (
	"fmt"
	"slices"

	"github.com/boardbench/boardbench/internal/cli/ui"
	"github.com/boardbench/boardbench/internal/gate/judge"
	"github.com/boardbench/boardbench/internal/gate/plan"
	"github.com/boardbench/boardbench/internal/gate/probe"
	"github.com/boardbench/boardbench/internal/gate/side"
	"github.com/boardbench/boardbench/internal/gate/verdict"
	"github.com/boardbench/boardbench/internal/sys/seq"
)

// comparison judges the samples so far.
func (s *sampler) comparison() *verdict.Comparison {
	c := s.header
	c.Rows = seq.Map(s.rows, s.resultRow)
	c.Warnings = slices.Clone(c.Warnings)
	s.addWarnings(&c)
	return judge.Comparison(c)
}

// addWarnings names the rows that could not be sampled in the usual way.
func (s *sampler) addWarnings(c *verdict.Comparison) {
	touched := seq.Filter(s.rows, (*series).isTouched)
	warn := func(text string, applies func(*series) bool) {
		if names := seq.Map(seq.Filter(touched, applies), func(r *series) string { return r.Name }); len(names) > 0 {
			c.Warn(text + ": " + ui.ShortList(names) + ".")
		}
	}
	warn("Rows that failed beside the other side were sampled further apart from it",
		func(r *series) bool { return r.failedInPair })
	warn("Whole processes took turns, which is noisier, for rows that write files, wait long or need much memory",
		func(r *series) bool {
			return r.Pairing == probe.Apart && !r.failedInPair && r.hasProbe() && !s.lacksClock
		})
	warn("Rows that fail by themselves were sampled after the rows before them",
		func(r *series) bool { return r.Prelude == plan.BriefPrelude && !r.failedInPair })
	warn("Rows that hide their ns/op were timed all the same",
		func(r *series) bool { return r.Sides[side.New].First.Values[probe.NoTime] != 0 })
}

// resultRow converts r to a row of the comparison. A row with samples has no verdict until it is judged.
func (s *sampler) resultRow(r *series) verdict.Row {
	row := verdict.Row{
		ID:           r.ID,
		Was:          r.Was,
		AcceptedBy:   r.AcceptedBy,
		Flaky:        r.flakiness(),
		NewSample:    r.newSample,
		Note:         r.Note,
		SkipMessage:  r.SkipMessage,
		Unprepared:   r.Unprepared,
		TouchedBy:    r.TouchedBy,
		ChangedFiles: r.Files,
	}
	if r.samples.FullOrders() > 0 {
		row.Reference = judge.MedianTimes(r.samples.Longest())
	}
	switch r.Status {
	case plan.Touched:
		return s.withSamples(row, r)
	case plan.NotReached, plan.Untouched:
		switch {
		case len(row.Unprepared) > 0:
			row.Verdict = verdict.NotCompared
			row.Note = "the change may reach it through a generated file"
		case r.Status == plan.NotReached && !s.header.Quick:
			row.Verdict = verdict.NotCompared
			row.Unchecked = true
			row.Note = "the budget is too small to run it as go test would"
		default:
			row.Verdict = verdict.Same
			row.Untouched = true
		}
	case plan.Failed:
		row.Verdict = verdict.NotCompared
		row.Failure = new(*r.Failure)
		row.Failure.InFamily = r.inFamily
	case plan.Added:
		row.Verdict = verdict.Added
	case plan.Removed:
		row.Verdict = verdict.Removed
	case plan.NotCompared, plan.UnstableName:
		row.Verdict = verdict.NotCompared
		row.UnstableName = r.Status == plan.UnstableName
	}
	return row
}

// withSamples completes the row of a touched series.
func (s *sampler) withSamples(row verdict.Row, r *series) verdict.Row {
	row.Undersampled = r.Undersampled
	row.TouchedLate = !r.inFamily
	if r.orders()+r.samples.FullOrders() == 0 {
		row.Verdict = verdict.NotCompared
		row.Note = "the budget is too small for it"
		return row
	}
	row.Samples = new(r.samples)
	row.Unchecked = r.Agreement == judge.Unchecked
	row.Replanned = r.Agreement == judge.Disagrees
	switch short := judge.MedianTimes(r.samples); {
	case row.Replanned && short != nil:
		row.Note = fmt.Sprintf("short samples read %s → %s", ui.Time(short.Old), ui.Time(short.New))
	case row.Replanned:
		row.Note = "it has no short samples"
	}
	return row
}
