package judge

import (
	"slices"

	"github.com/boardbench/boardbench/internal/gate/verdict"
)

// AllocatesMore reports a steady rise in allocations, or in their bytes.
func (r Rule) AllocatesMore(s verdict.Samples) bool {
	// Counts hardly vary, so they need no threshold.
	return rose(s, verdict.AllocsUnit, 0) || rose(s, verdict.BytesUnit, r.Threshold)
}

func rose(s verdict.Samples, unit string, threshold float64) bool {
	m := medians(s, unit)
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
	forEachOp := (verdict.Longer*(longNew-longOld) - (m.New - m.Old)) / (verdict.Longer - 1)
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

// Savings returns the falls in a judged row's allocations: rises, with the sides changed over.
func (r Rule) Savings(row verdict.Row) (changes []verdict.UnitChange) {
	if row.Samples == nil {
		return nil
	}
	reversed := verdict.Samples{Old: row.Samples.New, New: row.Samples.Old}
	if rose(reversed, verdict.AllocsUnit, 0) {
		changes = append(changes, verdict.UnitChange{Unit: verdict.AllocsUnit, Medians: *row.Allocs, Verdict: verdict.Better})
	}
	if rose(reversed, verdict.BytesUnit, r.Threshold) {
		changes = append(changes, verdict.UnitChange{Unit: verdict.BytesUnit, Medians: *row.Bytes, Verdict: verdict.Better})
	}
	return changes
}
