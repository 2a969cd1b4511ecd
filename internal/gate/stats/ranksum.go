package stats

import (
	"math"
	"slices"
)

// exactLimit is the most values for which RankSum counts arrangements. Past it
// the normal approximation is good, and counting is slow.
const exactLimit = 64

// RankSum is the Mann-Whitney test for a shift from before to after, neither of which may be empty.
func RankSum(before, after []float64, alpha float64) Shift {
	var differences []float64
	for _, b := range before {
		for _, a := range after {
			differences = append(differences, a-b)
		}
	}
	ranks, observed := doubledRanks(slices.Concat(after, before)), 0
	for _, rank := range ranks[:len(after)] {
		observed += rank
	}
	if len(ranks) > exactLimit {
		p, tail := approximate(ranks, len(after), observed, alpha)
		return newShift(p, differences, tail)
	}
	least := len(after) * (len(after) + 1) / 2
	untied := subsetSums(oneTo(len(ranks)), len(after))[least:]
	return newShift(subsetSums(ranks, len(after)).twoSided(observed), differences, untied.tail(alpha/2))
}

// subsetSums is the distribution of the sum of size of the ranks, chosen at random.
func subsetSums(ranks []int, size int) distribution {
	ways := make([]distribution, size+1) // by the size of the subset, then its sum
	for k := range ways {
		ways[k] = make(distribution, k*slices.Max(ranks)+1)
	}
	ways[0][0] = 1
	for _, rank := range ranks {
		for k := size; k > 0; k-- {
			for sum, count := range ways[k-1] {
				ways[k][sum+rank] += count
			}
		}
	}
	total := 0.0
	for _, count := range ways[size] {
		total += count
	}
	for sum := range ways[size] {
		ways[size][sum] /= total
	}
	return ways[size]
}

// approximate uses the normal distribution, corrected for ties and continuity.
func approximate(doubled []int, size, observed int, alpha float64) (p float64, tail int) {
	total, pairs := float64(len(doubled)), float64(size*(len(doubled)-size))
	squares := 0.0
	for _, rank := range doubled {
		squares += math.Pow((float64(rank)-total-1)/2, 2)
	}
	p = 1
	if distance := math.Abs(float64(observed)-float64(size)*(total+1))/2 - 0.5; distance > 0 {
		p = math.Erfc(distance / math.Sqrt(2*pairs*squares/(total*(total-1))))
	}
	reach := math.Sqrt2 * math.Erfcinv(alpha) * math.Sqrt(pairs*(total+1)/12)
	return p, int(math.Floor(pairs/2 - reach + 0.5))
}
