// Package stats has the tests behind a verdict. The rank tests assume no shape of
// noise, and are exact with ties, where x/perf's U test is not.
package stats

import (
	"cmp"
	"math"
	"slices"
)

// A Shift is the result of a test for a difference in location.
type Shift struct {
	P         float64 // two-sided, for no shift
	Estimate  float64 // Hodges and Lehmann's
	Low, High float64 // covers the shift with probability 1-alpha or more; infinite for too little data
}

// Median returns the median of values, which must not be empty. It leaves their order alone.
func Median(values []float64) float64 {
	sorted := slices.Sorted(slices.Values(values))
	return (sorted[(len(sorted)-1)/2] + sorted[len(sorted)/2]) / 2
}

// Holm adjusts p-values so that the chance of any false rejection in a family
// of tests stays within the level. Tests of the family that are missing from p
// count as not rejected.
func Holm(p []float64, family int) []float64 {
	adjusted := make([]float64, len(p))
	worst := 0.0
	for rank, i := range ascending(p) {
		worst = max(worst, p[i]*float64(max(family, len(p))-rank))
		adjusted[i] = min(worst, 1)
	}
	return adjusted
}

// ascending returns the indexes of values, from the least value up.
func ascending(values []float64) []int {
	order := make([]int, len(values))
	for i := range order {
		order[i] = i
	}
	slices.SortFunc(order, func(i, j int) int { return cmp.Compare(values[i], values[j]) })
	return order
}

// doubledRanks returns twice each value's rank. Ties share their mean rank,
// which doubling keeps whole.
func doubledRanks(values []float64) []int {
	order, ranks := ascending(values), make([]int, len(values))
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

func oneTo(n int) []int {
	ranks := make([]int, n)
	for i := range ranks {
		ranks[i] = i + 1
	}
	return ranks
}

// A distribution gives the probability of each whole number from 0 up.
type distribution []float64

func (d distribution) twoSided(observed int) float64 {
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

// tail returns how many of the least values are together no likelier than p.
func (d distribution) tail(p float64) int {
	for count, next := range d {
		if p -= next; p < 0 {
			return count
		}
	}
	return len(d)
}

// newShift inverts a test: its interval runs from the tail-th least of count
// candidate shifts to the tail-th greatest. at returns them in ascending order.
func newShift(p float64, tail, count int, at func(int) float64) Shift {
	s := Shift{P: p, Estimate: (at((count-1)/2) + at(count/2)) / 2, Low: math.Inf(-1), High: math.Inf(1)}
	if tail > 0 {
		s.Low, s.High = at(tail-1), at(count-tail)
	}
	return s
}
