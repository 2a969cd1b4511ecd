package render

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/boardbench/boardbench/internal/cli/ui"
	"github.com/boardbench/boardbench/internal/gate/runner"
	"github.com/boardbench/boardbench/internal/gate/verdict"
)

// remarks returns what the tables do not show: allocations, changed inputs, and the rows that have no figures.
func (v view) remarks() []string {
	remarks := slices.Concat(
		v.Failures,
		v.groupRemarks("Broken", failureRemark),
		v.groupRemarks("More allocations", moreAllocsRemark),
		v.groupRemarks("More bytes", moreBytesRemark),
		v.groupRemarks("Changed input", v.changedInputRemark),
		v.groupRemarks("Ignored files that may hide the change", v.unpreparedRemark),
		v.groupRemarks("Accepted", acceptedRemark),
		v.groupRemarks("Renamed", renamedRemark),
		v.groupRemarks("Flaky", flakyRemark),
		v.groupRemarks("Judged at full length alone", replannedRemark),
		v.groupRemarks("Slow at times", slowProcessesRemark),
		v.groupRemarks("Not compared", v.notComparedRemark),
		v.groupRemarks("Added", addedRemark),
		v.groupRemarks("Removed", removedRemark),
	)
	if units := v.unchangedUnits(); len(units) > 0 {
		remarks = append(remarks, "No change was found in "+ui.ShortList(units)+".")
	}
	return remarks
}

// groupRemarks returns one remark for each distinct result of textOf: the heading, the names of
// the rows with that text, and the text. textOf returns "" for a row that needs no remark.
func (v view) groupRemarks(heading string, textOf func(verdict.Row) string) (remarks []string) {
	var texts []string // in order of first appearance
	names := map[string][]string{}
	for _, row := range v.Rows {
		text := textOf(row)
		if text == "" {
			continue
		}
		if names[text] == nil {
			texts = append(texts, text)
		}
		names[text] = append(names[text], v.label(row))
	}
	for i, text := range texts {
		if i == maxRemarks && !v.Verbose {
			return append(remarks, fmt.Sprintf("%s: and %d more remarks.", heading, len(texts)-i))
		}
		remarks = append(remarks, heading+": "+v.joinNames(names[text])+text)
	}
	return remarks
}

func failureRemark(r verdict.Row) string {
	if r.Failure == nil {
		return ""
	}
	if r.Failure.Output == "" {
		return ": " + r.Failure.Summary + ". The log has the output."
	}
	return fmt.Sprintf(": %s: %.300s", r.Failure.Summary, oneLine(r.Failure.Output))
}

func oneLine(text string) string { return strings.Join(strings.Fields(text), " ") }

func (v view) unpreparedRemark(r verdict.Row) string {
	if len(r.Unprepared) == 0 {
		return ""
	}
	return ": " + v.joinNames(r.Unprepared) + ". Give --prepare to generate them on each side."
}

func moreAllocsRemark(r verdict.Row) string {
	if !hasMoreAllocs(r) {
		return ""
	}
	return " went " + describeMemory(r) + "."
}

func moreBytesRemark(r verdict.Row) string {
	if !hasOnlyMoreBytes(r) {
		return ""
	}
	return " went " + describeMemory(r) + "."
}

func (v view) changedInputRemark(r verdict.Row) string {
	if len(r.ChangedFiles) == 0 {
		return ""
	}
	return ": " + v.joinNames(r.ChangedFiles) + "."
}

func replannedRemark(r verdict.Row) string {
	if !r.Replanned || !r.Sampled() {
		return ""
	}
	return ": " + r.Note + "."
}

func slowProcessesRemark(r verdict.Row) string {
	if r.SlowProcesses == 0 || !r.Sampled() {
		return ""
	}
	all := len(slices.Concat(r.Samples.New...)) + r.Samples.FullOrders()
	return fmt.Sprintf(": %d of %d processes of the new side were far slower than the rest, and none of the old side.",
		r.SlowProcesses, all)
}

func (v view) notComparedRemark(r verdict.Row) string {
	if v.shownVerdict(r) != verdict.NotCompared || r.Failure != nil {
		return ""
	}
	return strings.TrimSuffix(": "+r.Note+": "+r.SkipMessage, ": ") + "."
}

func acceptedRemark(r verdict.Row) string {
	if !r.Worsened() || r.AcceptedBy == "" {
		return ""
	}
	return ": worse on purpose, says commit " + r.AcceptedBy + "."
}

func renamedRemark(r verdict.Row) string {
	switch {
	case r.Was == nil:
		return ""
	case r.Was.Name == r.Name:
		return ": moved from " + r.Was.Package + "."
	}
	return ": compared with Benchmark" + runner.Function(r.Was.Name) + "."
}

func flakyRemark(r verdict.Row) string {
	if r.Flaky == nil {
		return ""
	}
	return fmt.Sprintf(": of %d processes on each side, %d old and %d new failed, "+
		"by chance or because others ran at the same time. They are left out.",
		r.Flaky.Passes, r.Flaky.Old, r.Flaky.New)
}

func addedRemark(r verdict.Row) string {
	if r.Verdict != verdict.Added || r.NewSample != nil {
		return ""
	}
	return strings.TrimSuffix(": "+r.Note, ": ") + "."
}

func removedRemark(r verdict.Row) string {
	if r.Verdict != verdict.Removed {
		return ""
	}
	return "."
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

// describeMemory returns a text such as "from 2 to 3 allocs/op, and from 96 to 128 B/op".
func describeMemory(row verdict.Row) string {
	var changes []string
	add := func(m *verdict.Medians, unit string) {
		if m != nil && m.New != m.Old {
			changes = append(changes, fmt.Sprintf("from %s to %s %s", formatValue(m.Old), formatValue(m.New), unit))
		}
	}
	add(row.Allocs, verdict.AllocsUnit)
	add(row.Bytes, verdict.BytesUnit)
	return strings.Join(changes, ", and ")
}
