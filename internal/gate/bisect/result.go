package bisect

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/boardbench/boardbench/internal/cli/exit"
	"github.com/boardbench/boardbench/internal/cli/ui"
	"github.com/boardbench/boardbench/internal/gate/commits"
	"github.com/boardbench/boardbench/internal/gate/git"
	"github.com/boardbench/boardbench/internal/gate/judge"
	"github.com/boardbench/boardbench/internal/gate/render"
	"github.com/boardbench/boardbench/internal/gate/verdict"
	"github.com/boardbench/boardbench/internal/sys/seq"
)

// schemaVersion is the version of a Result's JSON form.
const schemaVersion = 1

// A Result is what a search found.
type Result struct {
	Version    int      `json:"version"`
	Regression bool     `json:"regression"`
	Good       string   `json:"good"`
	Bad        string   `json:"bad"`
	Commits    int      `json:"commits"`
	Threshold  float64  `json:"threshold"`
	Steps      []Step   `json:"steps"` // oldest first
	Rows       []Row    `json:"rows"`
	Skipped    []Skip   `json:"skipped,omitempty"`
	Unfinished []string `json:"unfinished,omitempty"`       // spans that moved, left when the budget ran out
	Spans      []Span   `json:"unfinished_spans,omitempty"` // the same spans, in detail
	Warnings   []string `json:"warnings,omitempty"`
}

// warn adds the warnings that r does not have yet.
func (r *Result) warn(warnings ...string) {
	r.Warnings = seq.Distinct(append(r.Warnings, warnings...))
}

// A Span is a range of commits that remains to be searched.
type Span struct {
	Range   string     `json:"range"`
	Commits int        `json:"commits"`
	Row     verdict.ID `json:"row"`              // the row that moved most
	Change  float64    `json:"change,omitempty"` // 0 if it was not measured on this span
	Command string     `json:"command"`          // resumes the search
}

func (s Span) String() string {
	moved := "may have moved"
	if s.Change != 0 {
		moved = fmt.Sprintf("moved by about %+.1f%%", 100*s.Change)
	}
	return fmt.Sprintf("Unfinished: %s %s in %s, %s. To continue:",
		s.Row.Name, moved, s.Range, ui.Count(s.Commits, "commit"))
}

// A Step is a commit at which a row moved.
type Step struct {
	commits.Commit
	Or  []commits.Commit `json:"or,omitempty"` // skipped commits just before it, which could equally be the cause
	Row verdict.Row      `json:"row"`
}

// A Row is a benchmark's total change from the good commit to the bad one.
type Row struct {
	verdict.Row
	Creep *float64 `json:"creep,omitempty"` // the change that no step explains
}

func (r Row) hasCreep() bool { return r.Creep != nil }

// A Skip is a commit that could not be measured.
type Skip struct {
	commits.Commit
	Reason string `json:"reason"`
}

// Outcome returns the error that determines the exit code, or nil.
func (r *Result) Outcome() error {
	switch {
	case r.hasWorseStep():
		return exit.Findingf("found a commit that made a row worse")
	case len(r.Unfinished) > 0:
		return errors.New("the budget ran out before the search was done: " +
			"raise --budget, or continue with one of the unfinished spans")
	case r.Regression:
		return exit.Findingf("a row got worse, though at no single commit")
	}
	return cmp.Or(judge.Failures(r.totalRows()), judge.Unprepared(r.totalRows()))
}

func (r *Result) hasWorseStep() bool {
	return slices.ContainsFunc(r.Steps, func(s Step) bool { return s.Row.Worsened() })
}

// totalRows returns the comparison of the good commit with the bad one.
func (r *Result) totalRows() []verdict.Row {
	return seq.Map(r.Rows, func(row Row) verdict.Row { return row.Row })
}

// headline summarises the result, including the largest change that no step explains.
func (r *Result) headline() string {
	switch creeping := seq.Filter(r.Rows, Row.hasCreep); {
	case len(creeping) > 0:
		largest := slices.MaxFunc(creeping, func(a, b Row) int {
			return cmp.Compare(math.Abs(*a.Creep), math.Abs(*b.Creep))
		})
		total, creep := *largest.Change, *largest.Creep
		return fmt.Sprintf("%s; %s moved by %+.1f%% in total, and %+.1f%% is unexplained",
			r.finding(), largest.Name, 100*total, 100*creep)
	case len(r.Steps) > 0 && len(r.Spans) == 0:
		return r.finding() + "; nothing beyond the noise is unexplained"
	}
	return r.finding()
}

func (r *Result) finding() string {
	found := len(seq.GroupBy(r.Steps, func(s Step) string { return s.Hash }))
	switch {
	case found > 0:
		return fmt.Sprintf("Rows moved at %d of %s", found, ui.Count(r.Commits, "commit"))
	case len(r.Unfinished) > 0:
		return "The search is unfinished"
	case slices.ContainsFunc(r.Rows, func(row Row) bool { return row.hasCreep() || row.Worsened() }):
		return fmt.Sprintf("Creep: rows moved over %s, but at no single one", ui.Count(r.Commits, "commit"))
	}
	return "No row was seen to move in " + ui.Count(r.Commits, "commit")
}

func (s Step) title() string {
	suspects := []string{s.String()}
	for _, other := range s.Or {
		suspects = append(suspects, other.Short()+", which was skipped")
	}
	return strings.Join(suspects, ", or else ")
}

func (r *Result) totalsTable() (title string, table *ui.Table) {
	title = fmt.Sprintf("In total, from %s to %s", git.Abbreviate(r.Good), git.Abbreviate(r.Bad))
	return title, render.Table(r.totalRows()...)
}

func (r *Result) remarks() (remarks []string) {
	for _, row := range seq.Filter(r.Rows, Row.hasCreep) {
		moved := fmt.Sprintf("%s moved by %+.1f%%", row.Name, *row.Creep*100)
		if len(r.Unfinished) == 0 {
			remarks = append(remarks, "Creep: "+moved+" that no single commit explains.")
		} else {
			remarks = append(remarks, "Creep, or steps not yet found: "+moved+" that no commit so far explains.")
		}
	}
	for _, row := range seq.Filter(r.Rows, Row.Failed) {
		remarks = append(remarks, fmt.Sprintf("Not searched: %s: %s.", row.Name, row.Failure.Summary))
	}
	for _, skip := range r.Skipped {
		remarks = append(remarks, fmt.Sprintf("Skipped: %s: %s.", skip.Commit, skip.Reason))
	}
	return append(remarks, r.Warnings...)
}

// Text formats r for a terminal.
func (r *Result) Text(style ui.Style) string {
	var out strings.Builder
	out.WriteString(style.Paint(ui.Bold, ui.Clean(r.headline())+".") + "\n\n")
	for _, step := range r.Steps {
		out.WriteString(ui.Wrap(step.title()) + render.Table(step.Row).Text(style) + "\n")
	}
	title, table := r.totalsTable()
	out.WriteString(title + ":\n" + table.Text(style))
	if remarks := r.remarks(); len(remarks) > 0 {
		out.WriteString("\n" + strings.Join(seq.Map(remarks, ui.Wrap), ""))
	}
	for _, span := range r.Spans {
		out.WriteString("\n" + ui.Wrap(span.String()) + "  " + ui.Clean(span.Command) + "\n")
	}
	return out.String()
}

// Markdown formats r for an issue or a pull request.
func (r *Result) Markdown() string {
	var out strings.Builder
	fmt.Fprintf(&out, "## %s\n\n", ui.EscapeMarkdown(r.headline()))
	for _, step := range r.Steps {
		fmt.Fprintf(&out, "### %s\n\n", ui.EscapeMarkdown(step.title()))
		fmt.Fprintln(&out, render.Table(step.Row).Markdown())
		fmt.Fprintln(&out, render.WhyMarkdown(step.Row.Why))
	}
	title, table := r.totalsTable()
	fmt.Fprintf(&out, "### %s\n\n%s\n", title, table.Markdown())
	unfinished := seq.Map(r.Spans, func(s Span) string { return s.String() + " " + s.Command })
	return out.String() + render.Bullets(slices.Concat(r.remarks(), unfinished))
}
