package stats

import (
	"math"
	"slices"
)

// exactLimit is the most values for which RankSum counts arrangements. Past it
// the normal approximation is good, and counting is slow.
const exactLimit = 40

// RankSum is the Mann-Whitney test for a shift from before to after, neither of which may be empty.
func RankSum(before, after []float64, alpha float64) Shift {
	ranks, observed := doubledRanks(slices.Concat(after, before)), 0
	for _, rank := range ranks[:len(after)] {
		observed += rank
	}
	d := newDifferences(before, after)
	if len(ranks) > exactLimit {
		p, tail := approximate(ranks, len(after), observed, alpha)
		return newShift(p, tail, len(before)*len(after), d.at)
	}
	least := len(after) * (len(after) + 1) / 2
	untied := subsetSums(oneTo(len(ranks)), len(after))[least:]
	return newShift(subsetSums(ranks, len(after)).twoSided(observed), untied.tail(alpha/2), len(before)*len(after), d.at)
}

// LeastRankSumP returns the p-value of RankSum when two sets of that many values do not overlap.
func LeastRankSumP(before, after int) float64 {
	total := before + after
	if total > exactLimit {
		pairs := float64(before) * float64(after)
		return math.Erfc((pairs/2 - 0.5) / math.Sqrt(pairs*float64(total+1)/6))
	}
	p := 2.0
	for i := 1; i <= after; i++ {
		p *= float64(i) / float64(before+i)
	}
	return p
}

// subsetSums is the distribution of the sum of size of the ranks, chosen at random.
func subsetSums(ranks []int, size int) distribution {
	ways := make([]distribution, size+1) // by the size of the subset, then its sum
	for k := range ways {
		ways[k] = make(distribution, k*slices.Max(ranks)+1)
	}
	ways[0][0] = 1
	for i, rank := range slices.Sorted(slices.Values(ranks)) {
		// A subset that is too small to be completed is of no use, and no sum so far is above k times this rank.
		for k := min(size, i+1); k > max(size-len(ranks)+i, 0); k-- {
			for sum, count := range ways[k-1][:(k-1)*rank+1] {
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

// differences stands for all of after[j] - before[i], without holding them: ten
// thousand samples a side have a hundred million.
type differences struct{ before, after []float64 }

func newDifferences(before, after []float64) differences {
	return differences{slices.Sorted(slices.Values(before)), slices.Sorted(slices.Values(after))}
}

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
