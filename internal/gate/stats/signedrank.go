package stats

import (
	"math"
	"slices"
	"sync"
)

// SignedRank is Wilcoxon's exact test that differences, of which there must be
// some, are symmetric about zero. Zeros count for the interval but not for P.
func SignedRank(differences []float64, alpha float64) Shift {
	var nonzero, sizes, averages []float64
	for i, d := range differences {
		if d != 0 {
			nonzero, sizes = append(nonzero, d), append(sizes, math.Abs(d))
		}
		for _, other := range differences[:i+1] {
			averages = append(averages, (d+other)/2)
		}
	}
	ranks, observed := doubledRanks(sizes), 0
	for i, d := range nonzero {
		if d > 0 {
			observed += ranks[i]
		}
	}
	p := 1.0
	if len(slices.Compact(slices.Sorted(slices.Values(ranks)))) < len(ranks) {
		p = coinSums(ranks).twoSided(observed)
	} else if len(ranks) > 0 {
		p = untied(len(ranks)).twoSided(observed / 2)
	}
	slices.Sort(averages)
	return newShift(p, untied(len(differences)).tail(alpha/2), len(averages), func(i int) float64 { return averages[i] })
}

// coinSums is the distribution of the sum of ranks, each taken or left by a fair coin.
func coinSums(ranks []int) distribution {
	d := distribution{1}
	for _, rank := range ranks {
		d = append(d, make(distribution, rank)...)
		for sum := len(d) - 1; sum >= 0; sum-- {
			if d[sum] /= 2; sum >= rank {
				d[sum] += d[sum-rank] / 2
			}
		}
	}
	return d
}

var untiedBySize sync.Map

// untied is coinSums for n ranks without ties. It takes n³ steps, and every row asks for it.
func untied(n int) distribution {
	d, ok := untiedBySize.Load(n)
	if !ok {
		d = coinSums(oneTo(n))
		untiedBySize.Store(n, d)
	}
	return d.(distribution)
}
