package verdict

import (
	"math"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/boardbench/boardbench/internal/benchfile"
	"github.com/boardbench/boardbench/internal/cli/exit"
	"github.com/boardbench/boardbench/internal/cli/ui"
	"github.com/boardbench/boardbench/internal/testenv"
)

func TestARowNeverContradictsItself(t *testing.T) {
	r := rand.New(rand.NewPCG(5, 5))
	for range 150 {
		changes := make([]float64, 1+r.IntN(30))
		for i := range changes {
			changes[i] = math.Expm1(r.NormFloat64() * 0.1 * float64(r.IntN(3)))
		}
		c := simulateUpTo(r, 6+r.IntN(20), 0.02, 0.1*r.Float64()*r.Float64(), changes...)
		for _, row := range c.Rows {
			want := Inconclusive
			switch i, change := row.Interval, *row.Change; {
			case i == nil:
			case change < i.Low || change > i.High || math.Abs(row.Time.New/row.Time.Old-1-change) > 1e-9:
				want = "in agreement"
			case -c.Threshold <= i.Low && i.High <= c.Threshold:
				want = Same
			case i.Low > 0 && change > c.Threshold:
				want = Slower
			case i.High < 0 && change < -c.Threshold:
				want = Faster
			}
			if row.Verdict != want {
				t.Fatalf("%v, %v in %v is %s, but reads as %s", row.Time, *row.Change, row.Interval, row.Verdict, want)
			}
		}
	}
}

func TestTheFirstLineAndTheExitCode(t *testing.T) {
	sampled := func(v Verdict, high float64) Row {
		return Row{ID: ID{Name: "R"}, Verdict: v, Samples: new(Samples), Interval: &benchfile.Interval{High: high}}
	}
	for _, test := range []struct {
		row           Row
		want          string
		code, within5 int // without --max-doubt, and with 5
	}{
		{sampled(Same, 0.01), "No regression found: 1 same", 0, 0},
		{sampled(Inconclusive, 0.0301), "A slowdown of up to 3.1% could be hiding: 1 inconclusive", 0, 0},
		{sampled(Inconclusive, 0.3), "A slowdown of up to 30.0% could be hiding", 0, 2},
		{sampled(Slower, 0.3), "Regression: 1 slower", 1, 1},
		{Row{Verdict: Same, Untouched: true}, "No regression found: 1 untouched", 0, 0},
		{Row{Verdict: Added}, "Nothing was compared: 1 added", 0, 0},
		{Row{Verdict: NotCompared}, "Nothing was compared: 1 not compared", 0, 2},
		{Row{Verdict: Inconclusive, Samples: new(Samples), Starved: true}, "No verdict on 1 row", 2, 2},
	} {
		c := &Comparison{Threshold: 0.02, Rows: []Row{test.row}, Regression: test.row.Regression()}
		verdict, tally := c.Headline()
		if code, within5 := exit.Code(c.Outcome(math.Inf(1))), exit.Code(c.Outcome(0.05)); !strings.HasPrefix(verdict+": "+tally, test.want) || code != test.code || within5 != test.within5 {
			t.Errorf("got %s: %s, exits %d and %d; want %v", verdict, tally, code, within5, test)
		}
	}
}

func TestGoldenOutput(t *testing.T) {
	c := simulate(rand.New(rand.NewPCG(6, 6)), 0.25, -0.1, 0, 0.02)
	c.Old, c.New, c.Gates = "0123456789ab", "the working tree", []string{"queries"}
	for i, name := range []string{"Decode/size=1k", "Encode", "Steady", "Unsure"} {
		c.Rows[i].ID = ID{"example.com/codec", name}
	}
	for side, blocks := range [][][]Sample{c.Rows[0].Samples.Old, c.Rows[0].Samples.New} {
		for _, block := range blocks {
			block[0].Set(allocsUnit, float64(2+side))
			block[0].Set(bytesUnit, float64(96+32*side))
			block[0].Set("queries", float64(1+side))
		}
	}
	c.Rows[3].Samples.Clock = CPUClock
	at := Place{"codec.readField", "codec/read.go:41"}
	c.Rows[0].Why = &Why{
		Functions: []FunctionChange{{at, Medians{100, 330}, true, "runtime.newobject"}}, Statements: &Medians{412, 450}, Blocks: []BlockChange{{at, Medians{0, 38}}},
		Allocations: []SiteChange{{at, Medians{0, 1}, Medians{0, 32}}}, Compiler: []Finding{{at, "moved to heap: field"}}, Pprof: "go tool pprof -top -diff_base a b",
	}
	c.Rows = append(c.Rows, Row{ID: ID{"example.com/codec", "Far"}, Verdict: Same, Untouched: true}, Row{ID: ID{"example.com/codec", "Fresh"}, Verdict: Added})
	c.Judge()
	testenv.Golden(t, "golden.txt", c.Text(ui.Style{}))
	testenv.Golden(t, "golden.md", c.Markdown())
}
