// Package render formats a judged comparison as text or Markdown.
package render

import (
	"fmt"
	"slices"
	"strings"

	"github.com/boardbench/boardbench/internal/cli/ui"
	"github.com/boardbench/boardbench/internal/gate/verdict"
)

// A Comparison formats the judged comparison that it embeds, and has the same JSON.
type Comparison struct {
	*verdict.Comparison
	// Verbose also lists the rows that were not sampled, and says what touched each of the others.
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
	sampled := findingsFirst(c.Filter(verdict.Row.Sampled))
	tables := []*ui.Table{v.withGeomean(v.timeTable(sampled)), v.unitTable()}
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
	findings := findingsFirst(c.Filter(isFinding))
	for _, table := range nonEmpty(v.withGeomean(v.timeTable(findings)), v.unitTable()) {
		out.WriteString(table.Markdown() + "\n")
	}
	for _, row := range c.Rows {
		if row.Why != nil {
			fmt.Fprintf(&out, "#### %s, in one op\n\n%s\n", ui.EscapeMarkdown(v.label(row)), WhyMarkdown(row.Why))
		}
	}
	if remarks := v.remarks(); len(remarks) > 0 {
		fmt.Fprintf(&out, "#### Remarks\n\n%s\n", formatEach(remarks, bullet))
	}
	for _, warning := range c.Warnings {
		out.WriteString("> " + ui.EscapeMarkdown(warning) + "\n\n")
	}
	out.WriteString(ui.EscapeMarkdown(c.methodNote()) + "\n")

	for _, shown := range []verdict.Verdict{verdict.Inconclusive, verdict.Same} {
		rows := slices.DeleteFunc(c.Filter(isShownAs(shown)), isFinding)
		out.WriteString(collapsed(v.timeTable(rows), string(shown)))
	}
	for _, shown := range []verdict.Verdict{unchecked, untouched} {
		out.WriteString(collapsed(v.nameTable(shown), string(shown)))
	}
	out.WriteString(collapsed(v.touchedTable(), "touched, and by what"))
	return out.String()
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
	var text strings.Builder
	for _, line := range lines {
		text.WriteString(format(line))
	}
	return text.String()
}

// bullet formats line as an item of a Markdown list.
func bullet(line string) string { return "- " + ui.EscapeMarkdown(line) + "\n" }

// detailLine formats line for a terminal, indented below a table row.
func detailLine(line string) string { return ui.WrapIndented("  ", "    ", line) }
