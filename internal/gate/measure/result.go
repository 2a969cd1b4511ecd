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
	c.Rows = nil
	c.Warnings = slices.Clone(c.Warnings)
	for _, r := range s.rows {
		c.Rows = append(c.Rows, s.resultRow(r))
	}
	s.addWarnings(&c)
	return judge.Comparison(c)
}

// addWarnings names the rows that could not be sampled or checked in the usual way.
func (s *sampler) addWarnings(c *verdict.Comparison) {
	warn := func(applies func(*series) bool, text string) {
		var names []string
		for _, r := range filter(s.rows, applies) {
			names = append(names, r.plan.Name)
		}
		if len(names) > 0 {
			c.Warn(text + ": " + ui.ShortList(names) + ".")
		}
	}
	ranAlone := func(reason plan.Reason) func(*series) bool {
		return func(r *series) bool { return r.plan.Method.Alone == reason && r.orders() > 0 }
	}
	hidesTime := func(r *series) bool {
		return r.plan.Status == plan.Touched && r.plan.Sides[side.New].First.Values[probe.NoTime] != 0
	}
	referenceFailed := func(r *series) bool { return r.finding.Failure != nil }

	warn(ranAlone(plan.FailedConcurrently), "Rows that failed while other benchmarks were running were sampled alone")
	warn(ranAlone(plan.WritesFiles), "Rows that write files which other samples would see were sampled alone")
	warn(ranAlone(plan.FailsWhenRepeated),
		"Rows that fail when they are called twice in one process were not warmed up")
	warn(ranAlone(plan.FailsAlone), "Rows that fail by themselves were sampled after the rows before them")
	warn(hidesTime, "Rows that hide their ns/op were timed all the same")
	warn(referenceFailed, "Rows that fail or take very long under go test are unchecked")
}

// resultRow converts r to a row of the comparison. A row with samples has no verdict until it is judged.
func (s *sampler) resultRow(r *series) verdict.Row {
	row := verdict.Row{
		ID:           r.plan.ID,
		Note:         r.plan.Note,
		SkipMessage:  r.plan.SkipMessage,
		Unprepared:   r.plan.Unprepared,
		Reference:    r.finding.Times,
		TouchedBy:    r.plan.TouchedBy,
		ChangedFiles: r.plan.Files,
	}
	switch r.plan.Status {
	case plan.Touched:
		return s.withSamples(row, r)
	case plan.NotReached, plan.Untouched:
		switch {
		case len(row.Unprepared) > 0:
			row.Verdict = verdict.NotCompared
			row.Note = "the change may reach it through a generated file"
		case r.plan.Status == plan.NotReached && !s.header.Quick:
			row.Verdict = verdict.NotCompared
			row.Unchecked = true
			row.Note = "the budget is too small to run it as go test would"
		default:
			row.Verdict = verdict.Same
			row.Untouched = true
		}
	case plan.Failed:
		row.Verdict = verdict.NotCompared
		row.TouchedLate = r.touchedLate
		row.Failure = new(*r.plan.Failure)
		row.Failure.InFamily = r.inFamily
	case plan.Added:
		row.Verdict = verdict.Added
	case plan.Removed:
		row.Verdict = verdict.Removed
	case plan.NotCompared, plan.UnstableName:
		row.Verdict = verdict.NotCompared
		row.UnstableName = r.plan.Status == plan.UnstableName
	}
	return row
}

// withSamples completes the row of a touched series.
func (s *sampler) withSamples(row verdict.Row, r *series) verdict.Row {
	row.Undersampled = s.undersampled(r)
	row.TouchedLate = r.touchedLate
	if r.orders() == 0 {
		row.Verdict = verdict.NotCompared
		row.Note = r.noSamplesNote()
		return row
	}
	row.Samples = new(r.samples)
	row.Unchecked = !s.header.Quick && !r.finding.Checked
	switch {
	case r.finding.Replanned != "":
		row.Replanned = true
		row.Note = r.finding.Replanned
	case !r.plan.Method.SharesCPU():
		row.Note = "by the wall clock, as " + r.plan.Method.Alone.String()
	}
	return row
}

// noSamplesNote explains that r has no samples, and quotes the best times that are known.
func (r *series) noSamplesNote() string {
	source := "its first op took"
	old, current := r.plan.Sides[side.Old].First.Ns(), r.plan.Sides[side.New].First.Ns()
	if times := r.finding.Times; times != nil {
		source = "go test read"
		old, current = times.Old, times.New
	}
	return fmt.Sprintf("the budget is too small for it; %s %s, against %s before",
		source, ui.Time(current), ui.Time(old))
}
