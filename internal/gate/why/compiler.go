package why

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/boardbench/boardbench/internal/gate/build"
	"github.com/boardbench/boardbench/internal/gate/side"
	"github.com/boardbench/boardbench/internal/gate/verdict"
	"github.com/boardbench/boardbench/internal/sys/lazy"
)

var (
	inlinedCall  = lazy.Regexp(`^inlining call to (\S+)`)
	cannotInline = lazy.Regexp(`^cannot inline (\S+): (.*)`)
	heapEscape   = lazy.Regexp(`^moved to heap: \S+$| escapes to heap$`)
)

// compareCompilerRemarks reports the optimisations that the suspect functions have lost.
func (a *analysis) compareCompilerRemarks(ctx context.Context) error {
	var suspects [2][]*function // the same function is at the same index on both sides
	for _, f := range a.suspects {
		if old := a.onOtherSide(side.New, f); old != nil {
			suspects[side.Old] = append(suspects[side.Old], old)
			suspects[side.New] = append(suspects[side.New], f)
		}
	}
	if len(suspects[side.Old]) == 0 || a.sameProgram() {
		return nil
	}
	var remarks [2][]build.Remark
	err := a.forEachSide(func(s int) (err error) {
		remarks[s], err = a.programs[s].Remarks(ctx, importPathsOf(suspects[s]))
		return err
	})
	if err != nil {
		return err
	}
	for i, f := range suspects[side.New] {
		old := suspects[side.Old][i]
		before := remarksIn(old, remarks[side.Old])
		after := remarksIn(f, remarks[side.New])
		a.reportLostInlining(f, before, after, remarks[side.New])
		a.reportAddedCosts(old, f, before, after)
	}
	a.why.Compiler = truncate(a.why.Compiler)
	return nil
}

// importPathsOf returns the packages of functions, sorted and without duplicates.
func importPathsOf(functions []*function) []string {
	var paths []string
	for _, f := range functions {
		paths = append(paths, f.importPath)
	}
	slices.Sort(paths)
	return slices.Compact(paths)
}

// remarksIn returns the remarks about the lines of f.
func remarksIn(f *function, remarks []build.Remark) (inside []build.Remark) {
	for _, r := range remarks {
		if f.contains(r.File, r.Line) {
			inside = append(inside, r)
		}
	}
	return inside
}

func (a *analysis) addFinding(f *function, line int, text string) {
	finding := verdict.Finding{Place: a.programs[side.New].place(f, line), Text: text}
	if !slices.Contains(a.why.Compiler, finding) {
		a.why.Compiler = append(a.why.Compiler, finding)
	}
}

// reportLostInlining reports if f, or a function that used to be inlined into f, can no longer be inlined.
// before and after are the remarks in f, and all is every remark of the new side.
func (a *analysis) reportLostInlining(f *function, before, after, all []build.Remark) {
	for _, r := range all {
		m := cannotInline().FindStringSubmatch(r.Text)
		if m == nil {
			continue
		}
		name, reason := m[1], m[2]
		subject := a.programs[side.New].functionAt(r.File, r.Line)
		if subject == nil {
			continue
		}
		lostItself := subject == f && canInline(before, name)
		lostCallee := inlinesCallTo(before, name) && !inlinesCallTo(after, name)
		if lostItself || lostCallee {
			a.addFinding(subject, r.Line, fmt.Sprintf("inlining lost (%s)", reason))
		}
	}
}

func canInline(remarks []build.Remark, name string) bool {
	return slices.ContainsFunc(remarks, func(r build.Remark) bool {
		return strings.HasPrefix(r.Text, "can inline "+name+" ")
	})
}

func inlinesCallTo(remarks []build.Remark, callee string) bool {
	return slices.ContainsFunc(remarks, func(r build.Remark) bool {
		m := inlinedCall().FindStringSubmatch(r.Text)
		return m != nil && m[1] == callee
	})
}

const boundsCheck = "a bounds check added"

// costOf describes the bounds check or heap escape that r reports. It returns "" for any other remark.
func costOf(r build.Remark) string {
	isConstant := strings.HasPrefix(r.Text, `"`) // a string constant escapes without allocating
	switch {
	case strings.HasPrefix(r.Text, "Found Is"):
		return boundsCheck
	case heapEscape().MatchString(r.Text) && !isConstant:
		return fmt.Sprintf("%.60s", r.Text)
	}
	return ""
}

// addedCosts returns how many more times each cost occurs in after than in before.
func addedCosts(before, after []build.Remark) map[string]int {
	added := map[string]int{}
	for _, r := range before {
		added[costOf(r)]--
	}
	for _, r := range after {
		added[costOf(r)]++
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
func (a *analysis) reportAddedCosts(old, f *function, before, after []build.Remark) {
	type occurrence struct{ cost, lineText string }
	existed := map[occurrence]bool{}
	for _, r := range before {
		existed[occurrence{costOf(r), old.lineText(r.Line)}] = true
	}
	unreported := addedCosts(before, after)
	// Prefer the lines that did not have the same cost before.
	for _, wantExisted := range []bool{false, true} {
		for _, r := range after {
			cost := costOf(r)
			if unreported[cost] > 0 && existed[occurrence{cost, f.lineText(r.Line)}] == wantExisted {
				unreported[cost]--
				a.addFinding(f, r.Line, cost)
			}
		}
	}
}
