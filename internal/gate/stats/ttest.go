package stats

import (
	"math"

	"github.com/aclements/go-moremath/stats"
)

// Welch is Welch's t-test for a shift from before to after, which each need at least two values.
// Unlike a rank test it can detect a large shift in a few values, but it assumes normal noise.
// Standard deviations are raised to minStdDev, because a few values can agree by chance or by rounding.
func Welch(before, after []float64, minStdDev, alpha float64) Shift {
	var variance float64    // of the difference of the means
	var denominator float64 // of the Welch-Satterthwaite degrees of freedom
	for _, values := range [][]float64{before, after} {
		n := float64(len(values))
		varianceOfMean := max(stats.Variance(values), minStdDev*minStdDev) / n
		variance += varianceOfMean
		denominator += varianceOfMean * varianceOfMean / (n - 1)
	}
	return tTest(stats.Mean(after)-stats.Mean(before), variance, variance*variance/denominator, alpha)
}

// PairedT is Student's t-test that differences, of which there are at least two, have a mean of zero.
// minStdDev is as for Welch.
func PairedT(differences []float64, minStdDev, alpha float64) Shift {
	n := float64(len(differences))
	return tTest(stats.Mean(differences), max(stats.Variance(differences), minStdDev*minStdDev)/n, n-1, alpha)
}

func tTest(estimate, variance, degreesOfFreedom, alpha float64) Shift {
	t := stats.TDist{V: degreesOfFreedom}
	if math.IsNaN(t.V) || math.IsNaN(estimate) {
		return Shift{P: 1, Low: math.Inf(-1), High: math.Inf(1)} // the values are too large to square
	}
	stdErr := math.Sqrt(variance)
	halfWidth := stats.InvCDF(t)(1-alpha/2) * stdErr
	return Shift{
		P:        2 * t.CDF(-math.Abs(estimate)/stdErr),
		Estimate: estimate,
		Low:      estimate - halfWidth,
		High:     estimate + halfWidth,
	}
}
