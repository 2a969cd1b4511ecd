// Package render shows a judged comparison as text or Markdown.
package render

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/boardbench/boardbench/internal/cli/ui"
	"github.com/boardbench/boardbench/internal/gate/judge"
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

// These stand in for the verdict of a row that needed no samples.
const (
	untouched verdict.Verdict = "untouched"
	unchecked verdict.Verdict = "unchecked"
)

func shownAs(r verdict.Row) verdict.Verdict {
	switch {
	case r.Unreached():
		return unchecked
	case r.Untouched:
		return untouched
	}
	return r.Verdict
}

// Headline gives the verdict on the whole change, and the rows' tally.
func (c Comparison) Headline() (title, tally string) {
	starved := c.Count(func(r verdict.Row) bool { return r.Starved || r.UnstableName })
	missed := c.Count(func(r verdict.Row) bool { return r.Unchecked })
	switch doubt, _ := judge.Doubt(c.Filter(verdict.Row.Sampled)); {
	case len(c.Failures) > 0:
		title = "A run failed"
	case c.Regression:
		title = "Regression"
	case !c.Any(verdict.Row.Compared):
		title = "Nothing was compared"
	case starved > 0:
		title = fmt.Sprintf("No verdict on %s", ui.Count(starved, "row"))
	case math.IsInf(doubt, 1):
		title = "A slowdown of any size could be hiding"
	case doubt > c.Threshold:
		title = fmt.Sprintf("A slowdown of up to %.1f%% could be hiding", judge.PercentUp(doubt))
	case c.Any(verdict.Row.Worsened):
		title = "Only accepted regressions"
	case missed > 0:
		title = fmt.Sprintf("No regression seen, with %s unchecked", ui.Count(missed, "row"))
	case c.Any(verdict.Is(verdict.NotCompared)):
		title = "No regression in the rows compared"
	default:
		title = "No regression found"
	}
	return title, c.tally()
}

func (c Comparison) tally() string {
	var parts []string
	add := func(what string, counts func(verdict.Row) bool) {
		if n := c.Count(counts); n > 0 {
			parts = append(parts, fmt.Sprintf("%d %s", n, what))
		}
	}
	for _, v := range []verdict.Verdict{verdict.Slower, verdict.Faster, verdict.Same, verdict.Inconclusive, untouched, unchecked, verdict.Added, verdict.Removed, verdict.NotCompared} {
		add(string(v), func(r verdict.Row) bool { return shownAs(r) == v })
	}
	parts = []string{cmp.Or(strings.Join(parts, ", "), "no rows")} // the clauses that follow count rows a second time
	add("with more allocations", func(r verdict.Row) bool { return r.AllocsRose })
	for _, unit := range c.Gates {
		worse := func(u verdict.UnitChange) bool { return u.Unit == unit && u.Regression() }
		add("with worse "+unit, func(r verdict.Row) bool { return slices.ContainsFunc(r.Units, worse) })
	}
	add("with too few samples", func(r verdict.Row) bool { return r.Starved && c.Regression })
	add("sampled but unchecked", func(r verdict.Row) bool { return r.Unchecked && r.Sampled() })
	add("without samples and unchecked", func(r verdict.Row) bool { return r.Unchecked && !r.Sampled() && !r.Unreached() })
	if c.Quick {
		parts = append(parts, "--quick, so not checked against go test")
	}
	return strings.Join(parts, "; ")
}

func (c Comparison) method() string {
	text := fmt.Sprintf("Old is %s, new is %s. Intervals are %.0f%%, and the threshold is %.4g%%.", c.Old, c.New, 100*c.Confidence, 100*c.Threshold)
	if c.Method == verdict.Paired && c.Any(verdict.Row.Sampled) {
		fewest, most := math.MaxInt, 0
		for _, row := range c.Filter(verdict.Row.Sampled) {
			fewest, most = min(fewest, len(row.Samples.Old)), max(most, len(row.Samples.Old))
		}
		span := fmt.Sprint(most)
		if fewest < most {
			span = fmt.Sprint(fewest, " to ", most)
		}
		text += fmt.Sprintf(" Rows were sampled over %s link orders, by %s.", span, c.clocks())
		unfinished := func(r verdict.Row) bool { return len(r.Samples.Old) < verdict.MaxOrders }
		if slices.ContainsFunc(c.Filter(verdict.Is(verdict.Inconclusive)), unfinished) {
			text += " A larger --budget or a narrower --bench tightens inconclusive rows."
		}
	}
	if c.Any(func(r verdict.Row) bool { return r.Untouched }) {
		text += " Untouched rows run and read nothing that differs; --all samples them too."
	}
	if c.Any(func(r verdict.Row) bool { return r.Unchecked }) {
		text += " Unchecked rows had only short runs, which can miss a change that go test -bench would show; a larger --budget checks more."
	}
	if c.Shard != nil {
		text += fmt.Sprintf(" This is shard %d/%d: join them all with compare --merge.", c.Shard.Index, c.Shard.Count)
	}
	return text
}

func (c Comparison) uses(clock verdict.Clock) bool {
	return c.Any(func(r verdict.Row) bool { return r.Clock == clock })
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
