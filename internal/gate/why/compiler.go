package why

import (
	"context"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/boardbench/boardbench/internal/gate/build"
	"github.com/boardbench/boardbench/internal/gate/side"
	"github.com/boardbench/boardbench/internal/gate/verdict"
	"github.com/boardbench/boardbench/internal/sys/seq"
)

var (
	inlinedCall  = regexp.MustCompile(`^inlining call to (\S+)`)
	cannotInline = regexp.MustCompile(`^cannot inline (\S+): (.*)`)
	heapEscape   = regexp.MustCompile(`^moved to heap: \S+$| escapes to heap$`)
)

// compareCompilerDiagnostics reports the optimisations that the suspect functions have lost.
func (a *analysis) compareCompilerDiagnostics(ctx context.Context) error {
	var suspects [2][]*function // the same function is at the same index on both sides
	for _, f := range seq.Distinct(a.suspects) {
		if old := a.onOtherSide(side.New, f); old != nil {
			suspects[side.Old] = append(suspects[side.Old], old)
			suspects[side.New] = append(suspects[side.New], f)
		}
	}
	if len(suspects[side.Old]) == 0 || a.sameProgram() {
		return nil
	}
	var diagnostics [2][]build.Diagnostic
	err := a.forEachSide(func(s int) (err error) {
		importPaths := seq.Map(suspects[s], func(f *function) string { return f.importPath })
		diagnostics[s], err = a.programs[s].Diagnostics(ctx, seq.Union(importPaths))
		return err
	})
	if err != nil {
		return err
	}
	for i, f := range suspects[side.New] {
		old := suspects[side.Old][i]
		before := diagnosticsIn(old, diagnostics[side.Old])
		after := diagnosticsIn(f, diagnostics[side.New])
		a.reportLostInlining(f, before, after, diagnostics[side.New])
		a.reportAddedCosts(old, f, before, after)
	}
	a.why.Compiler = truncate(seq.Distinct(a.why.Compiler))
	return nil
}

// diagnosticsIn returns the diagnostics about the lines of f.
func diagnosticsIn(f *function, diagnostics []build.Diagnostic) []build.Diagnostic {
	return seq.Filter(diagnostics, func(d build.Diagnostic) bool { return f.contains(d.File, d.Line) })
}

func (a *analysis) addFinding(f *function, line int, text string) {
	a.why.Compiler = append(a.why.Compiler, verdict.Finding{Place: a.programs[side.New].place(f, line), Text: text})
}

// reportLostInlining reports if f, or a function that used to be inlined into f, can no longer be inlined.
// before and after are the diagnostics in f, and all is every diagnostic of the new side.
func (a *analysis) reportLostInlining(f *function, before, after, all []build.Diagnostic) {
	for _, d := range all {
		m := cannotInline.FindStringSubmatch(d.Text)
		if m == nil {
			continue
		}
		name, reason := m[1], m[2]
		subject := a.programs[side.New].functionAt(d.File, d.Line)
		if subject == nil {
			continue
		}
		lostItself := subject == f && canInline(before, name)
		lostCallee := inlinesCallTo(before, name) && !inlinesCallTo(after, name)
		if lostItself || lostCallee {
			a.addFinding(subject, d.Line, fmt.Sprintf("inlining lost (%s)", reason))
		}
	}
}

func canInline(diagnostics []build.Diagnostic, name string) bool {
	return slices.ContainsFunc(diagnostics, func(d build.Diagnostic) bool {
		return strings.HasPrefix(d.Text, "can inline "+name+" ")
	})
}

func inlinesCallTo(diagnostics []build.Diagnostic, callee string) bool {
	return slices.ContainsFunc(diagnostics, func(d build.Diagnostic) bool {
		m := inlinedCall.FindStringSubmatch(d.Text)
		return m != nil && m[1] == callee
	})
}

const boundsCheck = "a bounds check added"

// costOf describes the bounds check or heap escape that d reports. It returns "" for any other diagnostic.
func costOf(d build.Diagnostic) string {
	isConstant := strings.HasPrefix(d.Text, `"`) // a string constant escapes without allocating
	switch {
	case strings.HasPrefix(d.Text, "Found Is"):
		return boundsCheck
	case heapEscape.MatchString(d.Text) && !isConstant:
		return fmt.Sprintf("%.60s", d.Text)
	}
	return ""
}

// addedCosts returns how many more times each cost occurs in after than in before.
func addedCosts(before, after []build.Diagnostic) map[string]int {
	added := map[string]int{}
	for _, d := range before {
		added[costOf(d)]--
	}
	for _, d := range after {
		added[costOf(d)]++
	}
	delete(added, "")

	// Renaming a variable changes the text of its escape, so escapes count only if their total rose.
	addedEscapes := 0
	for cost, count := range added {
		if cost != boundsCheck {
			addedEscapes += count
		}
	}
	if addedEscapes <= 0 {
		return map[string]int{boundsCheck: added[boundsCheck]}
	}
	return added
}

// reportAddedCosts reports the heap escapes and bounds checks that f has gained over its old version.
func (a *analysis) reportAddedCosts(old, f *function, before, after []build.Diagnostic) {
	type occurrence struct{ cost, lineText string }
	existed := map[occurrence]bool{}
	for _, d := range before {
		existed[occurrence{costOf(d), old.lineText(d.Line)}] = true
	}
	unreported := addedCosts(before, after)
	// Prefer the lines that did not have the same cost before.
	for _, wantExisted := range []bool{false, true} {
		for _, d := range after {
			cost := costOf(d)
			if unreported[cost] > 0 && existed[occurrence{cost, f.lineText(d.Line)}] == wantExisted {
				unreported[cost]--
				a.addFinding(f, d.Line, cost)
			}
		}
	}
}
