package judge

import (
	"math"

	"github.com/boardbench/boardbench/internal/gate/stats"
	"github.com/boardbench/boardbench/internal/gate/verdict"
)

const (
	// leastSpread is the least noise, as a share of the figure, that a few samples are believed to have.
	leastSpread = 0.005

	// grossSlowdown is the factor that a row of saved samples must be able to show, or it is starved.
	grossSlowdown = 10
)

// ranksSuffice reports whether a rank test could find any change among this many rows.
func (r Rule) ranksSuffice(before, after int) bool {
	return stats.LeastRankSumP(before, after)*float64(max(r.Family, 1)) < r.alpha()
}

// unpaired tests by ranks, or by the size of the change where ranks alone could never find one.
// scale is what a change of 100% is in the values.
func (r Rule) unpaired(before, after []float64, scale, alpha float64) stats.Shift {
	if r.ranksSuffice(len(before), len(after)) || min(len(before), len(after)) < 2 {
		return stats.RankSum(before, after, alpha)
	}
	return stats.Welch(before, after, leastSpread*scale, alpha)
}

// couldFail reports whether a gross slowdown would be found in samples that are as few and as noisy as s.
func (r Rule) couldFail(s verdict.Samples) bool {
	if r.ranksSuffice(len(s.Old), len(s.New)) {
		return true
	}
	before, after := mapped(s.Old, logFastest), mapped(s.New, logFastest)
	shift := math.Log(grossSlowdown) + stats.Median(before) - stats.Median(after)
	for i := range after {
		after[i] += shift
	}
	return r.unpaired(before, after, 1, r.alpha()).P*float64(r.Family) < r.alpha()
}

// countNeeded returns the fewest samples a side with which ranks suffice.
func (r Rule) countNeeded() int {
	count := 2
	for !r.ranksSuffice(count, count) {
		count++
	}
	return count
}
