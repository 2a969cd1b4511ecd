package judge

import (
	"cmp"
	"math"
	"slices"

	"github.com/boardbench/boardbench/internal/gate/stats"
	"github.com/boardbench/boardbench/internal/gate/verdict"
)

// medianOf returns the median of a unit over the samples that have it.
func medianOf(samples []verdict.Sample, unit string) (float64, bool) {
	var values []float64
	for _, sample := range samples {
		if value, ok := sample.Get(unit); ok {
			values = append(values, value)
		}
	}
	if len(values) == 0 {
		return 0, false
	}
	return stats.Median(values), true
}

// byBlock returns the median of a unit in each block that has it.
func byBlock(blocks [][]verdict.Sample, unit string) (medians []float64) {
	for _, block := range blocks {
		if median, ok := medianOf(block, unit); ok {
			medians = append(medians, median)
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
		if s.Clock != verdict.CPUClock {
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

// fastest returns a block's least time. A busy neighbour only ever adds time,
// so of samples taken apart, that one says most about the code.
func fastest(block []verdict.Sample) float64 {
	return slices.MinFunc(block, func(a, b verdict.Sample) int { return cmp.Compare(a.Ns, b.Ns) }).Ns
}

func fastestOfEach(blocks [][]verdict.Sample) (times []float64) {
	for _, block := range blocks {
		times = append(times, fastest(block))
	}
	return times
}

func logs(values []float64) (logarithms []float64) {
	for _, value := range values {
		logarithms = append(logarithms, math.Log(value))
	}
	return logarithms
}
