package judge

import (
	"math"
	"math/rand/v2"
	"testing"

	"github.com/boardbench/boardbench/internal/gate/verdict"
)

func TestFewSamplesShowALargeRiseInAllocations(t *testing.T) {
	for _, test := range []struct {
		before, after []float64
		want          bool
	}{
		{[]float64{40, 40, 40, 40, 40, 40}, []float64{2003, 2003, 2002, 2003, 2003, 2003}, true},
		{[]float64{40, 41, 40, 40, 40, 40}, []float64{42, 42, 43, 42, 42, 42}, true},
		{[]float64{0, 1, 0}, []float64{50, 51, 50}, true},
		{[]float64{40, 40, 40}, []float64{100, 120, 150}, true},
		{[]float64{40, 41}, []float64{1500, 2500}, true},
		{[]float64{40}, []float64{2000, 2001}, true},
		{[]float64{40}, []float64{41}, false},
		{[]float64{40, 42}, []float64{43, 44}, false},
		{[]float64{40, 40, 2000}, []float64{2000, 2000, 2000}, false},
	} {
		if got := roseConsistently(test.before, test.after); got != test.want {
			t.Errorf("from %v to %v: got %t", test.before, test.after, got)
		}
	}
}

func TestFewSamplesOfAllocationsRaiseFewFalseAlarms(t *testing.T) {
	const trials = 5000
	for count, maxShare := range map[int]float64{2: 0.03, 3: 0.005, 4: 0.002, 6: 0.001} {
		r := rand.New(rand.NewPCG(3, 3))
		draw := func() (values []float64) {
			for range count {
				values = append(values, math.Round(1000+20*r.NormFloat64()))
			}
			return values
		}
		alarms := 0
		for range trials {
			if roseConsistently(draw(), draw()) {
				alarms++
			}
		}
		if float64(alarms) > maxShare*trials {
			t.Errorf("%d samples a side: %d false alarms in %d", count, alarms, trials)
		}
	}
}

func TestGatedRatesAndSuccessesAreBetterWhenHigher(t *testing.T) {
	for unit, want := range map[string]verdict.Verdict{
		"ops/ms": verdict.Worse, "ms/op": verdict.Better,
		"hits/op": verdict.Worse, "%cache-hit": verdict.Worse, "hit-ratio": verdict.Worse,
		"hit-ns": verdict.Better, "ns/hit": verdict.Better,
	} {
		halved := verdict.UnitChange{Unit: unit, Medians: verdict.Medians{Old: 2, New: 1}, Gated: true}
		if got := (Rule{}).direction(halved); got != want {
			t.Errorf("half the %s is %s", unit, got)
		}
	}
}
