package judge

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/boardbench/boardbench/internal/gate/verdict"
)

// steady returns samples with one pair per link order. The times rise by 0.1% per link order.
func steady(orders int, before, after float64) verdict.Samples {
	s := verdict.Samples{Clock: verdict.CPUClock}
	for k := range orders {
		drift := 1 + float64(k)/1000
		s.Old = append(s.Old, []verdict.Sample{{Ns: before * drift}})
		s.New = append(s.New, []verdict.Sample{{Ns: after * drift}})
	}
	return s
}

func TestGrossChanges(t *testing.T) {
	overlapping := steady(8, 100, 300)
	overlapping.Old[0][0].Ns = 250
	overlapping.New[0][0].Ns = 750
	pairsAgree := steady(8, 100, 300) // the fastest samples are far apart, and most pairs are not
	for k := range pairsAgree.Old {
		slow := []verdict.Sample{{Ns: 400}, {Ns: 400}}
		pairsAgree.Old[k] = append(pairsAgree.Old[k], slow...)
		pairsAgree.New[k] = append(pairsAgree.New[k], slow...)
	}
	for name, test := range map[string]struct {
		samples   verdict.Samples
		threshold float64
		want      verdict.Verdict
		settled   bool
	}{
		"four orders":          {steady(4, 100, 1000), 0.02, verdict.Inconclusive, false},
		"five orders":          {steady(5, 100, 152), 0.02, verdict.Slower, false},
		"faster":               {steady(5, 152, 100), 0.02, verdict.Faster, false},
		"at the gross interim": {steady(8, 100, 152), 0.02, verdict.Slower, true},
		"at a later interim":   {steady(16, 100, 160), 0.02, verdict.Slower, true},
		"too small":            {steady(8, 100, 149), 0.02, verdict.Inconclusive, false},
		"too little faster":    {steady(8, 149, 100), 0.02, verdict.Inconclusive, false},
		"within the threshold": {steady(8, 100, 152), 0.6, verdict.Same, false},
		"faster within it":     {steady(8, 152, 100), 0.6, verdict.Same, false},
		"the sides overlap":    {overlapping, 0.02, verdict.Inconclusive, false},
		"the pairs agree":      {pairsAgree, 0.02, verdict.Inconclusive, false},
	} {
		r := Rule{Method: verdict.Paired, Threshold: test.threshold, Family: 1000}
		s := test.samples
		gross := test.want == verdict.Slower || test.want == verdict.Faster
		if lacks := r.Progress(s).OrdersNeeded; (lacks == 0) != gross {
			t.Errorf("%s: lacks %d link orders", name, lacks)
		}
		s.Settled = r.Settled(s)
		row := r.Row(verdict.Row{Samples: &s})
		if row.Verdict != test.want || s.Settled != test.settled {
			t.Errorf("%s: got %s, settled %v", name, row.Verdict, s.Settled)
		}
		if !gross {
			continue
		}
		if i := row.Interval; i == nil || *row.Change < i.Low || *row.Change > i.High || i.Low*i.High <= 0 {
			t.Errorf("%s: a change of %v has the interval %v", name, *row.Change, i)
		}
	}
}

func TestSavedRunsAreNeverGross(t *testing.T) {
	if (Rule{Method: verdict.Files}).isGross(steady(8, 100, 1000)) {
		t.Error("a change in saved runs was called gross")
	}
}

func TestGrossInterimAnalysisWaitsForGatedUnits(t *testing.T) {
	s := steady(grossInterim, 100, 1000)
	for k := range s.Old {
		s.Old[k][0].Set("hits", float64(10+k%2))
		s.New[k][0].Set("hits", float64(11-k%2))
	}
	if (Rule{Method: verdict.Paired, Family: 1, Gates: []string{"hits"}}).Settled(s) {
		t.Error("sampling stopped with a gated unit inconclusive")
	}
}

func TestOrdersUntilNextInterimAnalysis(t *testing.T) {
	for orders, want := range map[int]int{0: 8, 7: 1, 8: 8, 16: 8, 192: 64} {
		if got := OrdersUntilNextInterim(steady(orders, 1, 1)); got != want {
			t.Errorf("after %d link orders: got %d, want %d", orders, got, want)
		}
	}
}

// The worst case: each process is equally likely to run in either of two modes, and a link order has one pair.
// With n link orders, the sides are then separated by chance with probability 2/4^n.
func TestTwoModesAreSeldomTakenForAGrossChange(t *testing.T) {
	const rows = 20000
	rule := Rule{Method: verdict.Paired, Threshold: 0.02}
	for orders, maxAlarms := range map[int]int{grossOrders: rows / 300, grossInterim: 3} {
		random := rand.New(rand.NewPCG(8, uint64(orders)))
		s := steady(orders, 1, 1)
		alarms := 0
		blocks := slices.Concat(s.Old, s.New)
		for range rows {
			for _, block := range blocks {
				block[0].Ns = twoModes(random, 1000)
			}
			if rule.isGross(s) {
				alarms++
			}
		}
		t.Logf("%d link orders: %d of %d rows are gross", orders, alarms, rows)
		if alarms > maxAlarms {
			t.Errorf("want at most %d", maxAlarms)
		}
	}
}

// twoModes returns ns or three times ns, with 1% noise.
func twoModes(r *rand.Rand, ns float64) float64 {
	return ns * float64(1+2*r.IntN(2)) * math.Exp(0.01*r.NormFloat64())
}

// With a threshold of 0, every significant result is a false alarm. Both sides of a pair see the same load.
func TestTheCPUClockRaisesFewFalseAlarms(t *testing.T) {
	t.Parallel()
	const comparisons, orders = 1000, 34
	for name, test := range map[string]struct {
		pairs   int
		process func(*rand.Rand, float64) float64
	}{
		"one mode":  {3, func(r *rand.Rand, ns float64) float64 { return ns * (1 + 0.02*r.ExpFloat64()) }},
		"two modes": {1, twoModes},
	} {
		r := rand.New(rand.NewPCG(9, 9))
		rule := Rule{Method: verdict.Paired, Family: 1}
		alarms := 0
		for range comparisons {
			s := verdict.Samples{Clock: verdict.CPUClock}
			for len(s.Old) < orders && !s.Settled {
				var before, after []verdict.Sample
				oldLayout := math.Exp(0.02 * r.NormFloat64())
				newLayout := math.Exp(0.02 * r.NormFloat64())
				for range test.pairs {
					loaded := 1000 * (1 + 0.3*r.Float64())
					before = append(before, verdict.Sample{Ns: test.process(r, loaded*oldLayout)})
					after = append(after, verdict.Sample{Ns: test.process(r, loaded*newLayout)})
				}
				s.Old = append(s.Old, before)
				s.New = append(s.New, after)
				s.Settled = rule.Settled(s)
			}
			if rule.Row(verdict.Row{Samples: &s}).Verdict != verdict.Inconclusive {
				alarms++
			}
		}
		t.Logf("%s: %d false alarms in %d comparisons", name, alarms, comparisons)
		if alarms > 2*pairedAlpha*comparisons { // at a true rate of alpha, one seed in 600 gives more
			t.Error("too many false alarms")
		}
	}
}
