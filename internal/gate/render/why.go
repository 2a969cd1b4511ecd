package render

import (
	"fmt"

	"github.com/boardbench/boardbench/internal/cli/ui"
	"github.com/boardbench/boardbench/internal/gate/verdict"
)

// whyLines returns a line for each item of w, prefixed with its kind, such as "time:". w may be nil.
func whyLines(w *verdict.Why) (lines []string) {
	if w == nil {
		return nil
	}
	for _, f := range w.Functions {
		line := fmt.Sprintf("time: %s in %s", signedTime(f.Time.New-f.Time.Old), f.Place)
		if f.Changed {
			line += " (changed)"
		}
		if f.MostlyIn != "" {
			line += ", mostly in " + f.MostlyIn
		}
		lines = append(lines, line)
	}
	for _, a := range w.Allocations {
		line := fmt.Sprintf("allocations: %s (%s B) in %s", oldToNew(a.Allocs), oldToNew(a.Bytes), a.Place)
		lines = append(lines, line)
	}
	for _, f := range w.Compiler {
		lines = append(lines, fmt.Sprintf("compiler: %s in %s", f.Text, f.Place))
	}
	if w.Statements != nil {
		lines = append(lines, fmt.Sprintf("statements: %s in all", oldToNew(*w.Statements)))
	}
	for _, b := range w.Blocks {
		lines = append(lines, fmt.Sprintf("statements: %s in %s", oldToNew(b.Statements), b.Place))
	}
	for _, note := range w.Notes {
		lines = append(lines, "note: "+oneLine(note))
	}
	return lines
}

func oldToNew(m verdict.Medians) string { return formatValue(m.Old) + " → " + formatValue(m.New) }

func signedTime(ns float64) string {
	if ns < 0 {
		return "-" + ui.Time(-ns)
	}
	return "+" + ui.Time(ns)
}

// whyText formats w for a terminal, indented.
func whyText(w *verdict.Why) string {
	text := formatEach(whyLines(w), detailLine)
	if w != nil && w.Pprof != "" {
		text += "  " + ui.Clean(w.Pprof) + "\n" // not wrapped, so that it can be pasted
	}
	return text
}

// WhyMarkdown formats w as a Markdown list.
func WhyMarkdown(w *verdict.Why) string {
	lines := whyLines(w)
	if w != nil && w.Pprof != "" {
		lines = append(lines, "profiles: "+w.Pprof)
	}
	return Bullets(lines)
}
