package render

import (
	"fmt"
	"slices"
	"strings"

	"github.com/boardbench/boardbench/internal/cli/ui"
	"github.com/boardbench/boardbench/internal/gate/runner"
	"github.com/boardbench/boardbench/internal/gate/verdict"
	"github.com/boardbench/boardbench/internal/sys/seq"
)

// These keep the output to about two screens, unless it is verbose.
const (
	maxRows       = 10 // in a table
	maxTableLines = 28 // in the table of times, with its explanations
	maxUnfolded   = 3  // sub-benchmarks that share a cause and a verdict
	maxRemarks    = 4  // under one heading
)

// groups returns the sampled rows that the table of times shows, findings first. Each group is one row, or
// sub-benchmarks that are folded into their first. Rows that have not moved are left out unless there is room for all.
func (v view) groups() (groups [][]verdict.Row) {
	rows := findingsFirst(v.Filter(verdict.Row.Sampled))
	if v.Verbose || len(rows) <= maxRows && !v.onlyMoved {
		return slices.Collect(slices.Chunk(rows, 1))
	}
	rows = seq.Filter(rows, v.hasMoved)
	for len(rows) > 0 {
		first := rows[0]
		isAlike := func(r verdict.Row) bool {
			sameFunction := r.Package == first.Package && runner.Function(r.Name) == runner.Function(first.Name)
			return sameFunction && r.TouchedBy == first.TouchedBy && v.verdictText(r) == v.verdictText(first)
		}
		if alike := seq.Filter(rows, isAlike); len(alike) > maxUnfolded {
			groups, rows = append(groups, alike), slices.DeleteFunc(rows, isAlike)
		} else {
			groups, rows = append(groups, []verdict.Row{first}), rows[1:]
		}
	}
	return groups
}

// summaryTable returns the table of times, and the rows that have a line of their own in it.
func (v view) summaryTable() (t *ui.Table, shown []verdict.Row) {
	t = v.timeTable(nil)
	hidden := 0
	var lineOf []int // for each of shown
	for _, group := range v.groups() {
		if !v.Verbose && len(t.Rows) >= maxRows {
			hidden += len(group)
			continue
		}
		shown, lineOf = append(shown, group[0]), append(lineOf, len(t.Rows))
		t.Rows = append(t.Rows, v.timeRow(group[0]))
		if others := group[1:]; len(others) > 0 {
			t.Rows = append(t.Rows, v.foldedRow(others))
		}
	}
	if hidden > 0 {
		t.Add(fmt.Sprintf("and %d more", hidden), "", "", "", "", "")
	}
	if g := v.Geomean; g != nil {
		t.Add("geomean", ui.Time(g.Time.Old), ui.Time(g.Time.New), formatPercent(g.Change), "", "")
	}
	v.addDetails(t, shown, lineOf)
	return t, shown
}

// addDetails puts each of rows' details below its line of t, as far as there is room.
func (v view) addDetails(t *ui.Table, rows []verdict.Row, lineOf []int) {
	lines := strings.Count(t.Text(ui.Style{}), "\n")
	for i, row := range rows {
		details := v.details(row)
		if lines += strings.Count(details, "\n"); v.Verbose || i == 0 || lines <= maxTableLines {
			t.Rows[lineOf[i]].Below = details
		}
	}
}

// foldedRow stands for rows, and gives the range of their changes.
func (v view) foldedRow(rows []verdict.Row) ui.Row {
	label := fmt.Sprintf("  and %d more of %s", len(rows), runner.Function(rows[0].Name))
	changes := seq.Map(rows, func(r verdict.Row) float64 { return *r.Change })
	spread := formatPercent(slices.Min(changes)) + " to " + formatPercent(slices.Max(changes))
	return ui.Row{Cells: []string{label, "", "", "", spread, v.verdictText(rows[0])}, Color: rowColor(rows[0])}
}

// shortened returns t with at most maxRows rows and a count of the others, unless v is verbose.
func (v view) shortened(t *ui.Table) *ui.Table {
	if v.Verbose || len(t.Rows) <= maxRows+1 {
		return t
	}
	cells := make([]string, len(t.Header))
	cells[0] = fmt.Sprintf("and %d more", len(t.Rows)-maxRows)
	t.Rows = append(t.Rows[:maxRows], ui.Row{Cells: cells})
	return t
}
