package render

import (
	"encoding/json"
	"fmt"
	"math"
	"slices"
	"strings"
	"testing"

	"github.com/boardbench/boardbench/internal/cli/ui"
	"github.com/boardbench/boardbench/internal/gate/judge"
	"github.com/boardbench/boardbench/internal/gate/verdict"
	"github.com/boardbench/boardbench/internal/testenv"
)

func TestJSONIsThatOfTheEmbeddedComparison(t *testing.T) {
	c := judgedComparison(0.1)
	got, err := json.Marshal(Comparison{Comparison: c})
	want, _ := json.Marshal(c)
	if err != nil || string(got) != string(want) {
		t.Errorf("got %s, %v", got, err)
	}
}

func TestGoldenOutput(t *testing.T) {
	c := goldenComparison()
	testenv.Golden(t, "golden.txt", Comparison{Comparison: c}.Text(ui.Style{}))
	testenv.Golden(t, "verbose.txt", Comparison{Comparison: c, Verbose: true}.Text(ui.Style{}))
	testenv.Golden(t, "golden.md", Comparison{Comparison: c}.Markdown())
}

// goldenComparison returns a judged comparison that uses most parts of the output.
func goldenComparison() *verdict.Comparison {
	id := func(name string) verdict.ID { return verdict.ID{Package: "example.com/codec", Name: name} }
	c := judgedComparison(0.25, -0.1, 0.001, 0.019)
	c.Old = "0123456789ab"
	c.New = "the working tree"
	c.Gates = []string{"queries"}

	slower := &c.Rows[0]
	slower.ID = id("Decode/size=1k")
	slower.TouchedBy = "codec.readField"
	slower.Why = exampleWhy()
	setUnit(slower.Samples, verdict.AllocsUnit, 2, 3)
	setUnit(slower.Samples, verdict.BytesUnit, 96, 128)
	setUnit(slower.Samples, "queries", 1, 2)

	faster := &c.Rows[1]
	faster.ID = id("Encode")
	faster.Replanned = true
	faster.Note = "short samples read 1.00 µs → 1.00 µs"

	same := &c.Rows[2]
	same.ID = id("Steady")
	same.Unchecked = true
	same.TouchedBy = "testdata/in.txt"
	same.ChangedFiles = []string{"testdata/in.txt"}

	inconclusive := &c.Rows[3]
	inconclusive.ID = id("Unsure")
	inconclusive.Flaky = &verdict.Flaky{Passes: 80, Old: 1, New: 2}
	inconclusive.Was = new(id("Doubtful"))

	c.Rows = append(c.Rows,
		verdict.Row{ID: id("Far"), Verdict: verdict.Same, Untouched: true},
		verdict.Row{ID: id("Fresh"), Verdict: verdict.Added, NewSample: &verdict.Sample{Ns: 250, Allocs: new(2.0)}},
		verdict.Row{ID: id("Late"), Verdict: verdict.NotCompared, Unchecked: true},
	)
	slices.Reverse(c.Rows) // so that rendering has to sort them
	return judge.Comparison(*c)
}

// setUnit gives a unit a constant value on each side.
func setUnit(s *verdict.Samples, unit string, before, after float64) {
	for k := range s.Old {
		s.Old[k][0].Set(unit, before)
		s.New[k][0].Set(unit, after)
	}
}

func exampleWhy() *verdict.Why {
	at := verdict.Place{Function: "codec.readField", At: "codec/read.go:41"}
	return &verdict.Why{
		Functions: []verdict.FunctionChange{
			{Place: at, Time: verdict.Medians{Old: 100, New: 330}, Changed: true, MostlyIn: "runtime.newobject"},
		},
		Statements: &verdict.Medians{Old: 412, New: 450},
		Blocks:     []verdict.BlockChange{{Place: at, Statements: verdict.Medians{Old: 0, New: 38}}},
		Allocations: []verdict.SiteChange{
			{Place: at, Allocs: verdict.Medians{Old: 0, New: 1}, Bytes: verdict.Medians{Old: 0, New: 32}},
		},
		Compiler: []verdict.Finding{{Place: at, Text: "moved to heap: field"}},
		Pprof:    "go tool pprof -top -diff_base a b",
	}
}

func TestMarkdownStartsWithTheVerdictAndEscapesNames(t *testing.T) {
	c := judgedComparison(0, 0.5)
	c.Rows[0].Name = "Steady"
	c.Rows[1].Name = "A|<img>[x](y)@team"
	markdown := Comparison{Comparison: c}.Markdown()
	visible, hidden, _ := strings.Cut(markdown, "<details>")
	if !strings.HasPrefix(visible, "## Regression\n") {
		t.Errorf("the verdict is not first:\n%s", markdown)
	}
	if !strings.Contains(visible, `| A\|&lt;img&gt;\[x\](y)@&#8288;team |`) {
		t.Errorf("the name is not escaped:\n%s", markdown)
	}
	if strings.Contains(visible, "Steady") || !strings.Contains(hidden, "Steady") {
		t.Errorf("the unchanged row is not collapsed:\n%s", markdown)
	}
}

func TestManyRowsFitOnTwoScreens(t *testing.T) {
	var rows []verdict.Row
	slower, same := judgedComparison(0.1).Rows[0], judgedComparison(0).Rows[0]
	for i := range 40 {
		slower.Name, slower.TouchedBy, slower.Why = fmt.Sprint("Sizes/", i), "m.f", exampleWhy()
		same.Name = fmt.Sprint("Steady/", i)
		rows = append(rows, slower, same)
		slower.Name = fmt.Sprint("Other", i)
		rows = append(rows, slower)
	}
	c := Comparison{Comparison: &verdict.Comparison{Rows: rows, Regression: true, Threshold: 0.02}}
	text := c.Text(ui.Style{})
	if strings.Count(text, "\n") > 2*screenLines || strings.Contains(text, "Steady") {
		t.Errorf("it shows too much:\n%s", text)
	}
	visible, collapsed, _ := strings.Cut(c.Markdown(), "<details>")
	for _, output := range []string{text, visible} {
		if !strings.Contains(output, "and 39 more of Sizes") || !strings.Contains(output, "and 32 more") {
			t.Errorf("some rows are not accounted for:\n%s", output)
		}
	}
	c.Verbose = true
	for _, output := range []string{c.Text(ui.Style{}), collapsed} {
		for _, row := range rows {
			if !strings.Contains(output, row.Name+" ") {
				t.Fatalf("%s is missing from:\n%s", row.Name, output)
			}
		}
	}
}

// judgedComparison returns a comparison of rows with these changes, with up to 1.5% of noise in each link order.
func judgedComparison(changes ...float64) *verdict.Comparison {
	c := verdict.Comparison{Method: verdict.Paired, Threshold: 0.02, Family: len(changes)}
	for i, change := range changes {
		s := new(verdict.Samples)
		for k := range judge.FirstInterimOrders + 8*i {
			noise := 15 * math.Sin(float64(k))
			s.Old = append(s.Old, []verdict.Sample{{Ns: 1000}})
			s.New = append(s.New, []verdict.Sample{{Ns: 1000*(1+change) + noise}})
		}
		c.Rows = append(c.Rows, verdict.Row{Samples: s})
	}
	return judge.Comparison(c)
}
