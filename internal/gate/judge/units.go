package judge

import (
	"maps"
	"math"
	"slices"

	"github.com/boardbench/boardbench/internal/benchfile"
	"github.com/boardbench/boardbench/internal/gate/stats"
	"github.com/boardbench/boardbench/internal/gate/verdict"
)

func customUnits(blocks [][]verdict.Sample) []string {
	units := map[string]float64{}
	for _, sample := range slices.Concat(blocks...) {
		maps.Copy(units, sample.Custom)
	}
	return slices.Sorted(maps.Keys(units))
}

// unitChanges judges the custom units that both sides have.
func (r Rule) unitChanges(s verdict.Samples, share float64) (changes []verdict.UnitChange) {
	for _, unit := range customUnits(s.New) {
		if m := medians(s, unit); m != nil {
			u := verdict.UnitChange{Unit: unit, Medians: *m, RestatesTime: restatesTime(s, unit)}
			changes = append(changes, r.judgeUnit(u, s, share))
		}
	}
	return changes
}

// restatesTime reports whether a unit is directly or inversely proportional
// to the time per op, with the same constant on both sides.
func restatesTime(s verdict.Samples, unit string) bool {
	unitIsConstant := isConstant(blockMedians(s.Old, unit)) && isConstant(blockMedians(s.New, unit))
	if unitIsConstant && !isConstant(blockMedians(s.New, verdict.TimeUnit)) {
		return false
	}
	samples := slices.Concat(slices.Concat(s.Old...), slices.Concat(s.New...))
	return productIsConstant(samples, unit, 1) || productIsConstant(samples, unit, -1)
}

// productIsConstant reports whether a unit's value, multiplied by the time per op
// raised to power, is about the same in at least nine samples out of ten.
func productIsConstant(samples []verdict.Sample, unit string, power float64) bool {
	var products []float64
	tolerance := 0.005 // allows for a timer that is read slightly early, and for rounding to four digits
	for _, sample := range samples {
		if value, _ := sample.Get(unit); value > 0 {
			products = append(products, value*math.Pow(sample.Ns, power))
			if unit == "MB/s" { // printed with only two decimals
				tolerance = max(tolerance, 0.011/value)
			}
		}
	}
	if len(products) < len(samples) {
		return false
	}
	median := stats.Median(products)
	nearMedian := func(product float64) bool { return math.Abs(product/median-1) <= tolerance }
	outliers := slices.DeleteFunc(products, nearMedian)
	return len(outliers) <= len(samples)/10
}

// judgeUnit returns u with its verdict. The gated units divide gatesShare of alpha among them.
func (r Rule) judgeUnit(u verdict.UnitChange, s verdict.Samples, gatesShare float64) verdict.UnitChange {
	u.Gated = slices.Contains(r.Gates, u.Unit)
	share := 1.0 // an ungated unit is only displayed, so it cannot cause a false alarm
	if u.Gated {
		share = gatesShare / float64(len(r.Gates))
	}
	alpha := r.alpha() * share
	exact := r.Units[u.Unit].Exact
	margin := r.Threshold * math.Abs(u.Old)
	if exact {
		margin = 0
	}

	// A value that does not vary needs no test.
	difference := u.New - u.Old
	shift := stats.Shift{Estimate: difference, Low: difference, High: difference}
	before, after := blockMedians(s.Old, u.Unit), blockMedians(s.New, u.Unit)
	varies := !isConstant(before) || !isConstant(after)
	if varies && !exact {
		inEveryBlock := len(before) == len(s.Old) && len(after) == len(s.New)
		if r.Method == verdict.Files || !inEveryBlock {
			scale := max(math.Abs(u.Old), math.Abs(u.New))
			shift = r.testUnpaired(before, after, scale, alpha)
		} else {
			shift = stats.SignedRank(pairedDifferences(before, after), alpha)
		}
		u.New = u.Old + shift.Estimate
	}
	switch {
	case -margin <= shift.Low && shift.High <= margin:
		u.Verdict = verdict.Same
	case shift.P*float64(r.Family) < alpha && math.Abs(shift.Estimate) > margin:
		u.Verdict = r.direction(u)
	default:
		u.Verdict = verdict.Inconclusive
	}
	return u
}

func pairedDifferences(before, after []float64) []float64 {
	differences := make([]float64, len(after))
	for k := range after {
		differences[k] = after[k] - before[k]
	}
	return differences
}

// direction returns the verdict on a unit that changed. Unless the benchmarks
// declare otherwise, higher is better for a rate and lower for any other gated unit.
func (r Rule) direction(u verdict.UnitChange) verdict.Verdict {
	better := r.Units[u.Unit].Better
	switch {
	case better != "":
	case benchfile.IsRate(u.Unit):
		better = "higher"
	case u.Gated:
		better = "lower"
	default:
		return verdict.Changed
	}
	if (u.New > u.Old) == (better == "higher") {
		return verdict.Better
	}
	return verdict.Worse
}

// AllocatesMore reports whether allocs/op or B/op rose consistently.
func (r Rule) AllocatesMore(s verdict.Samples) bool { return len(r.risenMemoryUnits(s)) > 0 }

var memoryUnits = []string{verdict.AllocsUnit, verdict.BytesUnit}

func (r Rule) risenMemoryUnits(s verdict.Samples) (units []string) {
	for _, unit := range memoryUnits {
		if rose(s, unit, r.unitThreshold(unit)) {
			units = append(units, unit)
		}
	}
	return units
}

// rose reports whether allocs/op or B/op rose consistently by more than
// threshold, other than through one-time allocations.
func rose(s verdict.Samples, unit string, threshold float64) bool {
	m := medians(s, unit)
	if m == nil || math.IsInf(threshold, 1) || m.New <= m.Old*(1+threshold) {
		return false
	}
	if !roseConsistently(blockMedians(s.Old, unit), blockMedians(s.New, unit)) {
		return false
	}
	before, after := valuesOf(s.LongerOld, unit), valuesOf(s.LongerNew, unit)
	if before == nil || after == nil {
		return true
	}
	// Take the minimum: the runtime's own allocations can only add, and on a busy machine they affect most runs.
	longOld, longNew := slices.Min(before), slices.Min(after)
	// A one-time allocation is amortized over more ops in the longer run, so it cancels out of the marginal rise.
	shortRise, longRise := m.New-m.Old, longNew-longOld
	marginalRise := (verdict.LongerRunFactor*longRise - shortRise) / (verdict.LongerRunFactor - 1)
	const roundingError = 0.5 // go test truncates these units to integers
	return marginalRise > max(roundingError, threshold*longOld/2)
}

// roseConsistently reports whether all of after exceeds all of before, ignoring outliers.
// A few samples can do that by chance, so the fewer there are, the further apart the sides must lie.
func roseConsistently(before, after []float64) bool {
	const enoughSamples = 8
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

func isConstant(values []float64) bool {
	return len(values) > 1 && slices.Min(values) == slices.Max(values)
}

// MemoryChanges returns the changes in a judged row's allocs/op and B/op
// that exceed the threshold but do not count as a regression.
func (r Rule) MemoryChanges(row verdict.Row) (changes []verdict.UnitChange) {
	if row.Samples == nil {
		return nil
	}
	reversed := verdict.Samples{Old: row.Samples.New, New: row.Samples.Old}
	for _, unit := range memoryUnits {
		m := medians(*row.Samples, unit)
		switch {
		case rose(reversed, unit, r.Threshold):
			changes = append(changes, verdict.UnitChange{Unit: unit, Medians: *m, Verdict: verdict.Better})
		case rose(*row.Samples, unit, r.Threshold) && !slices.Contains(row.RisenUnits, unit):
			changes = append(changes, verdict.UnitChange{Unit: unit, Medians: *m, Verdict: verdict.Worse})
		}
	}
	return changes
}
