package why

import (
	"context"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/boardbench/boardbench/internal/gate/build"
	"github.com/boardbench/boardbench/internal/gate/verdict"
	"github.com/boardbench/boardbench/internal/sys/lazy"
)

var (
	inlinedCall  = lazy.Regexp(`^inlining call to (\S+)`)
	cannotInline = lazy.Regexp(`^cannot inline (\S+): (.*)`)
	onTheHeap    = lazy.Regexp(`^moved to heap: \S+$| escapes to heap$`)
)

// askCompiler reports what the compiler does worse than before in the functions that the other evidence names.
func (in *inquiry) askCompiler(ctx context.Context) error {
	var suspects [2][]*function
	for _, f := range in.suspects {
		if old := in.programs[0].counterpart(f, in.programs[1]); old != nil {
			suspects[0], suspects[1] = append(suspects[0], old), append(suspects[1], f)
		}
	}
	if len(suspects[0]) == 0 || in.programs[0] == in.programs[1] {
		return nil
	}
	var remarks [2][]build.Remark
	if err := in.onBothSides(func(side int) (err error) {
		var importPaths []string
		for _, f := range suspects[side] {
			importPaths = append(importPaths, f.importPath)
		}
		remarks[side], err = in.programs[side].Remarks(ctx, slices.Compact(slices.Sorted(slices.Values(importPaths))))
		return err
	}); err != nil {
		return err
	}
	for i, f := range suspects[1] {
		before, after := within(suspects[0][i], remarks[0]), within(f, remarks[1])
		in.lostInlining(f, before, after, remarks[1])
		in.added(suspects[0][i], f, before, after)
	}
	in.why.Compiler = in.why.Compiler[:min(len(in.why.Compiler), most)]
	return nil
}

func within(f *function, remarks []build.Remark) []build.Remark {
	return slices.DeleteFunc(slices.Clone(remarks), func(r build.Remark) bool { return r.File != f.file || r.Line < f.first || r.Line > f.last })
}

func (in *inquiry) addFinding(f *function, line int, text string) {
	finding := verdict.Finding{Place: in.programs[1].place(f, line), Text: text}
	if !slices.Contains(in.why.Compiler, finding) {
		in.why.Compiler = append(in.why.Compiler, finding)
	}
}

// lostInlining looks at f itself, and at what used to be inlined into it.
func (in *inquiry) lostInlining(f *function, before, after, all []build.Remark) {
	inlinedInto := func(remarks []build.Remark, callee string) bool {
		return slices.ContainsFunc(remarks, func(r build.Remark) bool {
			m := inlinedCall().FindStringSubmatch(r.Text)
			return m != nil && m[1] == callee
		})
	}
	for _, r := range all {
		m := cannotInline().FindStringSubmatch(r.Text)
		if m == nil {
			continue
		}
		wasInlinable := slices.ContainsFunc(before, func(old build.Remark) bool { return strings.HasPrefix(old.Text, "can inline "+m[1]+" ") })
		callee := in.programs[1].functionAt(r.File, r.Line)
		if callee != nil && ((callee == f && wasInlinable) || (inlinedInto(before, m[1]) && !inlinedInto(after, m[1]))) {
			in.addFinding(callee, r.Line, fmt.Sprintf("inlining lost (%s)", m[2]))
		}
	}
}

// added reports escapes and bounds checks that f has more of than it had.
func (in *inquiry) added(old, f *function, before, after []build.Remark) {
	const boundsCheck = "a bounds check added"
	kind := func(r build.Remark) string {
		if strings.HasPrefix(r.Text, "Found Is") {
			return boundsCheck
		} else if onTheHeap().MatchString(r.Text) && !strings.HasPrefix(r.Text, `"`) { // a constant needs no heap
			return fmt.Sprintf("%.60s", r.Text)
		}
		return ""
	}
	more, seen := map[string]int{}, map[string]bool{}
	for _, r := range before {
		more[kind(r)]--
		seen[kind(r)+old.text(r.Line)] = true
	}
	for _, r := range after {
		more[kind(r)]++
	}
	// The same escape may only be spelled differently.
	escapes := 0
	for k, count := range more {
		if k != "" && k != boundsCheck {
			escapes += count
		}
	}
	maps.DeleteFunc(more, func(k string, _ int) bool { return k != boundsCheck && escapes <= 0 })
	// Lines that did not have one before come first.
	for _, onOldLine := range []bool{false, true} {
		for _, r := range after {
			if k := kind(r); k != "" && more[k] > 0 && seen[k+f.text(r.Line)] == onOldLine {
				more[k]--
				in.addFinding(f, r.Line, k)
			}
		}
	}
}
