package why

import (
	"strconv"
	"strings"
	"testing"

	"github.com/boardbench/boardbench/internal/gate/build"
	"github.com/boardbench/boardbench/internal/gate/verdict"
)

func TestCompilerFindings(t *testing.T) {
	p := programOf(t, "-- m.go --\npackage m\nfunc f() {\n\tone()\n\ttwo()\n}\nfunc one() {}\n")
	f := p.functionAt("example.com/m/m.go", 2)
	remarks := func(list string) (remarks []build.Remark) {
		for remark := range strings.SplitSeq(list, "; ") {
			number, text, _ := strings.Cut(remark, " ")
			line, _ := strconv.Atoi(number)
			remarks = append(remarks, build.Remark{File: f.file, Line: line, Text: text})
		}
		return remarks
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
		in := &inquiry{programs: [2]*program{p, p}, why: new(verdict.Why)}
		all := remarks(test.after)
		before, after := within(f, remarks(test.before)), within(f, all)
		in.lostInlining(f, before, after, all)
		in.added(f, f, before, after)
		var got []string
		for _, finding := range in.why.Compiler {
			got = append(got, finding.At+" "+finding.Text)
		}
		if strings.Join(got, "; ") != test.want {
			t.Errorf("%+v: got %q", test, got)
		}
	}
}
