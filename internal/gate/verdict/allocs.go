package verdict

import "slices"

// AllocatesMore reports a steady rise in allocations, or in their bytes.
func (c *Comparison) AllocatesMore(s *Samples) bool {
	// Counts hardly vary, so they need no threshold.
	return s.rose(allocsUnit, 0) || s.rose(bytesUnit, c.Threshold)
}

func (s *Samples) rose(unit string, threshold float64) bool {
	m := s.medians(unit)
	if m == nil || !steadyRise(byBlock(s.Old, unit), byBlock(s.New, unit)) || m.New <= m.Old*(1+threshold) {
		return false
	}
	longOld, hasOld := medianOf(s.LongerOld, unit)
	longNew, hasNew := medianOf(s.LongerNew, unit)
	if !hasOld || !hasNew {
		return true
	}
	// What is allocated once is spread thinner over a longer run, and drops out
	// of the rise for each further op. Figures are rounded down to whole numbers.
	forEachOp := (Longer*(longNew-longOld) - (m.New - m.Old)) / (Longer - 1)
	return forEachOp > max(0.5, threshold*longOld/2)
}

// steadyRise reports whether after lies wholly above before, outliers aside.
// A few samples can do that by chance, unless neither side varies at all.
func steadyRise(before, after []float64) bool {
	const enough = 8
	if lowest(after) <= highest(before) {
		return false
	}
	if min(len(before), len(after)) >= enough {
		return true
	}
	return highest(before) == 0 || constant(before) && constant(after)
}

func constant(values []float64) bool {
	return len(values) > 1 && slices.Min(values) == slices.Max(values)
}

// lowest and highest pass over a tenth of the values, as the runtime's own
// allocations land in a sample now and then.
func lowest(values []float64) float64 { return slices.Sorted(slices.Values(values))[len(values)/10] }

func highest(values []float64) float64 {
	return slices.Sorted(slices.Values(values))[len(values)-1-len(values)/10]
}
