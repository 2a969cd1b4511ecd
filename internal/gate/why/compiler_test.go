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
	// A list has the form "LINE TEXT; LINE TEXT".
	parseRemarks := func(list string) (remarks []build.Remark) {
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
		a := &analysis{programs: [2]*program{p, p}, why: new(verdict.Why)}
		all := parseRemarks(test.after)
		before := remarksIn(f, parseRemarks(test.before))
		after := remarksIn(f, all)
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
