package stats

import (
	"math"
	"slices"
)

// differences stands for all of after[j] - before[i], without holding them: ten
// thousand samples a side have a hundred million.
type differences struct{ before, after []float64 }

func newDifferences(before, after []float64) differences {
	return differences{slices.Sorted(slices.Values(before)), slices.Sorted(slices.Values(after))}
}

func (d differences) count() int { return len(d.before) * len(d.after) }

// at returns the difference with that many before it in ascending order, by bisection.
func (d differences) at(index int) float64 {
	low, high := d.after[0]-d.before[len(d.before)-1], d.after[len(d.after)-1]-d.before[0]
	for low < high {
		limit := low/2 + high/2
		if !(low <= limit && limit < high) { // the two are neighbours, or not finite
			limit = low
		}
		if count, greatest, next := d.upTo(limit); count > index {
			high = greatest
		} else {
			low = next
		}
	}
	return low
}

// upTo counts the differences that are at most limit. It also returns the greatest of those and the least of the others.
func (d differences) upTo(limit float64) (count int, greatest, next float64) {
	greatest, next = math.Inf(-1), math.Inf(1)
	within := 0
	for _, b := range d.before {
		for within < len(d.after) && d.after[within]-b <= limit {
			within++
		}
		if count += within; within > 0 {
			greatest = max(greatest, d.after[within-1]-b)
		}
		if within < len(d.after) {
			next = min(next, d.after[within]-b)
		}
	}
	return count, greatest, next
}

// shift is newShift with these differences as the candidates.
func (d differences) shift(p float64, tail int) Shift {
	s := Shift{P: p, Estimate: (d.at((d.count()-1)/2) + d.at(d.count()/2)) / 2, Low: math.Inf(-1), High: math.Inf(1)}
	if tail > 0 {
		s.Low, s.High = d.at(tail-1), d.at(d.count()-tail)
	}
	return s
}
