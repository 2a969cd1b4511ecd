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

// simulate is simulateUpTo with typical parameters.
func simulate(r *rand.Rand, changes ...float64) *verdict.Comparison {
	return simulateUpTo(r, 40, 0.02, 0.004, changes...)
}

// simulateUpTo samples and judges rows with these true changes as compare would, including the
// interim analyses. Each side of each link order has its own layout effect, with standard
// deviation layoutNoise, and other load slows a third of the samples.
func simulateUpTo(r *rand.Rand, maxOrders int, threshold, layoutNoise float64, changes ...float64) *verdict.Comparison {
	c := &verdict.Comparison{Method: verdict.Paired, Threshold: threshold, Family: len(changes)}
	block := func(ns float64) (samples []verdict.Sample) {
		ns *= math.Exp(layoutNoise * r.NormFloat64())
		for range 3 {
			jitter := 0.01 * r.Float64()
			load := 0.6 * float64(r.IntN(3)/2)
			samples = append(samples, verdict.Sample{Ns: ns * (1 + jitter + load)})
		}
		return samples
	}
	for i, change := range changes {
		s := new(verdict.Samples)
		for len(s.Old) < maxOrders && !s.Settled {
			s.Old = append(s.Old, block(1000))
			s.New = append(s.New, block(1000*(1+change)))
			s.Settled = len(s.Old) < maxOrders && RuleOf(c).Settled(*s)
		}
		c.Rows = append(c.Rows, verdict.Row{ID: verdict.ID{Name: fmt.Sprint(i)}, Samples: s})
	}
	return Comparison(*c)
}

// With a threshold of 0, no row is the same and every significant result is a false alarm.
func TestLayoutNoiseAndInterimAnalysesRaiseFewFalseAlarms(t *testing.T) {
	t.Parallel()
	const comparisons = 300
	r := rand.New(rand.NewPCG(1, 1))
	lastInterim := slices.Max(interimOrders)
	var alarms, longest int
	for range comparisons {
		c := simulateUpTo(r, lastInterim+8, 0, 0.1, 0)
		longest = max(longest, len(c.Rows[0].Samples.Old))
		if got := verdicts(c); strings.Contains(got, "slower") || strings.Contains(got, "faster") {
			alarms++
		}
	}
	if alarms > pairedAlpha*comparisons || longest <= lastInterim {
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
	if total := finalShare + interimShare*float64(len(interimOrders)); math.Abs(total-1) > 1e-12 {
		t.Errorf("they add up to %v", total)
	}
}

func TestMinOrdersIsTheFewestThatDetectASlowdown(t *testing.T) {
	for _, family := range []int{1, 6, 150} {
		s := new(verdict.Samples)
		c := &verdict.Comparison{
			Method:    verdict.Paired,
			Threshold: 0.02,
			Family:    family,
			Rows:      []verdict.Row{{Samples: s}},
		}
		for !c.Regression {
			s.Old = append(s.Old, []verdict.Sample{{Ns: 100}})
			s.New = append(s.New, []verdict.Sample{{Ns: 110 + float64(len(s.New))/10}})
			c = Comparison(*c)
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
		s := verdict.Samples{Old: test.before, New: test.after}
		if got := (Rule{Threshold: 0.02}).AllocatesMore(s); got != test.rose {
			t.Errorf("%s: got %v", test.name, got)
		}
	}
}

func TestOneTimeAllocationsAreNotARise(t *testing.T) {
	bytes := func(n int, b float64) []verdict.Sample { return []verdict.Sample{{N: n, Ns: 1, Bytes: &b}} }
	for longer, want := range map[float64]bool{101: false, 110: true, 200: true} {
		s := &verdict.Samples{
			Old:  slices.Repeat([][]verdict.Sample{bytes(10, 0)}, 10),
			New:  slices.Repeat([][]verdict.Sample{bytes(10, 202)}, 10),
			Full: &verdict.Pairs{Old: bytes(20, 0), New: bytes(20, longer)},
		}
		if got := new(Rule).AllocatesMore(*s); got != want {
			t.Errorf("202 B/op, and %v in a run twice as long: got %v", longer, got)
		}
		s.Full.Old = slices.Repeat(s.Full.Old, 3)
		s.Full.New = slices.Concat(bytes(20, longer+8), s.Full.New, bytes(20, longer+8))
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

func TestVerdictAgreesWithTheFigures(t *testing.T) {
	r := rand.New(rand.NewPCG(5, 5))
	for range 150 {
		changes := make([]float64, 1+r.IntN(30))
		for i := range changes {
			changes[i] = math.Expm1(r.NormFloat64() * 0.1 * float64(r.IntN(3)))
		}
		maxOrders := 6 + r.IntN(20)
		layoutNoise := 0.1 * r.Float64() * r.Float64()
		c := simulateUpTo(r, maxOrders, 0.02, layoutNoise, changes...)
		for _, row := range c.Rows {
			want := verdict.Inconclusive
			i, change := row.Interval, *row.Change
			switch {
			case i == nil:
			case change < i.Low || change > i.High || math.Abs(row.Time.New/row.Time.Old-1-change) > 1e-9:
				want = "inconsistent"
			case -c.Threshold <= i.Low && i.High <= c.Threshold && row.SlowProcesses == 0:
				want = verdict.Same
			case i.Low > 0 && change > c.Threshold:
				want = verdict.Slower
			case i.High < 0 && change < -c.Threshold:
				want = verdict.Faster
			}
			if row.Verdict != want {
				t.Fatalf("%v, %v in %v is %s, want %s", row.Time, *row.Change, row.Interval, row.Verdict, want)
			}
		}
	}
}

func TestFewSamplesRaiseFewFalseAlarms(t *testing.T) {
	const trials = 600
	r := rand.New(rand.NewPCG(7, 7))
	alarms := 0
	for range trials {
		c := &verdict.Comparison{Method: verdict.Files, Family: 7}
		for range c.Family {
			s := new(verdict.Samples)
			for range 5 { // other load can only add time
				s.Old = append(s.Old, []verdict.Sample{{Ns: 100 + 20*r.ExpFloat64()}})
				s.New = append(s.New, []verdict.Sample{{Ns: 100 + 20*r.ExpFloat64()}})
			}
			c.Rows = append(c.Rows, verdict.Row{Samples: s})
		}
		c = Comparison(*c)
		if c.Any(verdict.Is(verdict.Slower)) || c.Any(verdict.Is(verdict.Faster)) {
			alarms++
		}
	}
	if alarms > filesAlpha*trials {
		t.Errorf("%d of %d comparisons raise a false alarm", alarms, trials)
	}
}

func TestLateRowsJoinTheFamily(t *testing.T) {
	s := steady(FirstInterimOrders, 100, 110)
	rows := []verdict.Row{{Samples: &s}, {Undersampled: true, TouchedLate: true}}
	c := verdict.Comparison{Method: verdict.Paired, Family: 1, Rows: rows}
	got := Comparison(c)
	want := Rule{Method: verdict.Paired, Family: 2}.Row(c.Rows[0])
	if *got.Rows[0].P != *want.P || got.Family != 1 {
		t.Errorf("got p %v in a family of %d, want %v in one of 1", *got.Rows[0].P, got.Family, *want.P)
	}
}

func TestJudgingDoesNotModifyItsArgument(t *testing.T) {
	s := steady(FirstInterimOrders, 100, 110)
	c := verdict.Comparison{Method: verdict.Paired, Family: 1, Rows: []verdict.Row{{Samples: &s}}}
	if !Comparison(c).Regression {
		t.Error("no regression was found")
	}
	if c.Rows[0].Verdict != "" || !reflect.DeepEqual(s, steady(FirstInterimOrders, 100, 110)) {
		t.Errorf("the argument is now %+v", c)
	}
}
