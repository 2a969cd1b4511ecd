package stats

import (
	"math"
	"slices"
	"sync"

	"github.com/boardbench/boardbench/internal/sys/seq"
)

// SignedRank is Wilcoxon's exact test that differences, which must not be empty,
// are symmetric about zero. Zeros count towards the interval but not towards P.
func SignedRank(differences []float64, alpha float64) Shift {
	averages := walshAverages(differences)
	tail := untiedSignedRankSums(len(differences)).tailSize(alpha / 2)
	return newShift(signedRankP(differences), tail, len(averages), func(i int) float64 { return averages[i] })
}

// walshAverages returns the mean of every pair of values, each value with itself included, in ascending order.
func walshAverages(values []float64) (averages []float64) {
	for i, value := range values {
		for _, other := range values[:i+1] {
			averages = append(averages, (value+other)/2)
		}
	}
	slices.Sort(averages)
	return averages
}

func signedRankP(differences []float64) float64 {
	nonzero := seq.Filter(differences, func(d float64) bool { return d != 0 })
	if len(nonzero) == 0 {
		return 1
	}
	ranks := doubledRanks(seq.Map(nonzero, math.Abs))
	observed := 0
	for i, d := range nonzero {
		if d > 0 {
			observed += ranks[i]
		}
	}
	if len(seq.Union(ranks)) < len(ranks) {
		return signedRankSums(ranks).twoSidedP(observed)
	}
	return untiedSignedRankSums(len(ranks)).twoSidedP(observed / 2)
}

// signedRankSums returns the distribution of the sum of ranks when each is included with probability 1/2.
func signedRankSums(ranks []int) distribution {
	d := distribution{1}
	for _, rank := range ranks {
		d = append(d, make(distribution, rank)...)
		for sum := len(d) - 1; sum >= 0; sum-- {
			d[sum] /= 2
			if sum >= rank {
				d[sum] += d[sum-rank] / 2
			}
		}
	}
	return d
}

// untiedCache maps n to untiedSignedRankSums(n). Callers share the distributions and must not modify them.
var untiedCache sync.Map

// untiedSignedRankSums is signedRankSums for n ranks without ties.
// It is cached because it takes n³ steps and every row needs it.
func untiedSignedRankSums(n int) distribution {
	d, ok := untiedCache.Load(n)
	if !ok {
		d = signedRankSums(untiedRanks(n))
		untiedCache.Store(n, d)
	}
	return d.(distribution)
}
