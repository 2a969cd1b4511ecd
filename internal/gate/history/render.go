package history

import (
	"fmt"
	"path/filepath"
	"slices"

	"github.com/boardbench/boardbench/internal/cli/ui"
	"github.com/boardbench/boardbench/internal/sys/seq"
)

// Text formats r for a terminal.
func (r *Result) Text(style ui.Style) string { return r.document().Text(style) }

// Markdown formats r for an issue or a pull request.
func (r *Result) Markdown() string { return r.document().Markdown() }

func hasStep(p Point) bool  { return p.Step != nil }
func hasRatio(p Point) bool { return p.Ratio != nil }

func (r *Result) document() (d ui.Document) {
	d.AddParagraph(r.headline())
	others := ui.NewTable("benchmark", "oldest>", "newest>", "ratio>", "interval>")
	for _, row := range r.Rows {
		if row.count(hasStep) == 0 && len(r.Rows) > 1 {
			others.Add(r.summaryOf(row)...)
			continue
		}
		d.AddTable(r.titleOf(row), row.table())
		for _, p := range row.Points {
			if p.Step != nil && p.Step.Command != "" {
				text := fmt.Sprintf("To find the %s among %d commits:", p.Step, p.Step.Commits)
				d.AddCommand(text, p.Step.Command)
			}
		}
	}
	if len(others.Rows) > 0 {
		d.AddTable("Without a step", others)
	}
	if remarks := slices.Concat(r.gapRemarks(), r.Warnings); len(remarks) > 0 {
		d.AddParagraph(remarks...)
	}
	d.AddParagraph(r.method())
	if row, ok := seq.Find(r.Rows, func(row Row) bool { return row.Chart != "" }); ok {
		d.AddCommand("Each row's chart is in:", ui.ShellQuote(filepath.Dir(row.Chart)))
	}
	return d
}

func (r *Result) headline() string {
	moved, measured := 0, 0
	for _, row := range r.Rows {
		moved += min(row.count(hasStep), 1)
		measured = len(row.Points)
	}
	text := fmt.Sprintf("%s in %d of %s, at %d of %d commits.",
		ui.Count(r.count(hasStep), "step"), moved, ui.Count(len(r.Rows), "row"), measured, r.Commits)
	if missing := r.count(func(p Point) bool { return p.Interval == nil }); missing > 0 {
		text += fmt.Sprintf(" %d of %s could not be measured.", missing, ui.Count(measured*len(r.Rows), "point"))
	}
	return text
}

func (r *Result) method() string {
	text := fmt.Sprintf("A ratio is a commit's time over that of the oldest one with the row, which ran beside it. "+
		"Intervals are 99%%, and a step exceeds both the noise and %.3g%%.", 100*r.Threshold)
	if unchecked := r.count(func(p Point) bool { return p.Unchecked }); unchecked > 0 {
		text += fmt.Sprintf(" The budget held only short runs for %s, marked ?, "+
			"and those can miss a change that go test -bench would show.", ui.Count(unchecked, "point"))
	}
	return text
}

// titleOf names a row, with its package if the rows are of several.
func (r *Result) titleOf(row Row) string {
	if slices.ContainsFunc(r.Rows, func(other Row) bool { return other.Package != row.Package }) {
		return row.Package + " " + row.Name
	}
	return row.Name
}

func (r Row) table() *ui.Table {
	const maxSubject = 17
	t := ui.NewTable("commit", "", "time>", "allocs>", "ratio>", "interval>", "step>")
	for _, p := range r.Points {
		color, step := ui.Plain, ""
		if p.Step != nil {
			color, step = ui.Green, p.Step.String()
			if p.Step.Change > 0 {
				color = ui.Red
			}
		}
		t.AddColored(color, p.Short(), ui.Shorten(p.Subject, maxSubject),
			ui.OrDash(p.Time, ui.Time), ui.OrDash(p.Allocs, ui.Whole), p.ratioText(), p.intervalText(), step)
	}
	return t
}

// summaryOf returns the cells that compare a row's newest figure with its oldest.
func (r *Result) summaryOf(row Row) []string {
	oldest, _ := row.oldest()
	newest := oldest
	for _, p := range row.Points {
		if p.Ratio != nil {
			newest = p
		}
	}
	from, to := ui.OrDash(oldest.Time, ui.Time), ui.OrDash(newest.Time, ui.Time)
	return []string{r.titleOf(row), from, to, newest.ratioText(), newest.intervalText()}
}

// oldest returns the first point of r that is no gap.
func (r Row) oldest() (Point, bool) { return seq.Find(r.Points, hasRatio) }

func formatRatio(ratio float64) string {
	if 0.1 <= ratio && ratio < 10 {
		return fmt.Sprintf("%.3f", ratio)
	}
	return ui.Number(ratio)
}

func (p Point) ratioText() string {
	if p.Unchecked {
		return "?" + formatRatio(*p.Ratio)
	}
	return ui.OrDash(p.Ratio, formatRatio)
}

func (p Point) intervalText() string {
	switch {
	case p.Ratio == nil:
		return "gap"
	case p.Untouched:
		return "untouched"
	case p.Interval == nil:
		return "?"
	case p.Interval.Low == p.Interval.High:
		return ""
	}
	return formatRatio(p.Interval.Low) + "–" + formatRatio(p.Interval.High)
}

// gapRemarks returns a line for each commit and reason, oldest first.
func (r *Result) gapRemarks() (remarks []string) {
	if len(r.Rows) == 0 {
		return nil
	}
	for i, commit := range r.Rows[0].Points {
		reasonOf := func(row Row) string { return row.Points[i].Gap }
		hasGap := func(row Row) bool { return reasonOf(row) != "" }
		for _, rows := range seq.GroupBy(seq.Filter(r.Rows, hasGap), reasonOf) {
			where := ""
			if len(rows) < len(r.Rows) {
				where = " in " + ui.ShortList(seq.Map(rows, func(row Row) string { return row.Name }))
			}
			remarks = append(remarks, fmt.Sprintf("Gap at %s%s: %s.", commit.Short(), where, reasonOf(rows[0])))
		}
	}
	return remarks
}
