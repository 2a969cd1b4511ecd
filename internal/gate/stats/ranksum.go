package stats

import (
	"math"
	"slices"

	"github.com/aclements/go-moremath/mathx"
)

// exactLimit is the largest number of values for which RankSum computes the exact distribution.
// Above it the normal approximation is good, and the exact computation is slow.
const exactLimit = 40

// RankSum is the Mann-Whitney test for a shift from before to after, neither of which may be empty.
func RankSum(before, after []float64, alpha float64) Shift {
	ranks := doubledRanks(slices.Concat(after, before))
	size := len(after)
	observed := 0
	for _, rank := range ranks[:size] {
		observed += rank
	}
	d := newDifferences(before, after)
	pairs := len(before) * len(after)
	if len(ranks) > exactLimit {
		p, tail := normalApproximation(ranks, size, observed, alpha)
		return newShift(p, tail, pairs, d.at)
	}
	p := subsetSums(ranks, size).twoSidedP(observed)
	minSum := size * (size + 1) / 2
	untied := subsetSums(untiedRanks(len(ranks)), size)[minSum:]
	return newShift(p, untied.tailSize(alpha/2), pairs, d.at)
}

// MinRankSumP returns the smallest p-value that RankSum can give for samples of
// these sizes, which is when they do not overlap.
func MinRankSumP(before, after int) float64 {
	total := before + after
	if total > exactLimit {
		pairs := float64(before) * float64(after)
		return math.Erfc((pairs/2 - 0.5) / math.Sqrt(pairs*float64(total+1)/6))
	}
	return 2 / mathx.Choose(total, after)
}

// subsetSums returns the distribution of the sum of a random subset of ranks with the given size.
func subsetSums(ranks []int, size int) distribution {
	ways := make([]distribution, size+1) // ways[k][sum] counts the subsets of k ranks with that sum
	for k := range ways {
		ways[k] = make(distribution, k*slices.Max(ranks)+1)
	}
	ways[0][0] = 1
	for i, rank := range slices.Sorted(slices.Values(ranks)) {
		// Skip subsets that the remaining ranks cannot bring up to size.
		tooSmall := max(size-len(ranks)+i, 0)
		for k := min(size, i+1); k > tooSmall; k-- {
			maxSum := (k - 1) * rank // no rank so far exceeds this one
			for sum, count := range ways[k-1][:maxSum+1] {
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

// normalApproximation returns the p-value and tail size of the rank-sum test by the
// normal distribution, corrected for ties and continuity. The ranks and their observed sum are doubled.
func normalApproximation(ranks []int, size, observed int, alpha float64) (p float64, tail int) {
	total := float64(len(ranks))
	pairs := float64(size * (len(ranks) - size))
	sumOfSquares := 0.0
	for _, rank := range ranks {
		sumOfSquares += math.Pow((float64(rank)-total-1)/2, 2)
	}
	expected := float64(size) * (total + 1)
	distance := math.Abs(float64(observed)-expected)/2 - 0.5
	p = 1
	if distance > 0 {
		variance := pairs * sumOfSquares / (total * (total - 1))
		p = math.Erfc(distance / math.Sqrt(2*variance))
	}
	z := math.Sqrt2 * math.Erfcinv(alpha)
	halfWidth := z * math.Sqrt(pairs*(total+1)/12)
	return p, int(math.Floor(pairs/2 - halfWidth + 0.5))
}

// differences represents every after[j] - before[i] without storing them:
// ten thousand samples on each side have a hundred million. Both slices are sorted.
type differences struct{ before, after []float64 }

func newDifferences(before, after []float64) differences {
	return differences{
		before: slices.Sorted(slices.Values(before)),
		after:  slices.Sorted(slices.Values(after)),
	}
}

// at returns the difference at an index in ascending order. It bisects the range of values.
func (d differences) at(index int) float64 {
	low := d.after[0] - d.before[len(d.before)-1]
	high := d.after[len(d.after)-1] - d.before[0]
	for low < high {
		limit := low/2 + high/2
		if !(low <= limit && limit < high) { // the bounds are adjacent floats, or not finite
			limit = low
		}
		count, greatest, next := d.upTo(limit)
		if count > index {
			high = greatest
		} else {
			low = next
		}
	}
	return low
}

// upTo counts the differences that are at most limit.
// It also returns the greatest of those, and the smallest difference above limit.
func (d differences) upTo(limit float64) (count int, greatest, next float64) {
	greatest, next = math.Inf(-1), math.Inf(1)
	within := 0
	for _, b := range d.before {
		for within < len(d.after) && d.after[within]-b <= limit {
			within++
		}
		count += within
		if within > 0 {
			greatest = max(greatest, d.after[within-1]-b)
		}
		if within < len(d.after) {
			next = min(next, d.after[within]-b)
		}
	}
	return count, greatest, next
}
