package judge

import (
	"fmt"
	"math"
	"math/rand/v2"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/boardbench/boardbench/internal/gate/verdict"
)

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
			s.Settled = len(s.Old) < linkOrders && RuleOf(c).Settled(*s)
		}
		c.Rows = append(c.Rows, verdict.Row{ID: verdict.ID{Name: fmt.Sprint(i)}, Samples: s})
	}
	return Comparison(*c)
}

// With a threshold of 0, no row is the same and every significant one is called, so all of alpha is at stake.
func TestOrderLuckAndLooksRaiseFewFalseAlarms(t *testing.T) {
	t.Parallel()
	const comparisons = 300
	r, alarms, longest := rand.New(rand.NewPCG(1, 1)), 0, 0
	for range comparisons {
		c := simulateUpTo(r, looks[len(looks)-1]+8, 0, 0.1, 0)
		longest = max(longest, len(c.Rows[0].Samples.Old))
		if got := verdicts(c); strings.Contains(got, "slower") || strings.Contains(got, "faster") {
			alarms++
		}
	}
	if alarms > pairedAlpha*comparisons || longest <= looks[len(looks)-1] {
		t.Errorf("%d false alarms in %d comparisons of up to %d link orders", alarms, comparisons, longest)
	}
}

func TestRealChangesAreFoundAndClearRowsStopEarly(t *testing.T) {
	c := simulate(rand.New(rand.NewPCG(2, 2)), 0.05, -0.05, 0, 0.01, 0.03, 1)
	if got, want := verdicts(c), "0:slower 1:faster 2:same 3:same 4:slower 5:slower"; got != want {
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
		c := &verdict.Comparison{Method: verdict.Paired, Threshold: 0.02, Family: family, Rows: []verdict.Row{{Samples: new(verdict.Samples)}}}
		s := c.Rows[0].Samples
		for ; !c.Regression; c = Comparison(*c) {
			s.Old, s.New = append(s.Old, []verdict.Sample{{Ns: 100}}), append(s.New, []verdict.Sample{{Ns: 110 + float64(len(s.New))/10}})
		}
		if len(s.Old) != MinOrders(family) {
			t.Errorf("among %d rows it takes %d link orders, not %d", family, len(s.Old), MinOrders(family))
		}
	}
}

func TestAllocations(t *testing.T) {
	blocks := func(bytes float64, allocs ...float64) (all [][]verdict.Sample) {
		for i := range 12 {
			all = append(all, []verdict.Sample{{Ns: 1, Allocs: &allocs[i%len(allocs)], Bytes: &bytes}})
		}
		return all
	}
	for _, test := range []struct {
		name          string
		before, after [][]verdict.Sample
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
		{"not measured before", [][]verdict.Sample{{{Ns: 1}}}, blocks(8, 1), false},
	} {
		if got := (Rule{Threshold: 0.02}).AllocatesMore(verdict.Samples{Old: test.before, New: test.after}); got != test.rose {
			t.Errorf("%s: got %v", test.name, got)
		}
	}
}

func TestWhatIsAllocatedOnceIsNoRise(t *testing.T) {
	bytes := func(b float64) []verdict.Sample { return []verdict.Sample{{Ns: 1, Bytes: &b}} }
	for longer, want := range map[float64]bool{50: false, 58: true, 200: true} {
		s := &verdict.Samples{Old: slices.Repeat([][]verdict.Sample{bytes(0)}, 10), New: slices.Repeat([][]verdict.Sample{bytes(200)}, 10), LongerOld: bytes(0), LongerNew: bytes(longer)}
		if got := new(Rule).AllocatesMore(*s); got != want {
			t.Errorf("200 B/op, and %v in a run four times as long: got %v", longer, got)
		}
		s.LongerNew = slices.Concat(bytes(longer+8), s.LongerNew, bytes(longer+8))
		if got := new(Rule).AllocatesMore(*s); got != want {
			t.Errorf("%v, and the runtime's own allocations in two of three longer runs: got %v", longer, got)
		}
	}
}

func verdicts(c *verdict.Comparison) string {
	var all []string
	for _, row := range c.Rows {
		all = append(all, fmt.Sprint(row.Name, ":", row.Verdict))
	}
	return strings.Join(all, " ")
}

func TestARowNeverContradictsItself(t *testing.T) {
	r := rand.New(rand.NewPCG(5, 5))
	for range 150 {
		changes := make([]float64, 1+r.IntN(30))
		for i := range changes {
			changes[i] = math.Expm1(r.NormFloat64() * 0.1 * float64(r.IntN(3)))
		}
		c := simulateUpTo(r, 6+r.IntN(20), 0.02, 0.1*r.Float64()*r.Float64(), changes...)
		for _, row := range c.Rows {
			want := verdict.Inconclusive
			switch i, change := row.Interval, *row.Change; {
			case i == nil:
			case change < i.Low || change > i.High || math.Abs(row.Time.New/row.Time.Old-1-change) > 1e-9:
				want = "in agreement"
			case -c.Threshold <= i.Low && i.High <= c.Threshold:
				want = verdict.Same
			case i.Low > 0 && change > c.Threshold:
				want = verdict.Slower
			case i.High < 0 && change < -c.Threshold:
				want = verdict.Faster
			}
			if row.Verdict != want {
				t.Fatalf("%v, %v in %v is %s, but reads as %s", row.Time, *row.Change, row.Interval, row.Verdict, want)
			}
		}
	}
}

func TestFewSamplesRaiseFewFalseAlarms(t *testing.T) {
	const trials = 600
	r, alarms := rand.New(rand.NewPCG(7, 7)), 0
	for range trials {
		c := &verdict.Comparison{Method: verdict.Files, Family: 7}
		for range c.Family {
			s := new(verdict.Samples)
			for range 5 { // a busy neighbour only ever adds time
				s.Old, s.New = append(s.Old, []verdict.Sample{{Ns: 100 + 20*r.ExpFloat64()}}), append(s.New, []verdict.Sample{{Ns: 100 + 20*r.ExpFloat64()}})
			}
			c.Rows = append(c.Rows, verdict.Row{Samples: s})
		}
		if c = Comparison(*c); c.Count(func(r verdict.Row) bool { return r.Verdict == verdict.Slower || r.Verdict == verdict.Faster }) > 0 {
			alarms++
		}
	}
	if alarms > filesAlpha*trials {
		t.Errorf("%d of %d comparisons raise a false alarm", alarms, trials)
	}
}

func TestLateRowsJoinTheFamily(t *testing.T) {
	s := steady(FirstLook, 100, 110)
	c := verdict.Comparison{Method: verdict.Paired, Family: 1, Rows: []verdict.Row{{Samples: &s}, {Starved: true, TouchedLate: true}}}
	got, want := Comparison(c), Rule{Method: verdict.Paired, Family: 2}.Row(c.Rows[0])
	if *got.Rows[0].P != *want.P || got.Family != 1 {
		t.Errorf("got p %v in a family of %d, want %v in one of 1", *got.Rows[0].P, got.Family, *want.P)
	}
}

func TestJudgingLeavesItsArgumentAlone(t *testing.T) {
	s := steady(FirstLook, 100, 110)
	c := verdict.Comparison{Method: verdict.Paired, Family: 1, Rows: []verdict.Row{{Samples: &s}}}
	if !Comparison(c).Regression || c.Rows[0].Verdict != "" || !reflect.DeepEqual(s, steady(FirstLook, 100, 110)) {
		t.Errorf("it is now %+v", c)
	}
}

func TestExceedsThreshold(t *testing.T) {
	r := Rule{Threshold: 0.02}
	if r.ExceedsThreshold(verdict.Samples{}) || r.ExceedsThreshold(steady(3, 100, 101)) || !r.ExceedsThreshold(steady(3, 100, 95)) {
		t.Error("want it only for the change of 5%")
	}
}
