package why

import (
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/boardbench/boardbench/internal/gate/build"
	"github.com/boardbench/boardbench/internal/gate/git"
	"github.com/boardbench/boardbench/internal/gate/tree"
	"github.com/boardbench/boardbench/internal/gate/verdict"
	"github.com/boardbench/boardbench/internal/testenv"
)

func TestCompilerFindings(t *testing.T) {
	p := programOf(t, "-- m.go --\npackage m\nfunc f() {\n\tone()\n\ttwo()\n}\nfunc one() {}\n")
	f := p.functionAt("example.com/m/m.go", 2)
	// A list has the form "LINE TEXT; LINE TEXT".
	parseDiagnostics := func(list string) (diagnostics []build.Diagnostic) {
		for diagnostic := range strings.SplitSeq(list, "; ") {
			number, text, _ := strings.Cut(diagnostic, " ")
			line, _ := strconv.Atoi(number)
			diagnostics = append(diagnostics, build.Diagnostic{File: f.file, Line: line, Text: text})
		}
		return diagnostics
	}
	for _, test := range []struct{ before, after, want string }{
		{"3 Found IsInBounds", "3 Found IsInBounds", ""},
		{"3 Found IsInBounds", "3 Found IsInBounds; 4 Found IsSliceInBounds", "m.go:4 a bounds check added"},
		{"", "4 moved to heap: x", "m.go:4 moved to heap: x"},
		{"4 moved to heap: x", "4 moved to heap: y", ""},
		{"", `4 "constant" escapes to heap`, ""},
		{"2 can inline f with cost 9", "2 cannot inline f: too complex", "m.go:2 inlining lost (too complex)"},
		{"3 inlining call to one", "6 cannot inline one: too complex", "m.go:6 inlining lost (too complex)"},
		{"", "6 cannot inline one: too complex", ""},
	} {
		a := &analysis{programs: [2]*program{p, p}, why: new(verdict.Why)}
		all := parseDiagnostics(test.after)
		before := diagnosticsIn(f, parseDiagnostics(test.before))
		after := diagnosticsIn(f, all)
		a.reportLostInlining(f, before, after, all)
		a.reportAddedCosts(f, f, before, after)
		var got []string
		for _, finding := range a.why.Compiler {
			got = append(got, finding.At+" "+finding.Text)
		}
		if strings.Join(got, "; ") != test.want {
			t.Errorf("%+v: got %q", test, got)
		}
	}
}

// The compiler's wording is not stable, and findings would vanish unnoticed if it changed.
func TestRealDiagnosticsAreRecognised(t *testing.T) {
	diagnostics := compilerDiagnostics(t, `-- go.mod --
module m
go 1.24
-- m_test.go --
package m
import "testing"
var sink *int
func small(s []int) int { return s[3] }
func deferring() { defer println() }
func BenchmarkA(b *testing.B) {
	x := small(make([]int, b.N))
	sink = &x
	deferring()
}
`)
	if !canInline(diagnostics, "small") || !inlinesCallTo(diagnostics, "small") {
		t.Errorf("the inlining of small is not recognised in %v", diagnostics)
	}
	isNotInlined := func(d build.Diagnostic) bool {
		m := cannotInline.FindStringSubmatch(d.Text)
		return m != nil && m[1] == "deferring"
	}
	if !slices.ContainsFunc(diagnostics, isNotInlined) {
		t.Errorf("the failure to inline deferring is not recognised in %v", diagnostics)
	}
	costs := addedCosts(nil, diagnostics)
	if costs[boundsCheck] == 0 || costs["moved to heap: x"] != 1 {
		t.Errorf("costs = %v, want a bounds check and the escape of x", costs)
	}
}

// compilerDiagnostics compiles the module m from a txtar archive.
func compilerDiagnostics(t *testing.T, archive string) []build.Diagnostic {
	t.Helper()
	check := func(err error) {
		t.Helper()
		if err != nil {
			t.Fatal(err)
		}
	}
	testenv.Need(t, "go", "git", "bash")
	root := tree.Resolve(t.TempDir())
	testenv.WriteArchive(t, root, archive)
	testenv.Shell(t, root, "git init -q")
	source, err := tree.NewSource(t.Context(), git.Repo{Root: root})
	check(err)
	t.Cleanup(func() { check(source.Close()) })
	copied, err := source.Copy(t.Context(), tree.WorkingTree, 0, nil)
	check(err)

	s := &build.Side{Copy: copied}
	check(s.Find(t.Context(), ".", false))
	diagnostics, err := s.Packages[0].Diagnostics(t.Context(), []string{"m"})
	check(err)
	return diagnostics
}
