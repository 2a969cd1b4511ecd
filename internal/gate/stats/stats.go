// Package stats implements the statistical tests behind a verdict. The rank tests
// assume no particular noise distribution and, unlike x/perf's U test, are exact with ties.
package stats

import (
	"cmp"
	"math"
	"slices"
)

// A Shift is the result of a test for a difference in location.
type Shift struct {
	P         float64 // two-sided, for the null hypothesis of no shift
	Estimate  float64 // the Hodges-Lehmann estimate, or for a t-test the difference of the means
	Low, High float64 // the 1-alpha confidence interval; infinite if there is too little data
}

// Median returns the median of values, which must not be empty. It does not reorder them.
func Median(values []float64) float64 {
	sorted := slices.Sorted(slices.Values(values))
	return (sorted[(len(sorted)-1)/2] + sorted[len(sorted)/2]) / 2
}

// Holm adjusts p-values so that the chance of any false rejection in a family
// of tests stays within the level. Tests of the family that are missing from p
// count as not rejected.
func Holm(p []float64, family int) []float64 {
	adjusted := make([]float64, len(p))
	family = max(family, len(p))
	runningMax := 0.0
	for rank, i := range sortedIndexes(p) {
		runningMax = max(runningMax, p[i]*float64(family-rank))
		adjusted[i] = min(runningMax, 1)
	}
	return adjusted
}

// sortedIndexes returns the indexes of values in ascending order of value.
func sortedIndexes(values []float64) []int {
	order := make([]int, len(values))
	for i := range order {
		order[i] = i
	}
	slices.SortFunc(order, func(i, j int) int { return cmp.Compare(values[i], values[j]) })
	return order
}

// doubledRanks returns twice each value's rank. Ties share their mean rank,
// which is an integer once doubled.
func doubledRanks(values []float64) []int {
	order := sortedIndexes(values)
	ranks := make([]int, len(values))
	for first := 0; first < len(order); {
		end := first + 1
		for end < len(order) && values[order[end]] == values[order[first]] {
			end++
		}
		for _, i := range order[first:end] {
			ranks[i] = first + 1 + end
		}
		first = end
	}
	return ranks
}

// untiedRanks returns the ranks 1 to n.
func untiedRanks(n int) []int {
	ranks := make([]int, n)
	for i := range ranks {
		ranks[i] = i + 1
	}
	return ranks
}

// A distribution gives the probability of each integer from 0 up.
type distribution []float64

// twoSidedP returns the two-sided p-value of an observed statistic.
func (d distribution) twoSidedP(observed int) float64 {
	var below, above float64
	for value, p := range d {
		if value <= observed {
			below += p
		}
		if value >= observed {
			above += p
		}
	}
	return min(2*min(below, above), 1)
}

// tailSize returns how many of the smallest values have a total probability of at most p.
func (d distribution) tailSize(p float64) int {
	for count, next := range d {
		p -= next
		if p < 0 {
			return count
		}
	}
	return len(d)
}

// newShift inverts a rank test. Of count candidate shifts, which at indexes in ascending order, the
// estimate is the median, and the interval runs from the tail-th smallest to the tail-th largest.
func newShift(p float64, tail, count int, at func(int) float64) Shift {
	median := (at((count-1)/2) + at(count/2)) / 2
	if tail <= 0 {
		return Shift{P: p, Estimate: median, Low: math.Inf(-1), High: math.Inf(1)}
	}
	return Shift{P: p, Estimate: median, Low: at(tail - 1), High: at(count - tail)}
}
