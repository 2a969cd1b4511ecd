// Package render shows a judged comparison as text or Markdown.
package render

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/boardbench/boardbench/internal/cli/ui"
	"github.com/boardbench/boardbench/internal/gate/verdict"
)

// A Comparison shows the judged comparison that it embeds, and has the same JSON.
type Comparison struct {
	*verdict.Comparison
	// Verbose lists the rows that were not sampled, and says of each other what it reaches.
	Verbose bool `json:"-"`
}

// Text returns c for a terminal.
func (c Comparison) Text(style ui.Style) string {
	title, tally := c.Headline()
	headline := style.Paint(ui.Bold, ui.Clean(title+": "+tally+".")) + "\n"
	v := newView(c)
	sections := []string{headline}
	tables := []*ui.Table{v.withGeomean(v.timeTable(findingsFirst(c.Filter(verdict.Row.Sampled)))), v.unitTable()}
	if c.Verbose {
		tables = append(tables, v.list(unchecked), v.list(untouched))
	}
	for _, table := range withRows(tables...) {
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
	for _, table := range withRows(v.withGeomean(v.timeTable(findingsFirst(c.Filter(isFinding)))), v.unitTable()) {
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
			table = v.timeTable(c.Filter(func(r verdict.Row) bool { return shownAs(r) == shown && !isFinding(r) }))
		}
		out.WriteString(folded(table, string(shown)))
	}
	return out.String() + folded(v.touchedTable(), "touched, and by what")
}

func folded(t *ui.Table, about string) string {
	if len(t.Rows) == 0 {
		return ""
	}
	return fmt.Sprintf("\n<details><summary>%d %s</summary>\n\n%s\n</details>\n", len(t.Rows), about, t.Markdown())
}

func isFinding(r verdict.Row) bool { return r.Worsened() || r.Verdict == verdict.Faster }

// findingsFirst orders rows: regressions, other findings, doubts, and the rest. Findings go by their size.
func findingsFirst(rows []verdict.Row) []verdict.Row {
	rank := func(r verdict.Row) int {
		return slices.Index([]bool{r.Regression(), r.Worsened(), r.Verdict == verdict.Faster, r.Verdict == verdict.Inconclusive, true}, true)
	}
	size := func(r verdict.Row) float64 {
		if !isFinding(r) || r.Change == nil {
			return 0
		}
		return math.Abs(*r.Change)
	}
	slices.SortStableFunc(rows, func(a, b verdict.Row) int { return cmp.Or(rank(a)-rank(b), cmp.Compare(size(b), size(a))) })
	return rows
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

func (c Comparison) method() string {
	text := fmt.Sprintf("Old is %s, new is %s. Intervals are %.0f%%, and the threshold is %s.", c.Old, c.New, 100*c.Confidence, c.thresholds())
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
	if c.Geomean != nil {
		text += fmt.Sprintf(" The geometric mean is of the %d sampled rows.", c.Geomean.Rows)
	}
	if c.Any(func(r verdict.Row) bool { return r.Untouched }) {
		text += " Untouched rows run and read nothing that differs; --verbose lists them, and --all samples them too."
	}
	if c.Any(func(r verdict.Row) bool { return r.Unchecked }) {
		text += " Unchecked rows had only short runs, which can miss a change that go test -bench would show; a larger --budget checks more."
	}
	if c.Shard != nil {
		text += fmt.Sprintf(" This is shard %d/%d: join them all with compare --merge.", c.Shard.Index, c.Shard.Count)
	}
	return text
}

func (c Comparison) thresholds() string {
	all := []string{fmt.Sprintf("%.4g%%", 100*c.Threshold)}
	for _, o := range c.Overrides {
		if o.Threshold == nil {
			all = append(all, "off for "+o.For)
		} else {
			all = append(all, fmt.Sprintf("%.4g%% for %s", 100**o.Threshold, o.For))
		}
	}
	return strings.Join(all, ", ")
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
