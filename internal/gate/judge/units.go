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
	long := s.Longest()
	for _, unit := range customUnits(long.New) {
		if m := medians(long, unit); m != nil {
			rule, evidence := r.unitEvidence(s, unit)
			u := verdict.UnitChange{Unit: unit, Medians: *medians(evidence, unit)}
			u.RestatesTime = restatesTime(evidence, unit)
			u = rule.judgeUnit(u, evidence, share)
			if s.FullOrders() > 0 {
				u.Medians = *m
			} else if s.Full != nil {
				u.Verdict = verdict.Inconclusive
			}
			changes = append(changes, u)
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
		scale := max(math.Abs(u.Old), math.Abs(u.New))
		if r.Method == verdict.Files || !inEveryBlock {
			shift = r.testUnpaired(before, after, scale, alpha)
		} else {
			shift = r.testPaired(pairedDifferences(before, after), scale, alpha)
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
// declare otherwise, higher is better for a rate or for successes, and lower for any other gated unit.
func (r Rule) direction(u verdict.UnitChange) verdict.Verdict {
	better := r.Units[u.Unit].Better
	switch {
	case better != "":
	case benchfile.IsRate(u.Unit), benchfile.CountsSuccesses(u.Unit):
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

func isConstant(values []float64) bool {
	return len(values) > 1 && slices.Min(values) == slices.Max(values)
}
