// Package render formats a judged comparison as text or Markdown.
package render

import (
	"fmt"
	"slices"
	"strings"

	"github.com/boardbench/boardbench/internal/cli/ui"
	"github.com/boardbench/boardbench/internal/gate/verdict"
	"github.com/boardbench/boardbench/internal/sys/seq"
)

// A Comparison formats the judged comparison that it embeds, and has the same JSON.
type Comparison struct {
	*verdict.Comparison
	// Verbose lists every row and remark, and says what touched each sampled row.
	Verbose bool `json:"-"`
}

// screenLines is the assumed height of a terminal.
// Longer output repeats its headline at the end, because the top will have scrolled away.
const screenLines = 24

// Text formats c for a terminal.
func (c Comparison) Text(style ui.Style) string {
	title, summary := c.Headline()
	headline := style.Paint(ui.Bold, ui.Clean(title+": "+summary+".")) + "\n"
	sections := []string{headline}

	v := newView(c)
	times, _ := v.summaryTable()
	tables := []*ui.Table{times, v.shortened(v.unitTable()), v.shortened(v.addedTable())}
	if c.Verbose {
		tables = append(tables, v.nameTable(unchecked), v.nameTable(untouched))
	}
	for _, table := range nonEmpty(tables...) {
		sections = append(sections, table.Text(style))
	}
	for _, paragraphs := range [][]string{v.remarks(), c.Warnings, {c.methodNote()}} {
		if len(paragraphs) > 0 {
			sections = append(sections, formatEach(paragraphs, ui.Wrap))
		}
	}
	if c.Benchstat != "" {
		sections = append(sections, "To see the raw samples:\n  "+ui.Clean(c.Benchstat)+"\n")
	}

	text := strings.Join(sections, "\n")
	if strings.Count(text, "\n") > screenLines {
		text += "\n" + headline
	}
	return text
}

// Markdown formats c for a pull request: the findings come first, and the other rows are collapsed.
func (c Comparison) Markdown() string {
	var out strings.Builder
	title, summary := c.Headline()
	fmt.Fprintf(&out, "## %s\n\n%s.\n\n", title, ui.EscapeMarkdown(summary))

	v := newView(c)
	v.Verbose, v.onlyMoved = false, true
	times, shown := v.summaryTable()
	for _, table := range nonEmpty(times, v.shortened(v.unitTable()), v.shortened(v.addedTable())) {
		out.WriteString(table.Markdown() + "\n")
	}
	for _, row := range shown {
		if row.Why != nil {
			fmt.Fprintf(&out, "#### %s, in one op\n\n%s\n", ui.EscapeMarkdown(v.label(row)), WhyMarkdown(row.Why))
		}
	}
	if remarks := v.remarks(); len(remarks) > 0 {
		fmt.Fprintf(&out, "#### Remarks\n\n%s\n", Bullets(remarks))
	}
	for _, warning := range c.Warnings {
		out.WriteString("> " + ui.EscapeMarkdown(warning) + "\n\n")
	}
	out.WriteString(ui.EscapeMarkdown(c.methodNote()) + "\n")
	return out.String() + v.collapsedSections(len(shown))
}

// collapsedSections returns what the visible part of the Markdown leaves out. That part shows so many sampled rows.
func (v view) collapsedSections(shown int) (text string) {
	if sampled := findingsFirst(v.Filter(verdict.Row.Sampled)); len(sampled) > shown {
		text += collapsed(v.timeTable(sampled), "sampled")
	}
	if units := v.unitTable(); len(units.Rows) > maxRows {
		text += collapsed(units, "changes in other units")
	}
	if added := v.addedTable(); len(added.Rows) > maxRows {
		text += collapsed(added, "added")
	}
	text += collapsed(v.nameTable(unchecked), "unchecked") + collapsed(v.nameTable(untouched), "untouched")
	text += collapsed(v.touchedTable(), "touched, and by what")

	visible := v.remarks()
	v.Verbose = true
	if all := v.remarks(); !slices.Equal(all, visible) {
		text += "\n<details><summary>all remarks</summary>\n\n" + Bullets(all) + "\n</details>\n"
	}
	return text
}

// collapsed returns t inside a <details> element, or "" if it has no rows.
func collapsed(t *ui.Table, label string) string {
	if len(t.Rows) == 0 {
		return ""
	}
	return fmt.Sprintf("\n<details><summary>%d %s</summary>\n\n%s\n</details>\n", len(t.Rows), label, t.Markdown())
}

// nonEmpty returns the tables that have rows.
func nonEmpty(tables ...*ui.Table) []*ui.Table {
	return slices.DeleteFunc(tables, func(t *ui.Table) bool { return len(t.Rows) == 0 })
}

// formatEach formats each of lines and concatenates the results.
func formatEach(lines []string, format func(string) string) string {
	return strings.Join(seq.Map(lines, format), "")
}

// Bullets formats lines as a Markdown list.
func Bullets(lines []string) string {
	return formatEach(lines, func(line string) string { return "- " + ui.EscapeMarkdown(line) + "\n" })
}

// detailLine formats line for a terminal, indented below a table row.
func detailLine(line string) string { return ui.WrapIndented("  ", "    ", line) }
