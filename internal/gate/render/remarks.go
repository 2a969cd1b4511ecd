package render

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/boardbench/boardbench/internal/cli/ui"
	"github.com/boardbench/boardbench/internal/gate/runner"
	"github.com/boardbench/boardbench/internal/gate/verdict"
	"github.com/boardbench/boardbench/internal/sys/seq"
)

// A remarkKind is something to say about some rows, after a heading and their names.
type remarkKind struct {
	heading string
	applies func(verdict.Row) bool
	text    func(verdict.Row) string
}

func (v view) remarkKinds() []remarkKind {
	type row = verdict.Row
	isNotCompared := func(r row) bool { return v.shownVerdict(r) == verdict.NotCompared && !r.Failed() }
	return []remarkKind{
		{"Broken", row.Failed, failureRemark},
		{"More allocations", hasMoreAllocs, memoryRemark},
		{"More bytes", hasOnlyMoreBytes, memoryRemark},
		{"Changed input", func(r row) bool { return len(r.ChangedFiles) > 0 }, v.changedInputRemark},
		{"Ignored files that may hide the change", isUnprepared, v.unpreparedRemark},
		{"Accepted", func(r row) bool { return r.Worsened() && r.AcceptedBy != "" }, acceptedRemark},
		{"Renamed", func(r row) bool { return r.Was != nil }, renamedRemark},
		{"Flaky", func(r row) bool { return r.Flaky != nil }, flakyRemark},
		{"Judged at full length alone", func(r row) bool { return r.Replanned && r.Sampled() }, noteRemark},
		{"Slow at times", func(r row) bool { return r.SlowProcesses > 0 && r.Sampled() }, slowProcessesRemark},
		{"Not compared", isNotCompared, noteRemark},
		{"Added", func(r row) bool { return r.Verdict == verdict.Added && r.NewSample == nil }, noteRemark},
		{"Removed", verdict.Is(verdict.Removed), noteRemark},
	}
}

// remarks returns what the tables do not show: allocations, changed inputs, and the rows that have no figures.
// Rows with the same text share a remark.
func (v view) remarks() []string {
	remarks := slices.Clone(v.Failures)
	for _, kind := range v.remarkKinds() {
		groups := seq.GroupBy(v.Filter(kind.applies), kind.text)
		for i, rows := range groups {
			if i == maxRemarks && !v.Verbose {
				remarks = append(remarks, fmt.Sprintf("%s: and %d more remarks.", kind.heading, len(groups)-i))
				break
			}
			remarks = append(remarks, kind.heading+": "+v.joinNames(seq.Map(rows, v.label))+kind.text(rows[0]))
		}
	}
	if units := v.unchangedUnits(); len(units) > 0 {
		remarks = append(remarks, "No change was found in "+ui.ShortList(units)+".")
	}
	return remarks
}

func failureRemark(r verdict.Row) string {
	if r.Failure.Output == "" {
		return ": " + r.Failure.Summary + ". The log has the output."
	}
	return fmt.Sprintf(": %s: %.300s", r.Failure.Summary, oneLine(r.Failure.Output))
}

func oneLine(text string) string { return strings.Join(strings.Fields(text), " ") }

// memoryRemark returns a text such as " went from 2 to 3 allocs/op, and from 96 to 128 B/op."
func memoryRemark(r verdict.Row) string {
	var changes []string
	add := func(m *verdict.Medians, unit string) {
		if m != nil && m.New != m.Old {
			changes = append(changes, fmt.Sprintf("from %s to %s %s", formatValue(m.Old), formatValue(m.New), unit))
		}
	}
	add(r.Allocs, verdict.AllocsUnit)
	add(r.Bytes, verdict.BytesUnit)
	return " went " + strings.Join(changes, ", and ") + "."
}

func (v view) changedInputRemark(r verdict.Row) string {
	return ": " + v.joinNames(r.ChangedFiles) + "."
}

func (v view) unpreparedRemark(r verdict.Row) string {
	return ": " + v.joinNames(r.Unprepared) + ". Give --prepare to generate them on each side."
}

func acceptedRemark(r verdict.Row) string {
	return ": worse on purpose, says commit " + r.AcceptedBy + "."
}

func renamedRemark(r verdict.Row) string {
	if r.Was.Name == r.Name {
		return ": moved from " + r.Was.Package + "."
	}
	return ": compared with Benchmark" + runner.Function(r.Was.Name) + "."
}

func flakyRemark(r verdict.Row) string {
	return fmt.Sprintf(": of %d processes on each side, %d old and %d new failed, "+
		"by chance or because others ran at the same time. They are left out.",
		r.Flaky.Passes, r.Flaky.Old, r.Flaky.New)
}

func slowProcessesRemark(r verdict.Row) string {
	all := len(slices.Concat(r.Samples.New...)) + r.Samples.FullOrders()
	return fmt.Sprintf(": %d of %d processes of the new side were far slower than the rest, and none of the old side.",
		r.SlowProcesses, all)
}

// noteRemark gives r's note and the message with which it skipped itself, as far as it has them.
func noteRemark(r verdict.Row) string {
	note := strings.TrimSuffix(": "+r.Note, ": ")
	return strings.TrimSuffix(note+": "+r.SkipMessage, ": ") + "."
}

// joinNames lists all names if v is verbose, and otherwise the first few.
func (v view) joinNames(names []string) string {
	if v.Verbose {
		return strings.Join(names, ", ")
	}
	return ui.ShortList(names)
}

// unchangedUnits returns the sorted custom units in which no row has a change to report.
func (v view) unchangedUnits() []string {
	changed := map[string]bool{}
	for _, row := range v.Rows {
		for _, u := range row.Units {
			changedWithTime := u.RestatesTime && u.Verdict != verdict.Same // the time table covers it
			changed[u.Unit] = changed[u.Unit] || belongsInUnitTable(u) || changedWithTime
		}
	}
	units := slices.Sorted(maps.Keys(changed))
	return slices.DeleteFunc(units, func(unit string) bool { return changed[unit] })
}
