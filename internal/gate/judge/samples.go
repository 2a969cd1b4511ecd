package judge

import (
	"cmp"
	"math"
	"slices"

	"github.com/boardbench/boardbench/internal/gate/stats"
	"github.com/boardbench/boardbench/internal/gate/verdict"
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

// byBlock returns the median of a unit in each block that has it.
func byBlock(blocks [][]verdict.Sample, unit string) (medians []float64) {
	for _, block := range blocks {
		if values := valuesOf(block, unit); values != nil {
			medians = append(medians, stats.Median(values))
		}
	}
	return medians
}

func medians(s verdict.Samples, unit string) *verdict.Medians {
	before, after := byBlock(s.Old, unit), byBlock(s.New, unit)
	if before == nil || after == nil {
		return nil
	}
	return &verdict.Medians{Old: stats.Median(before), New: stats.Median(after)}
}

// logRatios gives one figure for each link order. Its samples share the link order's
// luck, so counting each of them would overstate the evidence.
func logRatios(s verdict.Samples) (ratios []float64) {
	for k := range s.Old {
		if !s.Simultaneous() {
			ratios = append(ratios, math.Log(fastest(s.New[k])/fastest(s.Old[k])))
			continue
		}
		var pairs []float64 // each has shared its noise
		for i := range s.Old[k] {
			pairs = append(pairs, math.Log(s.New[k][i].Ns/s.Old[k][i].Ns))
		}
		ratios = append(ratios, stats.Median(pairs))
	}
	return ratios
}

// extremeRatios returns the least and the greatest ratio of a new link order's time to an old one's.
// Figures that come from pairs can lie outside those, so they count too.
func extremeRatios(s verdict.Samples) (low, high float64) {
	before, after := mapped(s.Old, fastest), mapped(s.New, fastest)
	ratios := []float64{slices.Min(after) / slices.Max(before), slices.Max(after) / slices.Min(before)}
	if s.Simultaneous() {
		ratios = append(ratios, mapped(logRatios(s), math.Exp)...)
	}
	return slices.Min(ratios), slices.Max(ratios)
}

// fastest returns a block's least time. A busy neighbour only ever adds time,
// so of samples taken apart, that one says most about the code.
func fastest(block []verdict.Sample) float64 {
	return slices.MinFunc(block, func(a, b verdict.Sample) int { return cmp.Compare(a.Ns, b.Ns) }).Ns
}

func logFastest(block []verdict.Sample) float64 { return math.Log(fastest(block)) }

// mapped returns f of each of values.
func mapped[T, U any](values []T, f func(T) U) (results []U) {
	for _, value := range values {
		results = append(results, f(value))
	}
	return results
}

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
