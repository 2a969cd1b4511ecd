package verdict

import (
	"cmp"
	"fmt"
	"path"
	"slices"
	"strings"

	"github.com/boardbench/boardbench/internal/cli/ui"
)

// Headline gives the verdict on the whole change, and the rows' tally.
func (c *Comparison) Headline() (verdict, tally string) {
	counts := map[Verdict]int{}
	rose, compared := 0, false
	for _, row := range c.Rows {
		counts[row.Verdict]++
		compared = compared || row.Samples != nil
		if row.AllocsRose {
			rose++
		}
	}
	var parts []string
	for _, v := range []Verdict{Slower, Faster, Same, Inconclusive, Added, Removed, NotCompared} {
		if counts[v] > 0 {
			parts = append(parts, fmt.Sprintf("%d %s", counts[v], v))
		}
	}
	if tally = strings.Join(parts, ", "); rose > 0 {
		tally += fmt.Sprintf("; %d with more allocations", rose)
	}
	switch {
	case c.Regression:
		return "Regression", tally
	case !compared:
		return "Nothing to compare", cmp.Or(tally, "no rows")
	}
	return "No regression found", tally
}

// Text returns c for a terminal.
func (c *Comparison) Text(style ui.Style) string {
	var out strings.Builder
	if rows := c.filter(func(r Row) bool { return r.Samples != nil }); len(rows) > 0 {
		out.WriteString(c.table(rows).Text(style) + "\n")
	}
	for _, paragraphs := range [][]string{c.remarks(), c.Warnings, {c.method()}} {
		for _, paragraph := range paragraphs {
			out.WriteString(ui.Wrap(paragraph))
		}
		if len(paragraphs) > 0 {
			out.WriteString("\n")
		}
	}
	if c.Benchstat != "" {
		out.WriteString("To see the raw samples:\n  " + ui.Clean(c.Benchstat) + "\n\n")
	}
	verdict, tally := c.Headline()
	return out.String() + style.Paint(ui.Bold, strings.TrimSpace(ui.Wrap(verdict+": "+tally+"."))) + "\n"
}

// Markdown returns c for a pull request: the verdict first, and unchanged rows folded.
func (c *Comparison) Markdown() string {
	var out strings.Builder
	verdict, tally := c.Headline()
	fmt.Fprintf(&out, "## %s\n\n%s.\n\n", verdict, tally)
	changed := func(r Row) bool { return r.Regression() || r.Verdict == Faster }
	if rows := slices.Concat(c.filter(Row.Regression), c.filter(func(r Row) bool { return changed(r) && !r.Regression() })); len(rows) > 0 {
		out.WriteString(c.table(rows).Markdown() + "\n")
	}
	if remarks := c.remarks(); len(remarks) > 0 {
		for _, remark := range remarks {
			out.WriteString("- " + ui.EscapeMarkdown(remark) + "\n")
		}
		out.WriteString("\n")
	}
	for _, v := range []Verdict{Inconclusive, Same} {
		if rows := c.filter(func(r Row) bool { return r.Verdict == v && !changed(r) }); len(rows) > 0 {
			fmt.Fprintf(&out, "<details><summary>%d %s</summary>\n\n%s\n</details>\n\n", len(rows), v, c.table(rows).Markdown())
		}
	}
	for _, warning := range c.Warnings {
		out.WriteString("> " + ui.EscapeMarkdown(warning) + "\n\n")
	}
	return out.String() + ui.EscapeMarkdown(c.method()) + "\n"
}

func (c *Comparison) filter(keep func(Row) bool) []Row {
	return slices.DeleteFunc(slices.Clone(c.Rows), func(r Row) bool { return !keep(r) })
}

func (c *Comparison) table(rows []Row) *ui.Table {
	t := ui.NewTable("benchmark", "old>", "new>", "change>", "interval>", "verdict")
	for _, row := range rows {
		interval, verdict, color := "?", string(row.Verdict), ui.Plain
		if row.Interval != nil {
			interval = fmt.Sprintf("%+.1f..%+.1f%%", 100*row.Interval.Low, 100*row.Interval.High)
		}
		if row.AllocsRose {
			verdict += " +allocs"
		}
		if row.Regression() {
			color = ui.Red
		} else if row.Verdict == Faster {
			color = ui.Green
		}
		t.AddColored(color, c.label(row), ui.Time(row.Time.Old), ui.Time(row.Time.New), fmt.Sprintf("%+.1f%%", 100**row.Change), interval, verdict)
	}
	return t
}

// remarks says what the table cannot: allocations, and the rows that have no figures.
func (c *Comparison) remarks() (remarks []string) {
	for _, row := range c.Rows {
		switch name := c.label(row); {
		case row.AllocsRose && row.Allocs != nil && row.Allocs.New > row.Allocs.Old:
			remarks = append(remarks, fmt.Sprintf("More allocations: %s went from %g to %g allocs/op.", name, row.Allocs.Old, row.Allocs.New))
		case row.AllocsRose:
			remarks = append(remarks, fmt.Sprintf("More allocations: %s went from 0 B/op to more.", name))
		case row.Verdict == Added:
			remarks = append(remarks, "Added: "+name)
		case row.Verdict == Removed:
			remarks = append(remarks, "Removed: "+name)
		case row.Verdict == NotCompared:
			remarks = append(remarks, fmt.Sprintf("Not compared: %s: %s.", name, row.Note))
		}
	}
	return remarks
}

// label gives as much of the package as tells rows apart.
func (c *Comparison) label(row Row) string {
	prefix := ""
	for _, other := range c.Rows {
		if other.Package != row.Package {
			if prefix = path.Base(row.Package) + "."; path.Base(other.Package) == path.Base(row.Package) {
				return row.Package + "." + row.Name
			}
		}
	}
	return prefix + row.Name
}

func (c *Comparison) method() string {
	text := fmt.Sprintf("Old is %s, new is %s. Intervals are %.0f%%, and the threshold is %.4g%%.", c.Old, c.New, 100*c.Confidence, 100*c.Threshold)
	var layouts []int
	for _, row := range c.Rows {
		if row.Samples != nil && c.Method == Layouts {
			layouts = append(layouts, len(row.Samples.Old))
		}
	}
	if len(layouts) > 0 {
		span := fmt.Sprint(slices.Max(layouts))
		if fewest := slices.Min(layouts); fewest < slices.Max(layouts) {
			span = fmt.Sprint(fewest, " to ", span)
		}
		text += " Rows were sampled over " + span + " link layouts."
		if slices.ContainsFunc(c.Rows, func(r Row) bool { return r.Verdict == Inconclusive }) {
			text += " A larger --budget or a narrower --bench tightens inconclusive rows."
		}
	}
	if c.Shard != nil {
		text += fmt.Sprintf(" This is shard %d/%d: join them all with compare --merge.", c.Shard.Index, c.Shard.Count)
	}
	return text
}
