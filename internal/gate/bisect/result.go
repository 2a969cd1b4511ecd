package bisect

import (
	"errors"
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/boardbench/boardbench/internal/cli/exit"
	"github.com/boardbench/boardbench/internal/cli/ui"
	"github.com/boardbench/boardbench/internal/gate/judge"
	"github.com/boardbench/boardbench/internal/gate/render"
	"github.com/boardbench/boardbench/internal/gate/verdict"
)

// version is that of the JSON form of a Result.
const version = 1

// A Result is what a search found.
type Result struct {
	Version    int      `json:"version"`
	Regression bool     `json:"regression"`
	Good       string   `json:"good"`
	Bad        string   `json:"bad"`
	Commits    int      `json:"commits"`
	Threshold  float64  `json:"threshold"`
	Steps      []Step   `json:"steps"` // the oldest first
	Rows       []Row    `json:"rows"`
	Skipped    []Skip   `json:"skipped,omitempty"`
	Unfinished []string `json:"unfinished,omitempty"`       // spans in which a row moved, and the budget ran out
	Spans      []Span   `json:"unfinished_spans,omitempty"` // the same, with more about each
	Warnings   []string `json:"warnings,omitempty"`
}

// A Span is commits that are yet to be searched.
type Span struct {
	Range   string     `json:"range"`
	Commits int        `json:"commits"`
	Row     verdict.ID `json:"row"` // the one that moved most
	Change  float64    `json:"change"`
	Command string     `json:"command"` // to go on
}

func (s Span) String() string {
	return fmt.Sprintf("Unfinished: %s moved by about %+.1f%% in %s, %s. To go on:", s.Row.Name, 100*s.Change, s.Range, ui.Count(s.Commits, "commit"))
}

// A Commit is one of the history.
type Commit struct {
	Hash    string `json:"commit"`
	Subject string `json:"subject"`
	index   int
}

func (c Commit) String() string { return c.Hash[:12] + " " + c.Subject }

// A Step is a commit at which a row moved.
type Step struct {
	Commit
	Or  []Commit    `json:"or,omitempty"` // skipped just before it, and so as likely to be the cause
	Row verdict.Row `json:"row"`
}

// A Row is a benchmark from the good commit to the bad one.
type Row struct {
	verdict.Row
	Creep *float64 `json:"creep,omitempty"` // the change that no step explains
}

// A Skip is a commit that could not be measured.
type Skip struct {
	Commit
	Reason string `json:"reason"`
}

// Outcome returns the error that the search ends in, if any.
func (r *Result) Outcome() error {
	switch {
	case slices.ContainsFunc(r.Steps, func(s Step) bool { return s.Row.Worsened() }):
		return exit.Findingf("found a commit that made a row worse")
	case len(r.Unfinished) > 0:
		return errors.New("the budget ran out before the search was done: raise --budget, or go on from a span that it names")
	case r.Regression:
		return exit.Findingf("a row got worse, though at no single commit")
	}
	return judge.Failures(r.ends())
}

func (r *Result) ends() (rows []verdict.Row) {
	for _, row := range r.Rows {
		rows = append(rows, row.Row)
	}
	return rows
}

// headline says what was found, and how much of the largest change is not explained by it.
func (r *Result) headline() string {
	var most Row
	for _, row := range r.Rows {
		if row.Creep != nil && (most.Creep == nil || math.Abs(*row.Creep) > math.Abs(*most.Creep)) {
			most = row
		}
	}
	switch {
	case most.Creep != nil:
		return fmt.Sprintf("%s; %s moved by %+.1f%% in all, and %+.1f%% is unexplained", r.finding(), most.Name, 100**most.Change, 100**most.Creep)
	case len(r.Steps) > 0 && len(r.Spans) == 0:
		return r.finding() + "; nothing beyond the noise is unexplained"
	}
	return r.finding()
}

func (r *Result) finding() string {
	var commits []string
	for _, step := range r.Steps {
		commits = append(commits, step.Hash)
	}
	found := len(slices.Compact(commits))
	switch {
	case found > 0:
		return fmt.Sprintf("Rows moved at %d of %s", found, ui.Count(r.Commits, "commit"))
	case len(r.Unfinished) > 0:
		return "The search is unfinished"
	case slices.ContainsFunc(r.Rows, func(row Row) bool { return row.Creep != nil || row.Worsened() }):
		return fmt.Sprintf("Creep: rows moved over %s, but at no single one", ui.Count(r.Commits, "commit"))
	}
	return "No row was seen to move in " + ui.Count(r.Commits, "commit")
}

func (s Step) title() string {
	suspects := []string{s.String()}
	for _, other := range s.Or {
		suspects = append(suspects, other.Hash[:12]+", which was skipped")
	}
	return strings.Join(suspects, ", or else ")
}

func (r *Result) inAll() (title string, t *ui.Table) {
	return fmt.Sprintf("In all, from %s to %s", r.Good[:12], r.Bad[:12]), render.Table(r.ends()...)
}

func (r *Result) remarks() (remarks []string) {
	for _, row := range r.Rows {
		if row.Creep != nil && len(r.Unfinished) == 0 {
			remarks = append(remarks, fmt.Sprintf("Creep: %s moved by %+.1f%% that no single commit explains.", row.Name, 100**row.Creep))
		} else if row.Creep != nil {
			remarks = append(remarks, fmt.Sprintf("Creep, or steps not yet found: %s moved by %+.1f%% that no commit so far explains.", row.Name, 100**row.Creep))
		}
	}
	for _, row := range r.Rows {
		if row.Failure != nil {
			remarks = append(remarks, fmt.Sprintf("Not searched: %s: %s.", row.Name, row.Failure.Summary))
		}
	}
	for _, skip := range r.Skipped {
		remarks = append(remarks, fmt.Sprintf("Skipped: %s: %s.", skip.Commit, skip.Reason))
	}
	return append(remarks, r.Warnings...)
}

// Text returns r for a terminal.
func (r *Result) Text(style ui.Style) string {
	var out strings.Builder
	out.WriteString(style.Paint(ui.Bold, ui.Clean(r.headline())+".") + "\n\n")
	for _, step := range r.Steps {
		out.WriteString(ui.Wrap(step.title()) + render.Table(step.Row).Text(style) + "\n")
	}
	title, t := r.inAll()
	out.WriteString(title + ":\n" + t.Text(style))
	for i, remark := range r.remarks() {
		if i == 0 {
			out.WriteString("\n")
		}
		out.WriteString(ui.Wrap(remark))
	}
	for _, span := range r.Spans {
		out.WriteString("\n" + ui.Wrap(span.String()) + "  " + ui.Clean(span.Command) + "\n")
	}
	return out.String()
}

// Markdown returns r for an issue or a pull request.
func (r *Result) Markdown() string {
	var out strings.Builder
	fmt.Fprintf(&out, "## %s\n\n", ui.EscapeMarkdown(r.headline()))
	for _, step := range r.Steps {
		fmt.Fprintf(&out, "### %s\n\n%s\n%s\n", ui.EscapeMarkdown(step.title()), render.Table(step.Row).Markdown(), render.WhyMarkdown(step.Row.Why))
	}
	title, t := r.inAll()
	fmt.Fprintf(&out, "### %s\n\n%s\n", title, t.Markdown())
	for _, remark := range r.remarks() {
		out.WriteString("- " + ui.EscapeMarkdown(remark) + "\n")
	}
	for _, span := range r.Spans {
		out.WriteString("- " + ui.EscapeMarkdown(span.String()+" "+span.Command) + "\n")
	}
	return out.String()
}
