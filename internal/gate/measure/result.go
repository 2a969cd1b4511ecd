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
)

// comparison judges the samples so far.
func (s *sampler) comparison() *verdict.Comparison {
	c := s.header
	c.Rows, c.Warnings = nil, slices.Clone(c.Warnings)
	for _, r := range s.rows {
		c.Rows = append(c.Rows, s.row(r))
	}
	warn := func(about string, applies func(*series) bool) {
		var names []string
		for _, r := range s.filter(applies) {
			names = append(names, r.plan.Name)
		}
		if len(names) > 0 {
			c.Warn(about + ": " + ui.Some(names) + ".")
		}
	}
	aloneAs := func(reason plan.Reason) func(*series) bool {
		return func(r *series) bool { return r.plan.Method.Alone == reason && len(r.samples.Old) > 0 }
	}
	warn("Rows that failed while other benchmarks were running were sampled alone", aloneAs(plan.FailedConcurrently))
	warn("Rows that write files which other samples would see were sampled alone", aloneAs(plan.WritesFiles))
	warn("Rows that fail when they are called twice in one process were not warmed up", aloneAs(plan.FailsWhenRepeated))
	warn("Rows that fail by themselves were sampled after the rows before them", aloneAs(plan.FailsAlone))
	warn("Rows that hide their ns/op were timed all the same", func(r *series) bool {
		return r.plan.Status == plan.Touched && r.plan.Sides[side.New].First.Values[probe.NoTime] != 0
	})
	warn("Rows that fail or take very long under go test are unchecked", func(r *series) bool { return r.finding.Failure != nil })
	return judge.Comparison(c)
}

func (s *sampler) row(r *series) verdict.Row {
	row := verdict.Row{ID: r.plan.ID, Note: r.plan.Note, Reference: r.finding.Times, TouchedBy: r.plan.TouchedBy, ChangedFiles: r.plan.Files}
	switch r.plan.Status {
	case plan.Touched:
		return s.withSamples(row, r)
	case plan.NotReached, plan.Untouched:
		row.Verdict, row.Untouched = verdict.Same, true
		if r.plan.Status == plan.NotReached && !s.header.Quick {
			row.Verdict, row.Untouched, row.Unchecked = verdict.NotCompared, false, true
			row.Note = "the budget is too small to run it as go test would"
		}
	case plan.Failed:
		row.Verdict, row.Failure, row.TouchedLate = verdict.NotCompared, new(*r.plan.Failure), r.late
		row.Failure.InFamily = r.inFamily
	case plan.Added:
		row.Verdict = verdict.Added
	case plan.Removed:
		row.Verdict = verdict.Removed
	case plan.NotCompared, plan.UnstableName:
		row.Verdict, row.UnstableName = verdict.NotCompared, r.plan.Status == plan.UnstableName
	}
	return row
}

func (s *sampler) withSamples(row verdict.Row, r *series) verdict.Row {
	row.Starved, row.TouchedLate = s.starved(r), r.late
	if len(r.samples.Old) > 0 {
		row.Samples, row.Unchecked = new(r.samples), !s.header.Quick && !r.finding.Covered
	} else {
		row.Verdict = verdict.NotCompared
	}
	switch alone := r.plan.Method.Alone; {
	case row.Samples == nil && row.Reference != nil:
		row.Note = fmt.Sprintf("the budget is too small for it; go test read %s, against %s before", ui.Time(row.Reference.New), ui.Time(row.Reference.Old))
	case row.Samples == nil:
		row.Note = fmt.Sprintf("the budget is too small for it; its first op took %s, against %s before",
			ui.Time(r.plan.Sides[side.New].First.Ns()), ui.Time(r.plan.Sides[side.Old].First.Ns()))
	case r.finding.Replanned != "":
		row.Replanned, row.Note = true, r.finding.Replanned
	case alone != plan.Shares:
		row.Note = "by the wall clock, as " + alone.String()
	}
	return row
}
