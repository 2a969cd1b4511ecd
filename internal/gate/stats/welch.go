package stats

import (
	"math"

	"github.com/aclements/go-moremath/stats"
)

// Welch is Welch's t-test for a shift from before to after, which each need two values.
// Unlike a rank test it can tell a gross shift from a few values, at the price of assuming
// normal noise. Values that agree by luck or by rounding count as spread by leastSpread.
func Welch(before, after []float64, leastSpread, alpha float64) Shift {
	var variance, perFreedom float64
	for _, values := range [][]float64{before, after} {
		n := float64(len(values))
		ofMean := max(stats.Variance(values), leastSpread*leastSpread) / n
		variance, perFreedom = variance+ofMean, perFreedom+ofMean*ofMean/(n-1)
	}
	t := stats.TDist{V: variance * variance / perFreedom}
	estimate, spread := stats.Mean(after)-stats.Mean(before), math.Sqrt(variance)
	if math.IsNaN(t.V) || math.IsNaN(estimate) {
		return Shift{P: 1, Low: math.Inf(-1), High: math.Inf(1)} // the values are too large to square
	}
	reach := stats.InvCDF(t)(1-alpha/2) * spread
	return Shift{P: 2 * t.CDF(-math.Abs(estimate)/spread), Estimate: estimate, Low: estimate - reach, High: estimate + reach}
}
