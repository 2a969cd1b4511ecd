package judge

import (
	"math"
	"math/rand/v2"
	"testing"

	"github.com/boardbench/boardbench/internal/gate/verdict"
)

// withFull returns 16 short link orders with one ratio, and a full-length pair for each of the others.
func withFull(short float64, full ...float64) verdict.Samples {
	s := steady(FirstInterimOrders, 100, 100*short)
	s.Full = new(verdict.Pairs)
	for _, ratio := range full {
		s.Full.Add(verdict.Sample{Ns: 80}, verdict.Sample{Ns: 80 * ratio})
	}
	return s
}

func TestAgreementOfLengths(t *testing.T) {
	otherLevel := withFull(1, 1)
	otherLevel.Full.Old[0].Ns, otherLevel.Full.New[0].Ns = 300, 300
	for name, test := range map[string]struct {
		samples   verdict.Samples
		agreement Agreement
		verdict   verdict.Verdict
	}{
		"no change":                        {withFull(1, 1.01), Agrees, verdict.Same},
		"no full length":                   {withFull(1), Unchecked, verdict.Inconclusive},
		"slower, without full length":      {withFull(1.1), Unchecked, verdict.Inconclusive},
		"slower at both":                   {withFull(1.3, 1.25), Agrees, verdict.Slower},
		"a little slower at both":          {withFull(1.03, 1.02), Unsure, verdict.Slower},
		"one pair is off":                  {withFull(1, 1.1), Unsure, verdict.Inconclusive},
		"one pair is far off":              {withFull(1, 1.5), Disagrees, verdict.Inconclusive},
		"three pairs are off":              {withFull(1, 1.1, 1.11, 1.1), Disagrees, verdict.Slower},
		"the others are not":               {withFull(1, 1.1, 1, 1.01), Agrees, verdict.Same},
		"only short samples are slower":    {withFull(1.03, 1, 1.002, 1, 0.999), Disagrees, verdict.Same},
		"the ops take three times as long": {otherLevel, Disagrees, verdict.Inconclusive},
	} {
		r := Rule{Method: verdict.Paired, Threshold: 0.02, Family: 1}
		row := r.Row(verdict.Row{Samples: &test.samples})
		if got := r.Agreement(test.samples); got != test.agreement || row.Verdict != test.verdict {
			t.Errorf("%s: got %v and %s, want %v and %s", name, got, row.Verdict, test.agreement, test.verdict)
		}
	}
}

// The short samples are far off, so each row is judged at full length alone, and may stop after any pair.
func TestFullLengthAloneRaisesFewFalseAlarms(t *testing.T) {
	t.Parallel()
	const comparisons = 200
	random := rand.New(rand.NewPCG(4, 4))
	r := Rule{Method: verdict.Paired, Family: 1}
	alarms := 0
	for range comparisons {
		s := withFull(3)
		for s.FullOrders() < 1 || r.Progress(s).NeedsFull {
			s.Full.Add(verdict.Sample{Ns: 100}, verdict.Sample{Ns: 100 * math.Exp(0.05*random.NormFloat64())})
		}
		if v := r.Row(verdict.Row{Samples: &s}).Verdict; v != verdict.Inconclusive {
			alarms++
		}
	}
	if alarms > 3*pairedAlpha*comparisons {
		t.Errorf("%d false alarms in %d comparisons", alarms, comparisons)
	}
}
