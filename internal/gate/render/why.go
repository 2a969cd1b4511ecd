package render

import (
	"fmt"

	"github.com/boardbench/boardbench/internal/cli/ui"
	"github.com/boardbench/boardbench/internal/gate/verdict"
)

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
