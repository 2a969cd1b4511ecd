package verdict

import (
	"fmt"
	"maps"
	"math"
	"path"
	"slices"
	"strconv"

	"github.com/boardbench/boardbench/internal/cli/ui"
)

// A view makes the tables and sentences that every format shows.
type view struct {
	*Comparison
	prefixes map[string]string // as much of each package as tells rows apart
}

func newView(c *Comparison) view {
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

func (v view) label(row Row) string { return v.prefixes[row.Package] + row.Name }

func (v view) untouchedTable() *ui.Table {
	t := ui.NewTable("benchmark", "verdict")
	for _, row := range v.filter(func(r Row) bool { return r.Untouched }) {
		t.AddColored(ui.Faint, v.label(row), string(untouched))
	}
	return t
}

// Table shows judged rows as a Comparison does.
func Table(rows ...Row) *ui.Table { return newView(&Comparison{Rows: rows}).timeTable(rows) }

func (v view) timeTable(rows []Row) *ui.Table {
	const clockColumn = 5
	oneClock := !v.uses(CPUClock) || !v.uses(WallClock)
	columns := func(cells ...string) []string {
		if oneClock {
			return slices.Delete(cells, clockColumn, clockColumn+1)
		}
		return cells
	}
	t := ui.NewTable(columns("benchmark", "old>", "new>", "change>", "interval>", "clock", "verdict")...)
	for _, row := range rows {
		if row.Time == nil {
			t.Add(columns(v.label(row), "", "", "", "", "", string(row.shown()))...)
			continue
		}
		interval, verdict, color := "?", string(row.Verdict), ui.Plain
		if row.Interval != nil {
			interval = fmt.Sprintf("%+.1f..%+.1f%%", percentDown(row.Interval.Low), percentUp(row.Interval.High))
		}
		if row.AllocsRose {
			verdict += " +allocs"
		}
		if row.Worsened() && row.Accepted != "" {
			verdict += ", accepted"
		}
		if row.Regression() {
			color = ui.Red
		} else if row.Verdict == Faster {
			color = ui.Green
		}
		t.AddColored(color, columns(v.label(row), ui.Time(row.Time.Old), ui.Time(row.Time.New), percent(*row.Change), interval, string(row.Clock), verdict)...)
		t.Rows[len(t.Rows)-1].Below = row.Why.Text()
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
		for _, u := range slices.Concat(v.savings(row), row.Units) {
			change, verdict, color := "", string(u.Verdict), ui.Plain
			if u.Old != 0 {
				change = percent((u.New - u.Old) / math.Abs(u.Old))
			}
			if u.Gated {
				verdict += ", gated"
			}
			if u.regression() {
				color = ui.Red
			}
			if u.shown() {
				t.AddColored(color, v.label(row), u.Unit, figure(u.Old), figure(u.New), change, verdict)
			}
		}
	}
	return t
}

// savings returns the falls in a row's allocations: rises, with the sides changed over.
func (v view) savings(row Row) (changes []UnitChange) {
	if row.Samples == nil {
		return nil
	}
	reversed := &Samples{Old: row.Samples.New, New: row.Samples.Old}
	if reversed.rose(allocsUnit, 0) {
		changes = append(changes, UnitChange{Unit: allocsUnit, Medians: *row.Allocs, Verdict: Better})
	}
	if reversed.rose(bytesUnit, v.Threshold) {
		changes = append(changes, UnitChange{Unit: bytesUnit, Medians: *row.Bytes, Verdict: Better})
	}
	return changes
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
		switch name := v.label(row); {
		case row.AllocsRose:
			remarks = append(remarks, "More allocations: "+name+" went "+allocationRises(row)+".")
		case row.Verdict == Added:
			remarks = append(remarks, "Added: "+name)
		case row.Verdict == Removed:
			remarks = append(remarks, "Removed: "+name)
		case row.Verdict == NotCompared:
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
			shown[u.Unit] = shown[u.Unit] || u.shown()
		}
	}
	maps.DeleteFunc(shown, func(_ string, shown bool) bool { return shown })
	return slices.Sorted(maps.Keys(shown))
}

func allocationRises(row Row) (text string) {
	for i, m := range []*Medians{row.Allocs, row.Bytes} {
		if m != nil && m.New != m.Old {
			if text != "" {
				text += ", and "
			}
			text += fmt.Sprintf("from %s to %s %s", figure(m.Old), figure(m.New), []string{allocsUnit, bytesUnit}[i])
		}
	}
	return text
}
