package render

import (
	"encoding/json"
	"fmt"
	"math"
	"slices"
	"strings"
	"testing"

	"github.com/boardbench/boardbench/internal/benchfile"
	"github.com/boardbench/boardbench/internal/cli/exit"
	"github.com/boardbench/boardbench/internal/cli/ui"
	"github.com/boardbench/boardbench/internal/gate/judge"
	"github.com/boardbench/boardbench/internal/gate/verdict"
	"github.com/boardbench/boardbench/internal/testenv"
)

func TestTheFirstLineAndTheExitCode(t *testing.T) {
	sampled := func(v verdict.Verdict, high float64) verdict.Row {
		return verdict.Row{ID: verdict.ID{Name: "R"}, Verdict: v, Samples: new(verdict.Samples), Interval: &benchfile.Interval{High: high}}
	}
	type rows = []verdict.Row
	var (
		same, slower   = sampled(verdict.Same, 0.01), sampled(verdict.Slower, 0.3)
		added, removed = verdict.Row{Verdict: verdict.Added}, verdict.Row{Verdict: verdict.Removed}
		skipped        = verdict.Row{Verdict: verdict.NotCompared}
		unreached      = verdict.Row{ID: verdict.ID{Name: "Far"}, Verdict: verdict.NotCompared, Unchecked: true}
		unstable       = verdict.Row{ID: verdict.ID{Name: "Port"}, Verdict: verdict.NotCompared, UnstableName: true, Note: "its name varies"}
	)
	uncheckedSame, accepted, starved := same, same, unreached
	uncheckedSame.Unchecked, starved.Starved = true, true
	accepted.Unchecked, accepted.AllocsRose, accepted.Accepted = true, true, "abc"
	unsure, exempt, loosened := sampled(verdict.Inconclusive, 0.3), slower, sampled(verdict.Same, 0.15)
	exempt.Exempt, loosened.Threshold = true, new(0.2)
	failing := func(sides verdict.Sides) verdict.Row {
		return verdict.Row{Verdict: verdict.NotCompared, Failure: &verdict.Failure{Sides: sides, Summary: "it failed"}}
	}
	for _, test := range []struct {
		c             verdict.Comparison
		want          string
		code, within5 int    // without --max-doubt, and with 5
		says          string // in the error with --max-doubt
	}{
		{verdict.Comparison{Rows: rows{same}}, "No regression found: 1 same", 0, 0, ""},
		{verdict.Comparison{Rows: rows{sampled(verdict.Inconclusive, 0.0301)}}, "No verdict on 1 row: 1 inconclusive. A slowdown of up to 3.1% could be hiding", 0, 0, ""},
		{verdict.Comparison{Rows: rows{same, unsure}}, "No regression found, but no verdict on 1 row: 1 same, 1 inconclusive. A slowdown of up to 30.0% could be hiding", 0, 2, "30.0%"},
		{verdict.Comparison{Rows: rows{slower}}, "Regression: 1 slower", 1, 1, ""},
		{verdict.Comparison{Rows: rows{{Verdict: verdict.Same, Untouched: true}}}, "No regression found: 1 untouched", 0, 0, ""},
		{verdict.Comparison{Rows: rows{same, skipped}}, "No regression in the rows compared: 1 same, 1 not compared", 0, 2, "any size"},
		{verdict.Comparison{Rows: rows{same, starved}}, "No verdict on 1 row: 1 same, 1 not compared; 1 with too few samples; 1 without samples and unchecked", 2, 2, "too small"},
		{verdict.Comparison{Rows: rows{added}}, "Nothing was compared: 1 added", 0, 0, ""},
		{verdict.Comparison{Rows: rows{removed}}, "Nothing was compared: 1 removed", 0, 0, ""},
		{verdict.Comparison{Rows: rows{skipped}}, "Nothing was compared: 1 not compared", 2, 2, "nothing was compared"},
		{verdict.Comparison{Rows: rows{added, removed}}, "Nothing was compared: 1 added, 1 removed", 2, 2, "nothing was compared"},
		{verdict.Comparison{Rows: rows{added, removed}, Shard: new(verdict.Shard)}, "Nothing was compared: 1 added, 1 removed", 0, 0, ""},
		{verdict.Comparison{Rows: rows{unreached}, Gates: []string{"hits"}}, "No regression seen, with 1 row unchecked: 1 unchecked", 0, 2, "1 row (Far) unchecked"},
		{verdict.Comparison{Rows: rows{uncheckedSame}}, "No regression seen, with 1 row unchecked: 1 same; 1 sampled but unchecked", 0, 2, "1 row (R) unchecked"},
		{verdict.Comparison{Rows: rows{slower, unreached}}, "Regression: 1 slower, 1 unchecked", 1, 1, ""},
		{verdict.Comparison{Rows: rows{accepted}}, "Only accepted regressions: 1 same; 1 with more bytes; 1 sampled but unchecked", 0, 0, ""},
		{verdict.Comparison{Rows: rows{same}, Quick: true}, "No regression found: 1 same; --quick, so not checked against go test", 0, 0, ""},
		{verdict.Comparison{Rows: rows{same, unstable}}, "No verdict on 1 row: 1 same, 1 not compared", 2, 2, "(Port) cannot be compared: its name varies"},
		{verdict.Comparison{Rows: rows{sampled(verdict.Faster, -0.1), unsure}}, "Speed-up: 1 faster, 1 inconclusive. A slowdown of up to 30.0% could be hiding", 0, 2, ""},
		{verdict.Comparison{Rows: rows{unsure, unsure, unstable}}, "No verdict on 3 rows: 2 inconclusive, 1 not compared. A slowdown of up to 30.0% could be hiding", 2, 2, ""},
		{verdict.Comparison{Rows: rows{exempt}}, "Only accepted regressions: 1 slower", 0, 0, ""},
		{verdict.Comparison{Rows: rows{loosened}}, "No regression found: 1 same", 0, 0, ""},
		{verdict.Comparison{Rows: rows{slower, failing(verdict.BothSides)}}, "Regression: 1 slower, 1 not compared; 1 broken on both sides", 2, 2, "broken before the change"},
		{verdict.Comparison{Rows: rows{slower, failing(verdict.BothSides)}, BestEffort: true}, "Regression: 1 slower, 1 not compared; 1 broken on both sides", 1, 1, ""},
		{verdict.Comparison{Rows: rows{same, failing(verdict.OldSide), unstable}, BestEffort: true}, "No verdict on 2 rows: 1 same, 2 not compared; 1 broken before the change only", 0, 2, "any size"},
		{verdict.Comparison{Rows: rows{same, failing(verdict.NewSide)}, BestEffort: true}, "The change breaks 1 row: 1 same, 1 not compared; 1 broken by the change", 2, 2, "it failed"},
		{verdict.Comparison{Rows: rows{failing(verdict.BothSides)}, BestEffort: true}, "Nothing was compared: 1 not compared; 1 broken on both sides", 2, 2, "nothing was compared"},
		{verdict.Comparison{Rows: rows{slower}, Gates: []string{"hitz"}}, "Regression: 1 slower", 2, 2, "hitz"},
		{verdict.Comparison{Rows: rows{slower, unstable}}, "Regression: 1 slower, 1 not compared", 1, 1, ""},
	} {
		c := &test.c
		c.Threshold, c.Regression = 0.02, c.Any(verdict.Row.Regression)
		if title, tally := (Comparison{Comparison: c}).Headline(); title+": "+tally != test.want {
			t.Errorf("got %s: %s, want %s", title, tally, test.want)
		}
		code, within5 := exit.Code(judge.Outcome(c, math.Inf(1))), judge.Outcome(c, 0.05)
		if code != test.code || exit.Code(within5) != test.within5 || !strings.Contains(fmt.Sprint(within5), test.says) {
			t.Errorf("%s: exit %d, and with --max-doubt %d: %v", test.want, code, exit.Code(within5), within5)
		}
	}
}

func TestTheJSONIsThatOfTheComparison(t *testing.T) {
	c := judged(0.1)
	got, err := json.Marshal(Comparison{Comparison: c})
	want, _ := json.Marshal(c)
	if err != nil || string(got) != string(want) {
		t.Errorf("got %s, %v", got, err)
	}
}

func TestGoldenOutput(t *testing.T) {
	c := judged(0.25, -0.1, 0.001, 0.019)
	c.Old, c.New, c.Gates = "0123456789ab", "the working tree", []string{"queries"}
	for i, name := range []string{"Decode/size=1k", "Encode", "Steady", "Unsure"} {
		c.Rows[i].ID = verdict.ID{Package: "example.com/codec", Name: name}
	}
	for side, blocks := range [][][]verdict.Sample{c.Rows[0].Samples.Old, c.Rows[0].Samples.New} {
		for _, block := range blocks {
			block[0].Set(verdict.AllocsUnit, float64(2+side))
			block[0].Set(verdict.BytesUnit, float64(96+32*side))
			block[0].Set("queries", float64(1+side))
		}
	}
	c.Rows[3].Samples.Clock = verdict.CPUClock
	at := verdict.Place{Function: "codec.readField", At: "codec/read.go:41"}
	c.Rows[0].Why = &verdict.Why{
		Functions: []verdict.FunctionChange{{Place: at, Time: verdict.Medians{Old: 100, New: 330}, Changed: true, Mostly: "runtime.newobject"}}, Statements: &verdict.Medians{Old: 412, New: 450}, Blocks: []verdict.BlockChange{{Place: at, Statements: verdict.Medians{Old: 0, New: 38}}},
		Allocations: []verdict.SiteChange{{Place: at, Allocs: verdict.Medians{Old: 0, New: 1}, Bytes: verdict.Medians{Old: 0, New: 32}}}, Compiler: []verdict.Finding{{Place: at, Text: "moved to heap: field"}}, Pprof: "go tool pprof -top -diff_base a b",
	}
	c.Rows = append(c.Rows, verdict.Row{ID: verdict.ID{Package: "example.com/codec", Name: "Far"}, Verdict: verdict.Same, Untouched: true}, verdict.Row{ID: verdict.ID{Package: "example.com/codec", Name: "Fresh"}, Verdict: verdict.Added})
	c.Rows = append(c.Rows, verdict.Row{ID: verdict.ID{Package: "example.com/codec", Name: "Late"}, Verdict: verdict.NotCompared, Unchecked: true})
	c.Rows[1].Replanned, c.Rows[1].Note = true, "with a larger N, as short samples disagreed with the reference run"
	c.Rows[2].Unchecked = true
	c.Rows[0].TouchedBy, c.Rows[2].TouchedBy, c.Rows[2].ChangedFiles = "codec.readField", "testdata/in.txt", []string{"testdata/in.txt"}
	slices.Reverse(c.Rows)
	c = judge.Comparison(*c)
	testenv.Golden(t, "golden.txt", (Comparison{Comparison: c}).Text(ui.Style{}))
	testenv.Golden(t, "verbose.txt", (Comparison{Comparison: c, Verbose: true}).Text(ui.Style{}))
	testenv.Golden(t, "golden.md", (Comparison{Comparison: c}).Markdown())
}

func TestMarkdownLeadsWithTheVerdictAndKeepsNamesText(t *testing.T) {
	c := judged(0, 0.5)
	c.Rows[0].Name, c.Rows[1].Name = "Steady", "A|<img>[x](y)@team"
	shown, folded, _ := strings.Cut((Comparison{Comparison: c}).Markdown(), "<details>")
	if !strings.HasPrefix(shown, "## Regression\n") || !strings.Contains(shown, `| A\|&lt;img&gt;\[x\](y)@&#8288;team |`) ||
		strings.Contains(shown, "Steady") || !strings.Contains(folded, "Steady") {
		t.Error((Comparison{Comparison: c}).Markdown())
	}
}

// judged returns a comparison of rows with these changes, give or take 1.5% from one link order to the next.
func judged(changes ...float64) *verdict.Comparison {
	c := verdict.Comparison{Method: verdict.Paired, Threshold: 0.02, Family: len(changes)}
	for i, change := range changes {
		s := new(verdict.Samples)
		for k := range judge.FirstLook + 8*i {
			s.Old = append(s.Old, []verdict.Sample{{Ns: 1000}})
			s.New = append(s.New, []verdict.Sample{{Ns: 1000*(1+change) + 15*math.Sin(float64(k))}})
		}
		c.Rows = append(c.Rows, verdict.Row{Samples: s})
	}
	return judge.Comparison(c)
}
