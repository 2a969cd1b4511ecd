package verdict

import (
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
)

func (c *Comparison) verdicts() string {
	var all []string
	for _, row := range c.Rows {
		all = append(all, fmt.Sprint(row.Name, ":", row.Verdict))
	}
	return strings.Join(all, " ")
}

// The files are real output of scripts/calibrate, in version 1 of the format,
// which every later release must go on reading.
func TestRecordedSamples(t *testing.T) {
	for file, want := range map[string]string{
		"planted.json":   "Sort:same Map:slower Format:inconclusive Hash:same Recurse:slower Allocate:inconclusive",
		"unrelated.json": "Sort:inconclusive Map:same Format:same Hash:same Recurse:same Allocate:inconclusive",
	} {
		c, err := Merge([]string{"testdata/" + file})
		if err != nil {
			t.Fatal(err)
		}
		if c.Judge(); c.verdicts() != want || c.Regression != strings.Contains(want, "slower") {
			t.Errorf("%s: got %s, regression %v", file, c.verdicts(), c.Regression)
		}
	}
}

// simulate samples rows with these true changes as compare would, looks
// included. Each side of each link order has its own luck, and a third of the
// samples meet a busy neighbour.
func simulate(r *rand.Rand, changes ...float64) *Comparison {
	return simulateUpTo(r, 40, 0.02, 0.004, changes...)
}

func simulateUpTo(r *rand.Rand, linkOrders int, threshold, luck float64, changes ...float64) *Comparison {
	c := &Comparison{Method: Paired, Threshold: threshold, Family: len(changes)}
	block := func(ns float64) (samples []Sample) {
		ns *= math.Exp(luck * r.NormFloat64())
		for range 3 {
			samples = append(samples, Sample{Ns: ns * (1 + 0.01*r.Float64() + 0.6*float64(r.IntN(3)/2))})
		}
		return samples
	}
	for i, change := range changes {
		s := new(Samples)
		for len(s.Old) < linkOrders && !c.Settle(s) {
			s.Old, s.New = append(s.Old, block(1000)), append(s.New, block(1000*(1+change)))
		}
		c.Rows = append(c.Rows, Row{ID: ID{Name: fmt.Sprint(i)}, Samples: s})
	}
	c.Judge()
	return c
}

// With a threshold of 0, no row is the same and every significant one is called, so all of alpha is at stake.
func TestOrderLuckAndLooksRaiseFewFalseAlarms(t *testing.T) {
	const comparisons = 300
	r, alarms, longest := rand.New(rand.NewPCG(1, 1)), 0, 0
	for range comparisons {
		c := simulateUpTo(r, looks[len(looks)-1]+8, 0, 0.1, 0)
		longest = max(longest, len(c.Rows[0].Samples.Old))
		if got := c.verdicts(); strings.Contains(got, "slower") || strings.Contains(got, "faster") {
			alarms++
		}
	}
	if alarms > pairedAlpha*comparisons || longest <= looks[len(looks)-1] {
		t.Errorf("%d false alarms in %d comparisons of up to %d link orders", alarms, comparisons, longest)
	}
}

func TestRealChangesAreFoundAndClearRowsStopEarly(t *testing.T) {
	c := simulate(rand.New(rand.NewPCG(2, 2)), 0.05, -0.05, 0, 0.01, 0.03, 1)
	if got, want := c.verdicts(), "0:slower 1:faster 2:same 3:same 4:slower 5:slower"; got != want {
		t.Errorf("got %s, want %s", got, want)
	}
	if gross := c.Rows[5].Samples; !gross.Settled || len(gross.Old) > 24 {
		t.Errorf("a doubling took %d link orders", len(gross.Old))
	}
}

func TestTheSharesOfAlphaAddUpToOne(t *testing.T) {
	if total := finalShare + lookShare*float64(len(looks)); math.Abs(total-1) > 1e-12 {
		t.Errorf("they add up to %v", total)
	}
}

func TestMinOrdersIsTheLeastThatCanFail(t *testing.T) {
	for _, family := range []int{1, 6, 150} {
		c := &Comparison{Method: Paired, Threshold: 0.02, Family: family, Rows: []Row{{Samples: new(Samples)}}}
		s := c.Rows[0].Samples
		for ; !c.Regression; c.Judge() {
			s.Old, s.New = append(s.Old, []Sample{{Ns: 100}}), append(s.New, []Sample{{Ns: float64(200 + len(s.New))}})
		}
		if len(s.Old) != MinOrders(family) {
			t.Errorf("among %d rows it takes %d link orders, not %d", family, len(s.Old), MinOrders(family))
		}
	}
}

func TestAllocations(t *testing.T) {
	blocks := func(bytes float64, allocs ...float64) (all [][]Sample) {
		for i := range 12 {
			all = append(all, []Sample{{Ns: 1, Allocs: &allocs[i%len(allocs)], Bytes: &bytes}})
		}
		return all
	}
	for _, test := range []struct {
		name          string
		before, after [][]Sample
		rose          bool
	}{
		{"none to one", blocks(0, 0), blocks(8, 1), true},
		{"one more in a thousand", blocks(8, 1000), blocks(8, 1001), true},
		{"none to a fraction", blocks(0, 0), blocks(7, 0), true},
		{"despite an outlier", blocks(8, 9, 2, 2, 2, 2, 2, 2, 2, 2, 2, 2, 2), blocks(8, 3), true},
		{"jitter", blocks(8, 10, 11), blocks(8, 11, 12), false},
		{"4% larger but no more", blocks(1000, 1), blocks(1040, 1), true},
		{"1% larger", blocks(1000, 1), blocks(1010, 1), false},
		{"fewer", blocks(8, 2), blocks(8, 1), false},
		{"not measured before", [][]Sample{{{Ns: 1}}}, blocks(8, 1), false},
	} {
		if got := (&Comparison{Threshold: 0.02}).AllocatesMore(&Samples{Old: test.before, New: test.after}); got != test.rose {
			t.Errorf("%s: got %v", test.name, got)
		}
	}
}

func TestMarkdownLeadsWithTheVerdictAndKeepsNamesText(t *testing.T) {
	c := simulate(rand.New(rand.NewPCG(3, 3)), 0, 0.5)
	c.Rows[0].Name, c.Rows[1].Name = "Steady", "A|<img>[x](y)@team"
	shown, folded, _ := strings.Cut(c.Markdown(), "<details>")
	if !strings.HasPrefix(shown, "## Regression\n") || !strings.Contains(shown, `| A\|&lt;img&gt;\[x\](y)@&#8288;team |`) ||
		strings.Contains(shown, "Steady") || !strings.Contains(folded, "Steady") {
		t.Error(c.Markdown())
	}
}

func TestWhatIsAllocatedOnceIsNoRise(t *testing.T) {
	bytes := func(b float64) []Sample { return []Sample{{Ns: 1, Bytes: &b}} }
	for longer, want := range map[float64]bool{50: false, 58: true, 200: true} {
		s := &Samples{Old: slices.Repeat([][]Sample{bytes(0)}, 10), New: slices.Repeat([][]Sample{bytes(200)}, 10), LongerOld: bytes(0), LongerNew: bytes(longer)}
		if got := new(Comparison).AllocatesMore(s); got != want {
			t.Errorf("200 B/op, and %v in a run four times as long: got %v", longer, got)
		}
	}
}
