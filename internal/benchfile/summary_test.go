package benchfile

import "testing"

// The medians alone would call the second row faster, although it loses eight rounds of ten.
func TestRatioPairsSamplesByRound(t *testing.T) {
	first := []float64{100, 100, 100, 100, 200, 200, 200, 200, 200, 200}
	second := []float64{101, 101, 101, 101, 150, 150, 202, 202, 202, 202}
	if SummaryOf(first).Median <= SummaryOf(second).Median {
		t.Fatal("the medians should mislead")
	}
	if got := Ratio(first, second); got.Times()+" "+got.Range() != "0.990× 0.990–1.33" {
		t.Errorf("got %s (%s)", got.Times(), got.Range())
	}
}
