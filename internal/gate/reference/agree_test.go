package reference

import (
	"slices"
	"testing"

	"github.com/boardbench/boardbench/internal/gate/judge"
	"github.com/boardbench/boardbench/internal/gate/plan"
	"github.com/boardbench/boardbench/internal/gate/probe"
	"github.com/boardbench/boardbench/internal/gate/runner"
	"github.com/boardbench/boardbench/internal/gate/side"
	"github.com/boardbench/boardbench/internal/gate/verdict"
)

// This tests only the comparison. The tests of package measure run whole checks.
func TestAgreement(t *testing.T) {
	type bySide = [2]float64
	c := Checker{Rule: judge.Rule{Method: verdict.Paired, Threshold: 0.02, Family: 1}}
	samplesOf := func(ns float64) [][]verdict.Sample {
		return slices.Repeat([][]verdict.Sample{{{Ns: ns}}}, judge.FirstInterimOrders)
	}
	for name, test := range map[string]struct {
		sampled, reference bySide // ns/op
		queued             bySide // the share of the reference run spent waiting for a CPU
		want               agreement
	}{
		"noise":                {sampled: bySide{100, 104}, reference: bySide{130, 122}, want: agrees},
		"a missed change":      {sampled: bySide{100, 100}, reference: bySide{100, 125}, want: differs},
		"a false speed-up":     {sampled: bySide{100, 75}, reference: bySide{100, 100}, want: differs},
		"a gross change":       {sampled: bySide{100, 100}, reference: bySide{100, 250}, want: differsGrossly},
		"two large changes":    {sampled: bySide{100, 1000}, reference: bySide{100, 1300}, want: agrees},
		"both sides slower":    {sampled: bySide{100, 100}, reference: bySide{180, 180}, want: differs},
		"an empty loop":        {sampled: bySide{1, 1}, reference: bySide{100, 100}, want: differsGrossly},
		"no samples or change": {reference: bySide{5000, 5400}, want: agrees},
		"no samples, a change": {reference: bySide{5000, 7000}, want: differs},
		"one side on a busy CPU": {
			sampled: bySide{100, 100}, reference: bySide{100, 300}, queued: bySide{0, 0.67}, want: agrees,
		},
	} {
		var row Row
		if test.sampled != (bySide{}) {
			row.Samples.Old = samplesOf(test.sampled[side.Old])
			row.Samples.New = samplesOf(test.sampled[side.New])
		}
		var results [2]runner.Result
		for s := range results {
			results[s].Values = map[string]float64{"ns/op": test.reference[s], probe.Queued: test.queued[s]}
		}
		got := c.compare(plan.Row{}, c.estimateFromSamples(row), estimateFromResults(results))
		if got != test.want {
			t.Errorf("%s: got %d, want %d", name, got, test.want)
		}
	}
}
