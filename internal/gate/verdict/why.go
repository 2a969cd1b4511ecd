package verdict

import (
	"fmt"
	"strings"

	"github.com/boardbench/boardbench/internal/cli/ui"
)

// A Why says where a row's change went. It has no bearing on the verdict.
// All its figures are for one op, and its places are as in "codec/read.go:12".
type Why struct {
	Functions   []FunctionChange `json:"functions,omitempty"` // the greatest rise first
	Statements  *Medians         `json:"statements,omitempty"`
	Blocks      []BlockChange    `json:"blocks,omitempty"`
	Allocations []SiteChange     `json:"allocations,omitempty"`
	Compiler    []Finding        `json:"compiler,omitempty"`
	Notes       []string         `json:"notes,omitempty"` // what is weak or missing
	Pprof       string           `json:"pprof,omitempty"` // the command that shows the profiles
}

// A Place is somewhere in a function.
type Place struct {
	Function string `json:"function"`
	At       string `json:"at,omitempty"`
}

func (p Place) String() string { return strings.TrimSpace(p.Function + " " + p.At) }

// A FunctionChange is the time in a function, and in the unchanged code that it calls.
type FunctionChange struct {
	Place
	Time    Medians `json:"ns"`
	Changed bool    `json:"changed"`             // its source or its compiled code differs
	Mostly  string  `json:"mostly_in,omitempty"` // the callee that has most of the rise
}

// A BlockChange is the statements executed in a block of source.
type BlockChange struct {
	Place
	Statements Medians `json:"statements"`
}

// A SiteChange is what a function allocates.
type SiteChange struct {
	Place
	Allocs Medians `json:"allocs"`
	Bytes  Medians `json:"bytes"`
}

// A Finding is something that the compiler does differently.
type Finding struct {
	Place
	Text string `json:"text"`
}

// Lines returns w as short sentences, each starting with what it is about.
func (w *Why) Lines() (lines []string) {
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

// Text returns w for a terminal, indented.
func (w *Why) Text() string {
	var text strings.Builder
	for _, line := range w.Lines() {
		text.WriteString(ui.Hanging("  ", "    ", line))
	}
	if w != nil && w.Pprof != "" {
		text.WriteString("  " + ui.Clean(w.Pprof) + "\n")
	}
	return text.String()
}

// Markdown returns w as a list.
func (w *Why) Markdown() string {
	var text strings.Builder
	for _, line := range w.Lines() {
		text.WriteString("- " + ui.EscapeMarkdown(line) + "\n")
	}
	if w != nil && w.Pprof != "" {
		text.WriteString("- profiles: " + ui.EscapeMarkdown(w.Pprof) + "\n")
	}
	return text.String()
}
