package render

import (
	"fmt"
	"math"
	"math/rand/v2"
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
	for _, test := range []struct {
		row           verdict.Row
		want          string
		code, within5 int // without --max-doubt, and with 5
	}{
		{sampled(verdict.Same, 0.01), "No regression found: 1 same", 0, 0},
		{sampled(verdict.Inconclusive, 0.0301), "A slowdown of up to 3.1% could be hiding: 1 inconclusive", 0, 0},
		{sampled(verdict.Inconclusive, 0.3), "A slowdown of up to 30.0% could be hiding", 0, 2},
		{sampled(verdict.Slower, 0.3), "Regression: 1 slower", 1, 1},
		{verdict.Row{Verdict: verdict.Same, Untouched: true}, "No regression found: 1 untouched", 0, 0},
		{verdict.Row{Verdict: verdict.Added}, "Nothing was compared: 1 added", 0, 0},
		{verdict.Row{Verdict: verdict.NotCompared}, "Nothing was compared: 1 not compared", 0, 2},
		{verdict.Row{Verdict: verdict.Inconclusive, Samples: new(verdict.Samples), Starved: true}, "No verdict on 1 row", 2, 2},
	} {
		c := &verdict.Comparison{Threshold: 0.02, Rows: []verdict.Row{test.row}, Regression: test.row.Regression()}
		title, tally := (Comparison{c}).Headline()
		if code, within5 := exit.Code(judge.Outcome(c, math.Inf(1))), exit.Code(judge.Outcome(c, 0.05)); !strings.HasPrefix(title+": "+tally, test.want) || code != test.code || within5 != test.within5 {
			t.Errorf("got %s: %s, exits %d and %d; want %v", title, tally, code, within5, test)
		}
	}
}

func TestGoldenOutput(t *testing.T) {
	c := simulate(rand.New(rand.NewPCG(6, 6)), 0.25, -0.1, 0, 0.02)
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
	c = judge.Comparison(*c)
	testenv.Golden(t, "golden.txt", (Comparison{c}).Text(ui.Style{}))
	testenv.Golden(t, "golden.md", (Comparison{c}).Markdown())
}

func TestMarkdownLeadsWithTheVerdictAndKeepsNamesText(t *testing.T) {
	c := simulate(rand.New(rand.NewPCG(3, 3)), 0, 0.5)
	c.Rows[0].Name, c.Rows[1].Name = "Steady", "A|<img>[x](y)@team"
	shown, folded, _ := strings.Cut((Comparison{c}).Markdown(), "<details>")
	if !strings.HasPrefix(shown, "## Regression\n") || !strings.Contains(shown, `| A\|&lt;img&gt;\[x\](y)@&#8288;team |`) ||
		strings.Contains(shown, "Steady") || !strings.Contains(folded, "Steady") {
		t.Error((Comparison{c}).Markdown())
	}
}

// simulate samples rows with these true changes as compare would, looks
// included. Each side of each link order has its own luck, and a third of the
// samples meet a busy neighbour.
func simulate(r *rand.Rand, changes ...float64) *verdict.Comparison {
	return simulateUpTo(r, 40, 0.02, 0.004, changes...)
}

func simulateUpTo(r *rand.Rand, linkOrders int, threshold, luck float64, changes ...float64) *verdict.Comparison {
	c := &verdict.Comparison{Method: verdict.Paired, Threshold: threshold, Family: len(changes)}
	block := func(ns float64) (samples []verdict.Sample) {
		ns *= math.Exp(luck * r.NormFloat64())
		for range 3 {
			samples = append(samples, verdict.Sample{Ns: ns * (1 + 0.01*r.Float64() + 0.6*float64(r.IntN(3)/2))})
		}
		return samples
	}
	for i, change := range changes {
		s := new(verdict.Samples)
		for len(s.Old) < linkOrders && !s.Settled {
			s.Old, s.New = append(s.Old, block(1000)), append(s.New, block(1000*(1+change)))
			s.Settled = len(s.Old) < linkOrders && judge.RuleOf(c).Settled(*s)
		}
		c.Rows = append(c.Rows, verdict.Row{ID: verdict.ID{Name: fmt.Sprint(i)}, Samples: s})
	}
	return judge.Comparison(*c)
}
