package render

import (
	"fmt"
	"math"
	"path"
	"slices"
	"strconv"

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
	return newView(Comparison{Comparison: &verdict.Comparison{Rows: rows}}).timeTable(rows)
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
		interval, color := "?", ui.Plain
		if row.Interval != nil {
			low := 0 - judge.PercentUp(-row.Interval.Low) // rounded down, and never -0
			interval = fmt.Sprintf("%+.1f..%+.1f%%", low, judge.PercentUp(row.Interval.High))
		}
		if row.Regression() {
			color = ui.Red
		} else if row.Verdict == verdict.Faster {
			color = ui.Green
		}
		t.AddColored(color, columns(v.label(row), ui.Time(row.Time.Old), ui.Time(row.Time.New), percent(*row.Change), interval, string(row.Clock), verdictText(row))...)
		t.Rows[len(t.Rows)-1].Below = whyText(row.Why)
		if row.TouchedBy != "" && (v.Verbose || isFinding(row)) {
			t.Rows[len(t.Rows)-1].Below += ui.Hanging("  ", "    ", "touched by: "+row.TouchedBy)
		}
	}
	return t
}

func verdictText(row verdict.Row) string {
	text := string(row.Verdict) + map[string]string{"allocations": " +allocs", "bytes": " +bytes"}[risen(row)]
	switch {
	case row.Worsened() && row.Accepted != "":
		return text + ", accepted"
	case row.Worsened() && row.Exempt:
		return text + ", exempt"
	}
	return text
}

// withGeomean ends a table of times with the mean of all sampled rows.
func (v view) withGeomean(t *ui.Table) *ui.Table {
	if g := v.Geomean; g != nil {
		cells := make([]string, len(t.Header))
		copy(cells, []string{"geomean", ui.Time(g.Time.Old), ui.Time(g.Time.New), percent(g.Change)})
		t.Add(cells...)
	}
	return t
}

func (v view) touchedTable() *ui.Table {
	t := ui.NewTable("benchmark", "touched by")
	for _, row := range v.Filter(func(r verdict.Row) bool { return r.TouchedBy != "" }) {
		t.Add(v.label(row), row.TouchedBy)
	}
	return t
}

func percent(fraction float64) string {
	return fmt.Sprintf("%+.1f%%", math.Round(1000*fraction)/10+0) // adding 0 turns -0 into 0
}

// unitTable shows every other unit that moved. Rises in allocations have a remark of their own.
func (v view) unitTable() *ui.Table {
	t := ui.NewTable("benchmark", "unit", "old>", "new>", "change>", "verdict")
	rule := judge.RuleOf(v.Comparison.Comparison)
	for _, row := range v.Rows {
		for _, u := range slices.Concat(rule.MemoryChanges(row), row.Units) {
			change, result, color := "", string(u.Verdict), ui.Plain
			if u.Old != 0 && !u.RestatesTime {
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

func worthShowing(u verdict.UnitChange) bool {
	return u.Verdict != verdict.Same && (u.Gated || u.Verdict != verdict.Inconclusive && !u.RestatesTime)
}
