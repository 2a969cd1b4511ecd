package verdict

import (
	"slices"

	"github.com/boardbench/boardbench/internal/gate/stats"
)

func allocsOf(s Sample) *float64 { return s.Allocs }
func bytesOf(s Sample) *float64  { return s.Bytes }

// allocsRose reports a steady rise in allocations. Counts hardly vary, so it
// needs no threshold. allocs/op is rounded down and shows 0.9 as 0, so bytes
// that appear where there were none count too.
func allocsRose(s *Samples) bool {
	bytesBefore := byBlock(s.Old, bytesOf)
	return steadyRise(byBlock(s.Old, allocsOf), byBlock(s.New, allocsOf)) ||
		steadyRise(bytesBefore, byBlock(s.New, bytesOf)) && highest(bytesBefore) == 0
}

// steadyRise reports whether after lies wholly above before, outliers aside.
// A few samples can do that by chance, unless neither side varies at all.
func steadyRise(before, after []float64) bool {
	const enough = 8
	if len(before) == 0 || len(after) == 0 || lowest(after) <= highest(before) {
		return false
	}
	if min(len(before), len(after)) >= enough {
		return true
	}
	constant := slices.Min(before) == slices.Max(before) && slices.Min(after) == slices.Max(after)
	return highest(before) == 0 || constant && min(len(before), len(after)) > 1
}

// lowest and highest pass over a tenth of the values, as the runtime's own
// allocations land in a sample now and then.
func lowest(values []float64) float64 { return slices.Sorted(slices.Values(values))[len(values)/10] }

func highest(values []float64) float64 {
	return slices.Sorted(slices.Values(values))[len(values)-1-len(values)/10]
}

// byBlock returns each block's median of a figure, or nil if a sample lacks it.
func byBlock(blocks [][]Sample, figure func(Sample) *float64) (medians []float64) {
	for _, block := range blocks {
		var values []float64
		for _, sample := range block {
			value := figure(sample)
			if value == nil {
				return nil
			}
			values = append(values, *value)
		}
		medians = append(medians, stats.Median(values))
	}
	return medians
}
