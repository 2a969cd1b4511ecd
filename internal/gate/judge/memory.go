package judge

import (
	"math"
	"slices"

	"github.com/boardbench/boardbench/internal/gate/verdict"
)

var memoryUnits = []string{verdict.AllocsUnit, verdict.BytesUnit}

// AllocatesMore reports whether allocs/op or B/op rose consistently.
func (r Rule) AllocatesMore(s verdict.Samples) bool { return len(r.risenMemoryUnits(s)) > 0 }

func (r Rule) risenMemoryUnits(s verdict.Samples) (units []string) {
	for _, unit := range memoryUnits {
		if r.rose(s, unit, r.unitThreshold(unit)) {
			units = append(units, unit)
		}
	}
	return units
}

// rose reports whether allocs/op or B/op rose consistently by more than threshold.
func (r Rule) rose(s verdict.Samples, unit string, threshold float64) bool {
	if r.Agreement(s) == Unchecked || medianRise(s, unit, threshold) == 0 {
		return false
	}
	rule, evidence := r.unitEvidence(s, unit)
	tooFew := rule.fullLength && s.FullOrders() < minFullOrders
	return !tooFew && roseConsistently(blockMedians(evidence.Old, unit), blockMedians(evidence.New, unit))
}

// unconfirmedRise returns the largest relative rise in memory that every
// full-length pair of s shows, if there are too few of them for a verdict.
func (r Rule) unconfirmedRise(s verdict.Samples) (largest float64) {
	for _, unit := range memoryUnits {
		threshold := r.unitThreshold(unit)
		if s.FullOrders() == 0 || s.FullOrders() >= enoughSamples || r.rose(s, unit, threshold) {
			continue
		}
		rise := medianRise(s, unit, threshold)
		if rise == 0 {
			continue
		}
		gap := slices.Min(valuesOf(s.Full.New, unit)) - slices.Max(valuesOf(s.Full.Old, unit))
		if exceedsRuntime(unit, gap, s.Full.New[0]) {
			largest = max(largest, rise)
		}
	}
	return largest
}

// exceedsRuntime reports whether an amount per op is more, over a
// sample, than the runtime may allocate for itself, as when it starts a thread.
func exceedsRuntime(unit string, perOp float64, sample verdict.Sample) bool {
	limits := map[string]float64{verdict.AllocsUnit: 100, verdict.BytesUnit: 32 << 10}
	return perOp*float64(sample.N) > limits[unit]
}

// medianRise returns the relative change in a unit of memory, if it
// rose by more than threshold other than through one-time allocations, or else 0.
func medianRise(s verdict.Samples, unit string, threshold float64) float64 {
	m := medians(s.Longest(), unit)
	if m == nil || math.IsInf(threshold, 1) || m.New <= m.Old*(1+threshold) {
		return 0
	}
	longer, factor := s.Longer()
	short, before, after := medians(s, unit), valuesOf(longer.Old, unit), valuesOf(longer.New, unit)
	if short == nil || before == nil || after == nil || factor < 2 {
		return relativeChange(*m)
	}
	// Take the minimum: the runtime's own allocations can only add, and on a busy machine they affect most runs.
	longOld, longNew := slices.Min(before), slices.Min(after)
	// A one-time allocation is amortized over more ops in the longer run, so it cancels out of the marginal rise.
	marginalRise := (factor*(longNew-longOld) - (short.New - short.Old)) / (factor - 1)
	const roundingError = 0.5 // go test truncates these units to integers
	if marginalRise <= max(roundingError, threshold*longOld/2) {
		return 0
	}
	return relativeChange(*m)
}

// enoughSamples is the number with which the sides need only not overlap.
const enoughSamples = 8

// roseConsistently reports whether all of after exceeds all of before, ignoring outliers.
// A few samples can do that by chance, so the fewer there are, the further apart the sides must lie.
func roseConsistently(before, after []float64) bool {
	// Ignore a tenth at either end, because an occasional sample includes the runtime's own allocations.
	logRange := func(values []float64) (low, high float64) {
		values = slices.Sorted(slices.Values(values))
		outliers := len(values) / 10
		return math.Log1p(values[outliers]), math.Log1p(values[len(values)-1-outliers])
	}
	lowestBefore, highestBefore := logRange(before)
	lowestAfter, highestAfter := logRange(after)
	gap := lowestAfter - highestBefore
	count := min(len(before), len(after))
	switch {
	case highestBefore == 0:
		return gap > 0
	case count == 1: // nothing is known of the noise
		return slices.Min(after) >= mustDetectFactor*slices.Max(before)
	}
	// Two samples a side need a gap of three times their spread, and four of once.
	// TestFewSamplesOfAllocationsRaiseFewFalseAlarms measures how often noise gives that.
	spread := max(highestBefore-lowestBefore, highestAfter-lowestAfter)
	return gap > spread*max(enoughSamples/float64(count)-1, 0)
}

// MemoryChanges returns the changes in a judged row's allocs/op and B/op
// that exceed the threshold but do not count as a regression.
func (r Rule) MemoryChanges(row verdict.Row) (changes []verdict.UnitChange) {
	if row.Samples == nil {
		return nil
	}
	s := *row.Samples
	reversed := verdict.Samples{Old: s.New, New: s.Old}
	if s.Full != nil {
		reversed.Full = &verdict.Pairs{Old: s.Full.New, New: s.Full.Old}
	}
	for _, unit := range memoryUnits {
		m := medians(s.Longest(), unit)
		switch {
		case r.rose(reversed, unit, r.Threshold):
			changes = append(changes, verdict.UnitChange{Unit: unit, Medians: *m, Verdict: verdict.Better})
		case r.rose(s, unit, r.Threshold) && !slices.Contains(row.RisenUnits, unit):
			changes = append(changes, verdict.UnitChange{Unit: unit, Medians: *m, Verdict: verdict.Worse})
		}
	}
	return changes
}
