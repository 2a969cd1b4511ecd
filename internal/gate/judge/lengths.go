package judge

import (
	"math"
	"slices"

	"github.com/boardbench/boardbench/internal/gate/stats"
	"github.com/boardbench/boardbench/internal/gate/verdict"
)

// An Agreement says whether a row's short samples measure the same change in time as its full-length ones.
type Agreement int

// The agreements.
const (
	Agrees    Agreement = iota // or there is no need to check
	Unchecked                  // it has no full-length sample yet
	Unsure                     // they differ by more than the threshold, but that may be noise
	Disagrees                  // so it is judged at full length alone
)

const (
	// minFullOrders and maxFullOrders bound the pairs on which a row is judged at full length alone.
	// There is an interim analysis after each pair between them.
	minFullOrders    = 3
	maxFullOrders    = 32
	fullInterimShare = (1 - finalShare) / (maxFullOrders - minFullOrders)

	// fullNoise is the standard deviation assumed of a full-length pair's log ratio, until more pairs show their own.
	// A smaller value would spend the budget on noise; a larger one needs more pairs to expose short samples.
	fullNoise = 0.05
	// maxUnsureOrders is the number of pairs with which fullNoise has shrunk to the default threshold.
	maxUnsureOrders = 10
	// maxLevelRatio is by how much a side's time may differ between the lengths. A shared core alone can give 1.6.
	maxLevelRatio = 2.5
)

// Agreement compares the two lengths of s.
func (r Rule) Agreement(s verdict.Samples) Agreement {
	switch {
	case s.Full == nil:
		return Agrees
	case s.FullOrders() == 0:
		return Unchecked
	case len(s.Old) == 0 || !sameWork(s, s.Longest()):
		return Disagrees
	}
	short, full := logRatios(s), logRatios(s.Longest())
	change, noise, threshold := stats.Median(short), standardError(short, full), math.Log1p(r.Threshold)
	gap := math.Abs(stats.Median(full) - change)
	// The exact size of a large change matters less.
	if gap > max(threshold, threshold/4+3*noise, math.Abs(change)/4) {
		return Disagrees
	}
	inDoubt := gap > threshold
	if math.Abs(change) > threshold {
		// A young process can add a few percent of its own, so full length must itself show a change.
		shown := stats.Median(full) * math.Copysign(1, change)
		if shown < math.Abs(change)/2 && len(full) > minFullOrders {
			return Disagrees
		}
		inDoubt = shown < 2*noise
	}
	if inDoubt && len(full) < maxUnsureOrders {
		return Unsure
	}
	return Agrees
}

// sameWork reports whether the ops of both lengths take about as long, and change alike in what they allocate.
func sameWork(short, full verdict.Samples) bool {
	for _, unit := range memoryUnits {
		a, b := medians(short, unit), medians(full, unit)
		if a == nil || b == nil {
			continue
		}
		gap := math.Abs((a.New - a.Old) - (b.New - b.Old))
		if gap > max(a.Old, a.New, b.Old, b.New)/2 && exceedsRuntime(unit, gap, short.New[len(short.New)-1][0]) {
			return false
		}
	}
	a, b := MedianTimes(short), MedianTimes(full)
	return max(math.Abs(logRatio(a.Old, b.Old)), math.Abs(logRatio(a.New, b.New))) <= math.Log(maxLevelRatio)
}

// standardError estimates the noise in the gap between the medians of two sets of log ratios.
func standardError(short, full []float64) float64 {
	const decilesApart = 2.56 // in standard deviations
	short = slices.Sorted(slices.Values(short))
	spread := (short[len(short)*9/10] - short[(len(short)-1)/10]) / decilesApart
	squares := math.Pow(max(spread, fullNoise), 2) // it counts as one more pair
	for _, ratio := range full {
		squares += math.Pow(ratio-stats.Median(full), 2)
	}
	return math.Hypot(math.Sqrt(squares)/float64(len(full)), spread/math.Sqrt(float64(len(short))))
}

// timeEvidence returns the samples by which the time of s is judged, and the rule for them.
func (r Rule) timeEvidence(s verdict.Samples) (Rule, verdict.Samples) {
	if r.Agreement(s) != Disagrees {
		return r, s
	}
	r.fullLength = true
	return r, s.Longest()
}

// unitEvidence is timeEvidence for another unit. Its short samples count if they show about the same change.
func (r Rule) unitEvidence(s verdict.Samples, unit string) (Rule, verdict.Samples) {
	short, full := medians(s, unit), medians(s.Longest(), unit)
	if short != nil && full != nil {
		gap := math.Abs(relativeChange(*full) - relativeChange(*short))
		if gap <= max(min(r.unitThreshold(unit), r.Threshold), math.Abs(relativeChange(*short))/2) {
			return r, s
		}
	}
	r.fullLength = s.FullOrders() > 0
	return r, s.Longest()
}

// relativeChange returns the difference of m's values as a share of the larger, which is defined even if one is 0.
func relativeChange(m verdict.Medians) float64 {
	return (m.New - m.Old) / max(math.Abs(m.Old), math.Abs(m.New), math.SmallestNonzeroFloat64)
}
