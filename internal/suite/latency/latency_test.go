package latency

import (
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/boardbench/boardbench/internal/suite"
)

func TestPercentilesAreNearestRank(t *testing.T) {
	var values, got []float64
	for i := range 1000 {
		values = append(values, float64(i+1))
	}
	for _, p := range Percentiles() {
		got = append(got, percentile(values, p.PerMille))
	}
	if want := []float64{500, 900, 990, 999, 1000}; !slices.Equal(got, want) {
		t.Errorf("got %v, want %v", got, want)
	}
	if got := percentile(values[:1], 500); got != 1 {
		t.Errorf("the median of a single value is %v, want 1", got)
	}
}

func TestSlowCaseIsDistinguishedFromInterruptedCall(t *testing.T) {
	names := []string{"quick\n", "interrupted\n", "slow\n"}
	s := Series{
		Runner: &suite.Runner{Set: &suite.Set{Text: func(i int) string { return names[i] }}},
		passes: [][]float64{{100, 90_000, 5000}, {100, 200, 5100}},
	}
	if got := (Run{Series: []Series{s, s}}).Slowest(2); got != "slow\ninterrupted\n" {
		t.Errorf("the slowest are %q", got)
	}
	if got := s.interruptedShare(); got != 1.0/6 {
		t.Errorf("%v of the calls were interrupted, want a sixth", got)
	}
}

func TestHistogramOfEqualSamples(t *testing.T) {
	for _, ns := range []float64{0, 1000} {
		drawn := histogram([]Series{{Runner: new(suite.Runner), passes: [][]float64{{ns, ns, ns}}}})
		if line := strings.TrimSpace(drawn.Rows[0].Cells[1]); line != "█" {
			t.Errorf("%v ns is drawn as %q", ns, line)
		}
	}
}

func TestEstimateResolution(t *testing.T) {
	for want, times := range map[float64][]float64{
		1:   {30, 31, 32, 33, 34, 35, 36, 900},
		24:  {24, 25, 49, 49, 73, 74, 98, 900},
		100: {0, 0, 0, 0, 0, 0, 0, 100},
	} {
		if got := estimateResolution(times); got != want {
			t.Errorf("%v: got %v, want %v", times, got, want)
		}
	}
}

func TestFiguresNearTheFloorAreMarked(t *testing.T) {
	timer := Timer{Floor: 20, Resolution: 10}
	for ns, want := range map[float64]string{60: "~60 ns", 600: "600 ns"} {
		if got := timer.Figure(ns); got != want {
			t.Errorf("Figure(%v) = %q, want %q", ns, got, want)
		}
	}
}

func TestMonotonicTimer(t *testing.T) {
	const sleep = 2 * time.Millisecond
	timer := monotonicTimer()
	elapsed := timer.timeCall(func(int) { time.Sleep(sleep) }, 0)
	if elapsed < 0.5*float64(sleep) || timer.Resolution <= 0 {
		t.Errorf("a sleep of %v takes %v ns, with a resolution of %v", sleep, elapsed, timer.Resolution)
	}
}
