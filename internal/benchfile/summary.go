package benchfile

import (
	"fmt"
	"math"

	"golang.org/x/perf/benchfmt"
	"golang.org/x/perf/benchmath"
)

// A Summary is a median and its 95% confidence interval, which takes six samples or more.
type Summary struct {
	Median   float64   `json:"median"`
	Interval *Interval `json:"interval"`
}

// An Interval is a closed range.
type Interval struct {
	Low  float64 `json:"low"`
	High float64 `json:"high"`
}

// Summarize summarises a unit over the results that have it, if any do.
func Summarize(results []*benchfmt.Result, unit string) (Summary, bool) {
	var values []float64
	for _, r := range results {
		if v, ok := Value(r, unit); ok {
			values = append(values, v)
		}
	}
	if len(values) == 0 {
		return Summary{}, false
	}
	s := benchmath.AssumeNothing.Summary(benchmath.NewSample(values, &benchmath.DefaultThresholds), 0.95)
	if math.IsInf(s.Lo, 0) || math.IsInf(s.Hi, 0) {
		return Summary{Median: s.Center}, true
	}
	return Summary{s.Center, &Interval{s.Lo, s.Hi}}, true
}

// Over returns s divided by other. Its interval is cautious: it sets each end
// of one interval against the far end of the other.
func (s Summary) Over(other Summary) Summary {
	ratio := Summary{Median: s.Median / other.Median}
	if s.Interval != nil && other.Interval != nil && other.Interval.Low > 0 {
		ratio.Interval = &Interval{s.Interval.Low / other.Interval.High, s.Interval.High / other.Interval.Low}
	}
	return ratio
}

// Spread returns the farther end of the interval as a percentage, as benchstat gives it.
func (s Summary) Spread() string {
	if s.Interval == nil || s.Median == 0 {
		return "± ?"
	}
	return fmt.Sprintf("± %.0f%%", 100*max(s.Interval.High/s.Median-1, 1-s.Interval.Low/s.Median))
}
