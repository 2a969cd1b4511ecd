package verdict

import (
	"math"

	"github.com/boardbench/boardbench/internal/gate/stats"
)

const (
	// leastSpread is the least noise, as a share of the figure, that a few samples are believed to have.
	leastSpread = 0.005

	// grossSlowdown is the factor that a row of saved samples must be able to show, or it is starved.
	grossSlowdown = 10
)

// ranksSuffice reports whether a rank test could find any change among this many rows.
func (c *Comparison) ranksSuffice(before, after int) bool {
	return stats.LeastRankSumP(before, after)*float64(max(c.Family, 1)) < c.alpha()
}

// unpaired tests by ranks, or by the size of the change where ranks alone could never find one.
// scale is what a change of 100% is in the values.
func (c *Comparison) unpaired(before, after []float64, scale, alpha float64) stats.Shift {
	if c.ranksSuffice(len(before), len(after)) || min(len(before), len(after)) < 2 {
		return stats.RankSum(before, after, alpha)
	}
	return stats.Welch(before, after, leastSpread*scale, alpha)
}

// couldFail reports whether a gross slowdown would be found in samples that are as few and as noisy as s.
func (c *Comparison) couldFail(s *Samples) bool {
	if c.ranksSuffice(len(s.Old), len(s.New)) {
		return true
	}
	before, after := logs(fastestOfEach(s.Old)), logs(fastestOfEach(s.New))
	shift := math.Log(grossSlowdown) + stats.Median(before) - stats.Median(after)
	for i := range after {
		after[i] += shift
	}
	return c.unpaired(before, after, 1, c.alpha()).P*float64(c.Family) < c.alpha()
}

// countNeeded returns the fewest samples a side with which ranks suffice.
func (c *Comparison) countNeeded() int {
	count := 2
	for !c.ranksSuffice(count, count) {
		count++
	}
	return count
}
