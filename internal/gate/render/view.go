package render

import (
	"fmt"
	"maps"
	"math"
	"path"
	"slices"
	"strconv"
	"strings"

	"github.com/boardbench/boardbench/internal/cli/ui"
	"github.com/boardbench/boardbench/internal/gate/judge"
	"github.com/boardbench/boardbench/internal/gate/verdict"
)

// A view makes the tables and sentences that every format shows.
type view struct {
	Comparison
	prefixes map[string]string // as much of each package as tells rows apart
}

func newView(c Comparison) view {
	v := view{c, map[string]string{}}
	sharing := map[string]int{}
	for _, row := range c.Rows {
		if _, seen := v.prefixes[row.Package]; !seen {
			v.prefixes[row.Package] = ""
			sharing[path.Base(row.Package)]++
		}
	}
	for pkg := range v.prefixes {
		if sharing[path.Base(pkg)] > 1 {
			v.prefixes[pkg] = pkg + "."
		} else if len(v.prefixes) > 1 && pkg != "" {
			v.prefixes[pkg] = path.Base(pkg) + "."
		}
	}
	return v
}

func (v view) label(row verdict.Row) string { return v.prefixes[row.Package] + row.Name }

// list names the rows that are shown in one way and have no figures.
func (v view) list(shown verdict.Verdict) *ui.Table {
	t := ui.NewTable("benchmark", "verdict")
	for _, row := range v.Filter(func(r verdict.Row) bool { return shownAs(r) == shown }) {
		t.AddColored(ui.Faint, v.label(row), string(shown))
	}
	return t
}

// Table shows judged rows as a Comparison does.
func Table(rows ...verdict.Row) *ui.Table {
	return newView(Comparison{&verdict.Comparison{Rows: rows}}).timeTable(rows)
}

func (v view) timeTable(rows []verdict.Row) *ui.Table {
	const clockColumn = 5
	oneClock := !v.uses(verdict.CPUClock) || !v.uses(verdict.WallClock)
	columns := func(cells ...string) []string {
		if oneClock {
			return slices.Delete(cells, clockColumn, clockColumn+1)
		}
		return cells
	}
	t := ui.NewTable(columns("benchmark", "old>", "new>", "change>", "interval>", "clock", "verdict")...)
	for _, row := range rows {
		if row.Time == nil {
			t.Add(columns(v.label(row), "", "", "", "", "", string(shownAs(row)))...)
			continue
		}
		interval, result, color := "?", string(row.Verdict), ui.Plain
		if row.Interval != nil {
			low := 0 - judge.PercentUp(-row.Interval.Low) // rounded down, and never -0
			interval = fmt.Sprintf("%+.1f..%+.1f%%", low, judge.PercentUp(row.Interval.High))
		}
		if row.AllocsRose {
			result += " +allocs"
		}
		if row.Worsened() && row.Accepted != "" {
			result += ", accepted"
		}
		if row.Regression() {
			color = ui.Red
		} else if row.Verdict == verdict.Faster {
			color = ui.Green
		}
		t.AddColored(color, columns(v.label(row), ui.Time(row.Time.Old), ui.Time(row.Time.New), percent(*row.Change), interval, string(row.Clock), result)...)
		t.Rows[len(t.Rows)-1].Below = whyText(row.Why)
	}
	return t
}

func percent(fraction float64) string {
	return fmt.Sprintf("%+.1f%%", math.Round(1000*fraction)/10+0) // adding 0 turns -0 into 0
}

// unitTable shows every other unit that moved. Rises in allocations have a remark of their own.
func (v view) unitTable() *ui.Table {
	t := ui.NewTable("benchmark", "unit", "old>", "new>", "change>", "verdict")
	for _, row := range v.Rows {
		for _, u := range slices.Concat(judge.RuleOf(v.Comparison.Comparison).Savings(row), row.Units) {
			change, result, color := "", string(u.Verdict), ui.Plain
			if u.Old != 0 {
				change = percent((u.New - u.Old) / math.Abs(u.Old))
			}
			if u.Gated {
				result += ", gated"
			}
			if u.Regression() {
				color = ui.Red
			}
			if worthShowing(u) {
				t.AddColored(color, v.label(row), u.Unit, figure(u.Old), figure(u.New), change, result)
			}
		}
	}
	return t
}

// figure has the four digits that go test prints, or all of a whole number.
func figure(x float64) string {
	if math.Abs(x) >= 1000 {
		return strconv.FormatFloat(x, 'f', 0, 64)
	}
	return strconv.FormatFloat(x, 'g', 4, 64)
}

// remarks says what the tables cannot: allocations, and the rows that have no figures.
func (v view) remarks() (remarks []string) {
	for _, row := range v.Rows {
		if row.Worsened() && row.Accepted != "" {
			remarks = append(remarks, fmt.Sprintf("Accepted: commit %s says that %s is worse on purpose.", row.Accepted, v.label(row)))
		}
		if row.Replanned && row.Sampled() {
			remarks = append(remarks, fmt.Sprintf("Sampled as go test runs it: %s: %s.", v.label(row), row.Note))
		}
		switch name := v.label(row); {
		case row.AllocsRose:
			remarks = append(remarks, "More allocations: "+name+" went "+allocationRises(row)+".")
		case row.Verdict == verdict.Added:
			remarks = append(remarks, "Added: "+name)
		case row.Verdict == verdict.Removed:
			remarks = append(remarks, "Removed: "+name)
		case shownAs(row) == verdict.NotCompared:
			remarks = append(remarks, fmt.Sprintf("Not compared: %s: %s.", name, row.Note))
		}
	}
	if units := v.unmovedUnits(); len(units) > 0 {
		remarks = append(remarks, "No change was found in "+ui.Some(units)+".")
	}
	return slices.Concat(v.Failures, remarks)
}

// unmovedUnits returns the custom units that the table of units has no line for.
func (v view) unmovedUnits() []string {
	shown := map[string]bool{}
	for _, row := range v.Rows {
		for _, u := range row.Units {
			shown[u.Unit] = shown[u.Unit] || worthShowing(u)
		}
	}
	maps.DeleteFunc(shown, func(_ string, shown bool) bool { return shown })
	return slices.Sorted(maps.Keys(shown))
}

func allocationRises(row verdict.Row) string {
	var rises []string
	for i, m := range []*verdict.Medians{row.Allocs, row.Bytes} {
		if m != nil && m.New != m.Old {
			rises = append(rises, fmt.Sprintf("from %s to %s %s", figure(m.Old), figure(m.New), []string{verdict.AllocsUnit, verdict.BytesUnit}[i]))
		}
	}
	return strings.Join(rises, ", and ")
}

func worthShowing(u verdict.UnitChange) bool {
	return u.Verdict != verdict.Same && (u.Verdict != verdict.Inconclusive || u.Gated)
}

// whyLines returns w as short sentences, each starting with what it is about.
func whyLines(w *verdict.Why) (lines []string) {
	if w == nil {
		return nil
	}
	for _, f := range w.Functions {
		line := fmt.Sprintf("time: %s in %s", signedTime(f.Time.New-f.Time.Old), f.Place)
		if f.Changed {
			line += " (changed)"
		}
		if f.Mostly != "" {
			line += ", mostly in " + f.Mostly
		}
		lines = append(lines, line)
	}
	for _, a := range w.Allocations {
		lines = append(lines, fmt.Sprintf("allocations: %s → %s (%s → %s B) in %s", figure(a.Allocs.Old), figure(a.Allocs.New), figure(a.Bytes.Old), figure(a.Bytes.New), a.Place))
	}
	for _, f := range w.Compiler {
		lines = append(lines, fmt.Sprintf("compiler: %s in %s", f.Text, f.Place))
	}
	if s := w.Statements; s != nil {
		lines = append(lines, fmt.Sprintf("statements: %s → %s in all", figure(s.Old), figure(s.New)))
	}
	for _, b := range w.Blocks {
		lines = append(lines, fmt.Sprintf("statements: %s → %s in %s", figure(b.Statements.Old), figure(b.Statements.New), b.Place))
	}
	for _, note := range w.Notes {
		lines = append(lines, "note: "+note)
	}
	return lines
}

func signedTime(ns float64) string {
	if ns < 0 {
		return "-" + ui.Time(-ns)
	}
	return "+" + ui.Time(ns)
}

// whyText returns w for a terminal, indented.
func whyText(w *verdict.Why) string {
	text := concat(whyLines(w), func(line string) string { return ui.Hanging("  ", "    ", line) })
	if w != nil && w.Pprof != "" {
		text += "  " + ui.Clean(w.Pprof) + "\n"
	}
	return text
}

// WhyMarkdown returns w as a list.
func WhyMarkdown(w *verdict.Why) string {
	lines := whyLines(w)
	if w != nil && w.Pprof != "" {
		lines = append(lines, "profiles: "+w.Pprof)
	}
	return concat(lines, bullet)
}
