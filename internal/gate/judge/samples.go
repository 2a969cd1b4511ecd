package judge

import (
	"cmp"
	"math"
	"slices"

	"github.com/boardbench/boardbench/internal/gate/stats"
	"github.com/boardbench/boardbench/internal/gate/verdict"
	"github.com/boardbench/boardbench/internal/sys/seq"
)

// valuesOf returns a unit's values in the samples that have it.
func valuesOf(samples []verdict.Sample, unit string) (values []float64) {
	for _, sample := range samples {
		if value, ok := sample.Get(unit); ok {
			values = append(values, value)
		}
	}
	return values
}

// blockMedians returns the median of a unit in each block that has it.
func blockMedians(blocks [][]verdict.Sample, unit string) (medians []float64) {
	for _, block := range blocks {
		if values := valuesOf(block, unit); values != nil {
			medians = append(medians, stats.Median(values))
		}
	}
	return medians
}

// medians returns each side's median of a unit, or nil unless both sides have it.
func medians(s verdict.Samples, unit string) *verdict.Medians {
	before, after := blockMedians(s.Old, unit), blockMedians(s.New, unit)
	if before == nil || after == nil {
		return nil
	}
	return &verdict.Medians{Old: stats.Median(before), New: stats.Median(after)}
}

// MedianTimes returns each side's median time in the blocks of s, or nil if it has none.
func MedianTimes(s verdict.Samples) *verdict.Medians { return medians(s, verdict.TimeUnit) }

// logRatios returns one log ratio of new to old time for each link order. The samples of a
// link order share its code layout, so counting them separately would overstate the evidence.
func logRatios(s verdict.Samples) (ratios []float64) {
	for k := range s.Old {
		if s.Simultaneous() { // both samples of a pair saw the same noise
			ratios = append(ratios, stats.Median(pairRatios(s.Old[k:k+1], s.New[k:k+1])))
		} else {
			ratios = append(ratios, logRatio(fastest(s.Old[k]), fastest(s.New[k])))
		}
	}
	return ratios
}

// pairRatios returns the log ratio of every pair in some blocks.
func pairRatios(before, after [][]verdict.Sample) (ratios []float64) {
	for k := range before {
		for i := range before[k] {
			ratios = append(ratios, logRatio(before[k][i].Ns, after[k][i].Ns))
		}
	}
	return ratios
}

// emptyLoopNs is more than go test reports for a billion ops of nothing. Such times are only noise.
const emptyLoopNs = 1e-4

func logRatio(before, after float64) float64 {
	return math.Log(max(after, emptyLoopNs) / max(before, emptyLoopNs))
}

// extremeRatios returns the smallest and largest ratio of any new link order's time to any old one's.
// The ratios of simultaneous pairs can lie outside that range, so they are included.
func extremeRatios(s verdict.Samples) (low, high float64) {
	before, after := seq.Map(s.Old, fastest), seq.Map(s.New, fastest)
	ratios := append(logRatios(s),
		logRatio(slices.Max(before), slices.Min(after)), logRatio(slices.Min(before), slices.Max(after)))
	return math.Exp(slices.Min(ratios)), math.Exp(slices.Max(ratios))
}

// fastest returns a block's shortest time. Other load on the machine can only add time,
// so that is the best estimate when the sides did not run simultaneously.
func fastest(block []verdict.Sample) float64 {
	return slices.MinFunc(block, func(a, b verdict.Sample) int { return cmp.Compare(a.Ns, b.Ns) }).Ns
}

func logFastest(block []verdict.Sample) float64 { return math.Log(fastest(block)) }

const (
	// minRelativeStdDev is the least noise assumed in a small sample, as a fraction of its value.
	minRelativeStdDev = 0.005

	// mustDetectFactor is the slowdown that saved samples must be able to detect, or their row is undersampled.
	mustDetectFactor = 10
)

// ranksSuffice reports whether a rank test on samples of these sizes can reach significance in r's family.
func (r Rule) ranksSuffice(before, after int) bool {
	return stats.MinRankSumP(before, after)*float64(max(r.Family, 1)) < r.alpha()
}

// testUnpaired uses the rank-sum test, or Welch's t-test if ranks could never reach significance.
// scale is the difference in the values that corresponds to a change of 100%.
func (r Rule) testUnpaired(before, after []float64, scale, alpha float64) stats.Shift {
	if r.ranksSuffice(len(before), len(after)) || min(len(before), len(after)) < 2 {
		return stats.RankSum(before, after, alpha)
	}
	return stats.Welch(before, after, minRelativeStdDev*scale, alpha)
}

// testPaired uses the signed-rank test or, for a few full-length pairs, the t-test. scale is as for testUnpaired.
func (r Rule) testPaired(differences []float64, scale, alpha float64) stats.Shift {
	if n := len(differences); r.fullLength && n >= minFullOrders && n < interimOrders[1] {
		return stats.PairedT(differences, minRelativeStdDev*scale, alpha)
	}
	return stats.SignedRank(differences, alpha)
}

// canDetectSlowdown reports whether a slowdown by mustDetectFactor would be
// significant in samples that are as few and as noisy as s.
func (r Rule) canDetectSlowdown(s verdict.Samples) bool {
	if r.ranksSuffice(len(s.Old), len(s.New)) {
		return true
	}
	before, after := seq.Map(s.Old, logFastest), seq.Map(s.New, logFastest)
	shift := math.Log(mustDetectFactor) + stats.Median(before) - stats.Median(after)
	for i := range after {
		after[i] += shift
	}
	p := r.testUnpaired(before, after, 1, r.alpha()).P
	return p*float64(r.Family) < r.alpha()
}

// countNeeded returns the fewest samples per side with which a rank test can reach significance.
func (r Rule) countNeeded() int {
	count := 2
	for !r.ranksSuffice(count, count) {
		count++
	}
	return count
}
