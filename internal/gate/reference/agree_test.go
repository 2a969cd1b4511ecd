package reference

import (
	"slices"
	"testing"

	"github.com/boardbench/boardbench/internal/gate/judge"
	"github.com/boardbench/boardbench/internal/gate/plan"
	"github.com/boardbench/boardbench/internal/gate/probe"
	"github.com/boardbench/boardbench/internal/gate/runner"
	"github.com/boardbench/boardbench/internal/gate/verdict"
)

// The tests of package measure run whole checks.
func TestWhatAgrees(t *testing.T) {
	c := Checker{Rule: judge.Rule{Method: verdict.Paired, Threshold: 0.02, Family: 1}}
	for about, test := range map[string]struct {
		sampled, ran, queued [2]float64
		want                 agreement
	}{
		"noise":                        {sampled: [2]float64{100, 104}, ran: [2]float64{130, 122}, want: agrees},
		"another change":               {sampled: [2]float64{100, 100}, ran: [2]float64{100, 125}, want: differs},
		"a speed-up that is none":      {sampled: [2]float64{100, 75}, ran: [2]float64{100, 100}, want: differs},
		"a gross change":               {sampled: [2]float64{100, 100}, ran: [2]float64{100, 250}, want: differsGrossly},
		"a large change, a bit off":    {sampled: [2]float64{100, 1000}, ran: [2]float64{100, 1300}, want: agrees},
		"another level":                {sampled: [2]float64{100, 100}, ran: [2]float64{180, 180}, want: differs},
		"an empty loop":                {sampled: [2]float64{1, 1}, ran: [2]float64{100, 100}, want: differsGrossly},
		"one side on a busy CPU":       {sampled: [2]float64{100, 100}, ran: [2]float64{100, 300}, queued: [2]float64{0, 0.67}, want: agrees},
		"no samples, at any level":     {ran: [2]float64{5000, 5400}, want: agrees},
		"no samples, and yet a change": {ran: [2]float64{5000, 7000}, want: differs},
	} {
		var row Row
		if test.sampled[0] > 0 {
			row.Samples.Old = slices.Repeat([][]verdict.Sample{{{Ns: test.sampled[0]}}}, judge.FirstLook)
			row.Samples.New = slices.Repeat([][]verdict.Sample{{{Ns: test.sampled[1]}}}, judge.FirstLook)
		}
		var results [2]runner.Result
		for s := range results {
			results[s].Values = map[string]float64{"ns/op": test.ran[s], probe.Queued: test.queued[s]}
		}
		if got := c.compare(plan.Row{}, c.readSamples(row), readResults(results)); got != test.want {
			t.Errorf("%s: got %d, want %d", about, got, test.want)
		}
	}
}
