// Package render shows a judged comparison as text or Markdown.
package render

import (
	"fmt"
	"slices"
	"strings"

	"github.com/boardbench/boardbench/internal/cli/ui"
	"github.com/boardbench/boardbench/internal/gate/verdict"
)

// A Comparison shows the judged comparison that it embeds, and has the same JSON.
type Comparison struct{ *verdict.Comparison }

// Text returns c for a terminal.
func (c Comparison) Text(style ui.Style) string {
	title, tally := c.Headline()
	headline := style.Paint(ui.Bold, ui.Clean(title+": "+tally+".")) + "\n"
	v := newView(c)
	sections := []string{headline}
	for _, table := range withRows(v.list(untouched), v.list(unchecked), v.timeTable(c.Filter(verdict.Row.Sampled)), v.unitTable()) {
		sections = append(sections, table.Text(style))
	}
	for _, paragraphs := range [][]string{v.remarks(), c.Warnings, {c.method()}} {
		if len(paragraphs) > 0 {
			sections = append(sections, concat(paragraphs, ui.Wrap))
		}
	}
	if c.Benchstat != "" {
		sections = append(sections, "To see the raw samples:\n  "+ui.Clean(c.Benchstat)+"\n")
	}
	const screen = 24
	text := strings.Join(sections, "\n")
	if strings.Count(text, "\n") > screen {
		text += "\n" + headline
	}
	return text
}

// Markdown returns c for a pull request: the verdict first, and unchanged rows folded.
func (c Comparison) Markdown() string {
	var out strings.Builder
	title, tally := c.Headline()
	fmt.Fprintf(&out, "## %s\n\n%s.\n\n", title, ui.EscapeMarkdown(tally))
	v := newView(c)
	changed := func(r verdict.Row) bool { return r.Worsened() || r.Verdict == verdict.Faster }
	improved := c.Filter(func(r verdict.Row) bool { return changed(r) && !r.Worsened() })
	for _, table := range withRows(v.timeTable(append(c.Filter(verdict.Row.Worsened), improved...)), v.unitTable()) {
		out.WriteString(table.Markdown() + "\n")
	}
	for _, row := range c.Filter(func(r verdict.Row) bool { return r.Why != nil }) {
		fmt.Fprintf(&out, "#### %s, in one op\n\n%s\n", ui.EscapeMarkdown(v.label(row)), WhyMarkdown(row.Why))
	}
	if remarks := v.remarks(); len(remarks) > 0 {
		fmt.Fprintf(&out, "#### Remarks\n\n%s\n", concat(remarks, bullet))
	}
	for _, warning := range c.Warnings {
		out.WriteString("> " + ui.EscapeMarkdown(warning) + "\n\n")
	}
	out.WriteString(ui.EscapeMarkdown(c.method()) + "\n")
	for _, shown := range []verdict.Verdict{verdict.Inconclusive, verdict.Same, unchecked, untouched} {
		table := v.list(shown)
		if shown == verdict.Inconclusive || shown == verdict.Same {
			table = v.timeTable(c.Filter(func(r verdict.Row) bool { return shownAs(r) == shown && !changed(r) }))
		}
		if len(table.Rows) > 0 {
			fmt.Fprintf(&out, "\n<details><summary>%d %s</summary>\n\n%s\n</details>\n", len(table.Rows), shown, table.Markdown())
		}
	}
	return out.String()
}

func withRows(tables ...*ui.Table) []*ui.Table {
	return slices.DeleteFunc(tables, func(t *ui.Table) bool { return len(t.Rows) == 0 })
}

// concat formats each of lines and joins the results.
func concat(lines []string, format func(string) string) string {
	var text strings.Builder
	for _, line := range lines {
		text.WriteString(format(line))
	}
	return text.String()
}

func bullet(line string) string { return "- " + ui.EscapeMarkdown(line) + "\n" }
