package render

import (
	"fmt"
	"math"
	"path"
	"slices"
	"strconv"
	"strings"

	"github.com/boardbench/boardbench/internal/cli/ui"
	"github.com/boardbench/boardbench/internal/gate/judge"
	"github.com/boardbench/boardbench/internal/gate/verdict"
	"github.com/boardbench/boardbench/internal/sys/seq"
)

// A view builds the tables and remarks that both formats share.
type view struct {
	Comparison
	prefixes  map[string]string // by import path, the prefix of a row's label
	onlyMoved bool              // leave out the other rows even if there is room
}

func newView(c Comparison) view { return view{Comparison: c, prefixes: packagePrefixes(c.Rows)} }

// packagePrefixes returns, for each package, as much of its import path as is needed to tell
// rows apart: none if there is one package, the last element if that is unique, or else all.
func packagePrefixes(rows []verdict.Row) map[string]string {
	packages := seq.Distinct(seq.Map(rows, func(r verdict.Row) string { return r.Package }))
	prefixes := map[string]string{}
	for _, sameBase := range seq.GroupBy(packages, path.Base) {
		for _, pkg := range sameBase {
			if len(sameBase) > 1 {
				prefixes[pkg] = pkg + "."
			} else if len(packages) > 1 && pkg != "" {
				prefixes[pkg] = path.Base(pkg) + "."
			}
		}
	}
	return prefixes
}

// label returns the name under which row is shown.
func (v view) label(row verdict.Row) string { return v.prefixes[row.Package] + row.Name }

// nameTable lists the rows with a shown verdict, without figures.
func (v view) nameTable(shown verdict.Verdict) *ui.Table {
	t := ui.NewTable("benchmark", "verdict")
	for _, row := range v.Filter(v.isShownAs(shown)) {
		t.AddColored(ui.Faint, v.label(row), string(shown))
	}
	return t
}

// Table returns the table of times for judged rows, with their details.
func Table(rows ...verdict.Row) *ui.Table {
	v := newView(Comparison{Comparison: &verdict.Comparison{Rows: rows}})
	t := v.timeTable(rows)
	for i, row := range rows {
		t.Rows[i].Below = v.details(row)
	}
	return t
}

// timeTable shows the change in each row's time.
func (v view) timeTable(rows []verdict.Row) *ui.Table {
	t := ui.NewTable("benchmark", "old>", "new>", "change>", "interval>", "verdict")
	t.Rows = seq.Map(rows, v.timeRow)
	return t
}

func (v view) timeRow(row verdict.Row) ui.Row {
	if row.Time == nil {
		return ui.Row{Cells: []string{v.label(row), "", "", "", "", v.verdictText(row)}}
	}
	old, current, change := ui.Time(row.Time.Old), ui.Time(row.Time.New), formatPercent(*row.Change)
	return ui.Row{
		Cells: []string{v.label(row), old, current, change, intervalText(row), v.verdictText(row)},
		Color: rowColor(row),
	}
}

// addedTable shows the figures of the added rows that have any.
func (v view) addedTable() *ui.Table {
	t := ui.NewTable("added", "time>", "allocs/op>", "B/op>")
	for _, row := range v.Rows {
		if s := row.NewSample; s != nil {
			allocs, _ := s.Get(verdict.AllocsUnit)
			bytes, _ := s.Get(verdict.BytesUnit)
			t.Add(v.label(row), ui.Time(s.Ns), formatValue(allocs), formatValue(bytes))
		}
	}
	return t
}

// intervalText rounds row's interval outwards, so that it never looks tighter than it is.
func intervalText(row verdict.Row) string {
	if row.Interval == nil {
		return "?"
	}
	low := 0 - judge.CeilPercent(-row.Interval.Low) // subtracting from 0, unlike negating, never gives -0
	high := judge.CeilPercent(row.Interval.High)
	return fmt.Sprintf("%+.1f..%+.1f%%", low, high)
}

func (v view) verdictText(row verdict.Row) string {
	text := string(v.shownVerdict(row))
	switch {
	case row.Unchecked && row.Verdict == verdict.Inconclusive:
		text = string(unchecked)
	case hasMoreAllocs(row):
		text += " +allocs"
	case hasOnlyMoreBytes(row):
		text += " +bytes"
	}
	switch {
	case row.Worsened() && row.AcceptedBy != "":
		text += ", accepted"
	case row.Worsened() && !row.Regression():
		text += ", exempt"
	}
	return text
}

func rowColor(row verdict.Row) ui.Color {
	switch {
	case row.Regression():
		return ui.Red
	case row.Verdict == verdict.Faster:
		return ui.Green
	}
	return ui.Plain
}

// details returns the lines that a terminal shows below row.
func (v view) details(row verdict.Row) string {
	text := whyText(row.Why)
	switch {
	case row.TouchedBy == "" || !v.Verbose && !isFinding(row):
	case strings.Contains(row.TouchedBy, " "): // a description
		text += detailLine("touched by " + row.TouchedBy)
	default:
		text += detailLine("touched by a change to " + row.TouchedBy)
	}
	return text
}

// touchedTable shows a changed function or file that each touched row reaches.
func (v view) touchedTable() *ui.Table {
	t := ui.NewTable("benchmark", "touched by")
	for _, row := range v.Rows {
		if row.TouchedBy != "" {
			t.Add(v.label(row), row.TouchedBy)
		}
	}
	return t
}

// unitTable shows the changes in units other than time. Regressions in allocations get a remark instead.
func (v view) unitTable() *ui.Table {
	t := ui.NewTable("benchmark", "unit", "old>", "new>", "change>", "verdict")
	rule := judge.RuleOf(v.Comparison.Comparison)
	for _, row := range v.Rows {
		for _, u := range slices.Concat(rule.MemoryChanges(row), row.Units) {
			if belongsInUnitTable(u) {
				t.Rows = append(t.Rows, unitRow(v.label(row), u))
			}
		}
	}
	return t
}

// belongsInUnitTable reports whether u is gated and may have changed,
// or has a significant or large change that the time does not already show.
func belongsInUnitTable(u verdict.UnitChange) bool {
	if u.Verdict == verdict.Same {
		return false
	}
	const large = 0.1
	moved := u.Verdict != verdict.Inconclusive || math.Abs(u.New-u.Old) > large*math.Abs(u.Old)
	return u.Gated || (moved && !u.RestatesTime)
}

func unitRow(label string, u verdict.UnitChange) ui.Row {
	change := ""
	if u.Old != 0 && !u.RestatesTime {
		change = formatPercent((u.New - u.Old) / math.Abs(u.Old))
	}
	result := string(u.Verdict)
	if u.Gated {
		result += ", gated"
	}
	color := ui.Plain
	if u.Regression() {
		color = ui.Red
	}
	cells := []string{label, u.Unit, formatValue(u.Old), formatValue(u.New), change, result}
	return ui.Row{Cells: cells, Color: color}
}

// formatPercent formats a fraction as a signed percentage with one decimal.
func formatPercent(fraction float64) string {
	return fmt.Sprintf("%+.1f%%", math.Round(1000*fraction)/10+0) // adding 0 turns -0 into 0
}

// formatValue keeps four significant digits, as go test does, but never drops digits of the integer part.
func formatValue(x float64) string {
	if math.Abs(x) >= 1000 {
		return strconv.FormatFloat(x, 'f', 0, 64)
	}
	return strconv.FormatFloat(x, 'g', 4, 64)
}
