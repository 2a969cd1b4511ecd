package benchfile

import (
	"fmt"
	"math"
	"slices"

	"golang.org/x/perf/benchfmt"
	"golang.org/x/perf/benchmath"

	"github.com/boardbench/boardbench/internal/cli/ui"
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

// LeastForInterval is the number of samples that a Summary needs to have an interval.
const LeastForInterval = 6

// Values returns the figures in a unit of the results that have it.
func Values(results []*benchfmt.Result, unit string) (values []float64) {
	for _, r := range results {
		if v, ok := Value(r, unit); ok {
			values = append(values, v)
		}
	}
	return values
}

// Summarize summarises a unit over the results that have it, if any do.
func Summarize(results []*benchfmt.Result, unit string) (Summary, bool) {
	values := Values(results, unit)
	if len(values) == 0 {
		return Summary{}, false
	}
	return SummaryOf(values), true
}

// Median returns the median of Summarize, or nil.
func Median(results []*benchfmt.Result, unit string) *float64 {
	if s, ok := Summarize(results, unit); ok {
		return &s.Median
	}
	return nil
}

// SummaryOf summarises values, which must not be empty.
func SummaryOf(values []float64) Summary {
	sample := benchmath.NewSample(slices.Clone(values), &benchmath.DefaultThresholds)
	s := benchmath.AssumeNothing.Summary(sample, 0.95)
	if math.IsInf(s.Lo, 0) || math.IsInf(s.Hi, 0) {
		return Summary{Median: s.Center}
	}
	return Summary{s.Center, &Interval{s.Lo, s.Hi}}
}

// Ratio divides one row's positive figures by another's; both are in the order of their rounds.
// It returns the median of the ratios within each round, which cancels drift in the machine's
// speed, and that median's interval.
//
// Rows with different numbers of samples have no rounds in common. Then it divides their medians,
// and divides each end of one interval by the opposite end of the other.
func Ratio(numerator, denominator []float64) Summary {
	if len(numerator) == len(denominator) {
		byRound := make([]float64, len(numerator))
		for i := range byRound {
			byRound[i] = numerator[i] / denominator[i]
		}
		return SummaryOf(byRound)
	}
	a, b := SummaryOf(numerator), SummaryOf(denominator)
	ratio := Summary{Median: a.Median / b.Median}
	if a.Interval != nil && b.Interval != nil {
		ratio.Interval = &Interval{a.Interval.Low / b.Interval.High, a.Interval.High / b.Interval.Low}
	}
	return ratio
}

// Scaled returns s multiplied by a positive factor.
func (s Summary) Scaled(factor float64) Summary {
	scaled := Summary{Median: s.Median * factor}
	if s.Interval != nil {
		scaled.Interval = &Interval{s.Interval.Low * factor, s.Interval.High * factor}
	}
	return scaled
}

// Times returns a ratio as in "2.03×".
func (s Summary) Times() string { return ui.Number(s.Median) + "×" }

// Range returns the interval of a ratio, as in "1.95–2.10".
func (s Summary) Range() string {
	if s.Interval == nil {
		return "?"
	}
	return ui.Number(s.Interval.Low) + "–" + ui.Number(s.Interval.High)
}

// Uncertainty returns how far the interval's farther end is from the median, as a fraction of it.
// Without an interval it is infinite.
func (s Summary) Uncertainty() float64 {
	if s.Interval == nil || s.Median == 0 {
		return math.Inf(1)
	}
	return max(s.Interval.High/s.Median-1, 1-s.Interval.Low/s.Median)
}

// Spread returns the Uncertainty as a percentage, as benchstat gives it.
func (s Summary) Spread() string {
	if math.IsInf(s.Uncertainty(), 0) {
		return "± ?"
	}
	return fmt.Sprintf("± %.0f%%", 100*s.Uncertainty())
}
