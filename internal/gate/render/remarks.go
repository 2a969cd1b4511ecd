package render

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/boardbench/boardbench/internal/cli/ui"
	"github.com/boardbench/boardbench/internal/gate/verdict"
)

// remarks says what the tables cannot: allocations, changed inputs, and the rows that have no figures.
func (v view) remarks() []string {
	remarks := slices.Concat(
		v.Failures,
		v.remarksOn("Broken", func(r verdict.Row) string {
			if r.Failure == nil {
				return ""
			}
			return fmt.Sprintf(": %s: %.300s", r.Failure.Summary, strings.Join(strings.Fields(r.Failure.Output), " "))
		}),
		v.remarksOn("More allocations", func(r verdict.Row) string { return when(risen(r) == "allocations", " went "+memoryChanges(r)+".") }),
		v.remarksOn("More bytes", func(r verdict.Row) string { return when(risen(r) == "bytes", " went "+memoryChanges(r)+".") }),
		v.remarksOn("Changed input", func(r verdict.Row) string { return when(len(r.ChangedFiles) > 0, ": "+v.some(r.ChangedFiles)+".") }),
	)
	for _, row := range v.Filter(func(r verdict.Row) bool { return r.Worsened() && r.Accepted != "" }) {
		remarks = append(remarks, fmt.Sprintf("Accepted: commit %s says that %s is worse on purpose.", row.Accepted, v.label(row)))
	}
	remarks = slices.Concat(remarks,
		v.remarksOn("Sampled as go test runs it", func(r verdict.Row) string { return when(r.Replanned && r.Sampled(), ": "+r.Note+".") }),
		v.remarksOn("Not compared", func(r verdict.Row) string {
			return when(shownAs(r) == verdict.NotCompared && r.Failure == nil, ": "+r.Note+".")
		}))
	for _, row := range v.Rows {
		if heading, ok := map[verdict.Verdict]string{verdict.Added: "Added: ", verdict.Removed: "Removed: "}[row.Verdict]; ok {
			remarks = append(remarks, heading+v.label(row))
		}
	}
	if units := v.unmovedUnits(); len(units) > 0 {
		remarks = append(remarks, "No change was found in "+ui.Some(units)+".")
	}
	return remarks
}

func when(applies bool, text string) string {
	if !applies {
		return ""
	}
	return text
}

// remarksOn returns a remark for each different text that rows have, which follows their names.
func (v view) remarksOn(heading string, textOf func(verdict.Row) string) (remarks []string) {
	var texts []string
	names := map[string][]string{}
	for _, row := range v.Rows {
		if text := textOf(row); text != "" {
			if names[text] == nil {
				texts = append(texts, text)
			}
			names[text] = append(names[text], v.label(row))
		}
	}
	for _, text := range texts {
		remarks = append(remarks, heading+": "+v.some(names[text])+text)
	}
	return remarks
}

func (v view) some(names []string) string {
	if v.Verbose {
		return strings.Join(names, ", ")
	}
	return ui.Some(names)
}

// unmovedUnits returns the custom units that the table of units has no line for, and that say more than the time.
func (v view) unmovedUnits() []string {
	shown := map[string]bool{}
	for _, row := range v.Rows {
		for _, u := range row.Units {
			shown[u.Unit] = shown[u.Unit] || worthShowing(u) || u.RestatesTime && u.Verdict != verdict.Same
		}
	}
	maps.DeleteFunc(shown, func(_ string, shown bool) bool { return shown })
	return slices.Sorted(maps.Keys(shown))
}

func memoryChanges(row verdict.Row) string {
	var changes []string
	for i, m := range []*verdict.Medians{row.Allocs, row.Bytes} {
		if m != nil && m.New != m.Old {
			changes = append(changes, fmt.Sprintf("from %s to %s %s", figure(m.Old), figure(m.New), []string{verdict.AllocsUnit, verdict.BytesUnit}[i]))
		}
	}
	return strings.Join(changes, ", and ")
}
