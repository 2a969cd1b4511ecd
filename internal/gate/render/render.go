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
	sections := []string{headline}
	v := newView(c)
	for _, table := range []*ui.Table{
		v.untouchedTable(), v.timeTable(c.Filter(func(r verdict.Row) bool { return r.Samples != nil })), v.unitTable(),
	} {
		if len(table.Rows) > 0 {
			sections = append(sections, table.Text(style))
		}
	}
	for _, paragraphs := range [][]string{v.remarks(), c.Warnings, {c.method()}} {
		var text strings.Builder
		for _, paragraph := range paragraphs {
			text.WriteString(ui.Wrap(paragraph))
		}
		if len(paragraphs) > 0 {
			sections = append(sections, text.String())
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
	for _, table := range []*ui.Table{
		v.timeTable(slices.Concat(c.Filter(verdict.Row.Worsened), c.Filter(func(r verdict.Row) bool { return changed(r) && !r.Worsened() }))), v.unitTable(),
	} {
		if len(table.Rows) > 0 {
			out.WriteString(table.Markdown() + "\n")
		}
	}
	for _, row := range c.Filter(func(r verdict.Row) bool { return r.Why != nil }) {
		fmt.Fprintf(&out, "#### %s, in one op\n\n%s\n", ui.EscapeMarkdown(v.label(row)), WhyMarkdown(row.Why))
	}
	if remarks := v.remarks(); len(remarks) > 0 {
		out.WriteString("#### Remarks\n\n")
		for _, remark := range remarks {
			out.WriteString("- " + ui.EscapeMarkdown(remark) + "\n")
		}
		out.WriteString("\n")
	}
	for _, warning := range c.Warnings {
		out.WriteString("> " + ui.EscapeMarkdown(warning) + "\n\n")
	}
	out.WriteString(ui.EscapeMarkdown(c.method()) + "\n")
	for _, shown := range []verdict.Verdict{verdict.Inconclusive, verdict.Same, untouched} {
		table := v.untouchedTable()
		if shown != untouched {
			table = v.timeTable(c.Filter(func(r verdict.Row) bool { return shownAs(r) == shown && !changed(r) }))
		}
		if len(table.Rows) > 0 {
			fmt.Fprintf(&out, "\n<details><summary>%d %s</summary>\n\n%s\n</details>\n", len(table.Rows), shown, table.Markdown())
		}
	}
	return out.String()
}

func (c Comparison) method() string {
	text := fmt.Sprintf("Old is %s, new is %s. Intervals are %.0f%%, and the threshold is %.4g%%.", c.Old, c.New, 100*c.Confidence, 100*c.Threshold)
	var linkOrders []int
	for _, row := range c.Rows {
		if row.Samples != nil && c.Method == verdict.Paired {
			linkOrders = append(linkOrders, len(row.Samples.Old))
		}
	}
	if len(linkOrders) > 0 {
		span := fmt.Sprint(slices.Max(linkOrders))
		if fewest := slices.Min(linkOrders); fewest < slices.Max(linkOrders) {
			span = fmt.Sprint(fewest, " to ", span)
		}
		text += fmt.Sprintf(" Rows were sampled over %s link orders, by %s.", span, c.clocks())
		if slices.ContainsFunc(c.Rows, func(r verdict.Row) bool {
			return r.Verdict == verdict.Inconclusive && len(r.Samples.Old) < verdict.MaxOrders
		}) {
			text += " A larger --budget or a narrower --bench tightens inconclusive rows."
		}
	}
	if slices.ContainsFunc(c.Rows, func(r verdict.Row) bool { return r.Untouched }) {
		text += " Untouched rows run and read nothing that differs; --all samples them too."
	}
	if c.Shard != nil {
		text += fmt.Sprintf(" This is shard %d/%d: join them all with compare --merge.", c.Shard.Index, c.Shard.Count)
	}
	return text
}

func (c Comparison) uses(clock verdict.Clock) bool {
	return slices.ContainsFunc(c.Rows, func(r verdict.Row) bool { return r.Clock == clock })
}

func (c Comparison) clocks() string {
	switch {
	case !c.uses(verdict.WallClock):
		return "the CPU clock"
	case !c.uses(verdict.CPUClock):
		return "the wall clock"
	}
	return "the CPU clock, or by the wall clock if they wait or run in parallel"
}
