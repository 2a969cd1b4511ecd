package judge

import (
	"maps"
	"math"
	"slices"
	"strings"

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
			changes = append(changes, r.judgeUnit(verdict.UnitChange{Unit: unit, Medians: *m, RestatesTime: restatesTime(s, unit)}, s, share))
		}
	}
	return changes
}

// restatesTime reports whether a unit is one constant times or over the time per op, on both sides.
func restatesTime(s verdict.Samples, unit string) bool {
	if constant(byBlock(s.Old, unit)) && constant(byBlock(s.New, unit)) && !constant(byBlock(s.New, verdict.TimeUnit)) {
		return false
	}
	samples := slices.Concat(slices.Concat(s.Old...), slices.Concat(s.New...))
	return slices.ContainsFunc([]float64{1, -1}, func(power float64) bool {
		var factors []float64
		tolerance := 0.005 // for a timer that is read a little early, and figures of four digits
		for _, sample := range samples {
			if value, _ := sample.Get(unit); value > 0 {
				factors = append(factors, value*math.Pow(sample.Ns, power))
				if unit == "MB/s" { // which has two decimals
					tolerance = max(tolerance, 0.011/value)
				}
			}
		}
		if len(factors) < len(samples) {
			return false
		}
		usual := stats.Median(factors)
		outliers := slices.DeleteFunc(factors, func(factor float64) bool { return math.Abs(factor/usual-1) <= tolerance })
		return len(outliers) <= len(samples)/10
	})
}

func (r Rule) judgeUnit(u verdict.UnitChange, s verdict.Samples, gatesShare float64) verdict.UnitChange {
	share := 1.0 // a unit that is only shown raises no alarm
	if u.Gated = slices.Contains(r.Gates, u.Unit); u.Gated {
		share = gatesShare / float64(len(r.Gates))
	}
	before, after := byBlock(s.Old, u.Unit), byBlock(s.New, u.Unit)
	margin := r.Threshold * math.Abs(u.Old)
	if r.Units[u.Unit].Exact {
		margin = 0
	}
	// A figure that does not vary needs no test.
	shift := stats.Shift{Estimate: u.New - u.Old, Low: u.New - u.Old, High: u.New - u.Old}
	if !r.Units[u.Unit].Exact && (!constant(before) || !constant(after)) {
		if r.Method == verdict.Files || len(before) != len(s.Old) || len(after) != len(s.New) {
			shift = r.unpaired(before, after, max(math.Abs(u.Old), math.Abs(u.New)), r.alpha()*share)
		} else {
			for k := range after {
				after[k] -= before[k]
			}
			shift = stats.SignedRank(after, r.alpha()*share)
		}
		u.New = u.Old + shift.Estimate
	}
	switch {
	case -margin <= shift.Low && shift.High <= margin:
		u.Verdict = verdict.Same
	case shift.P*float64(r.Family) < r.alpha()*share && math.Abs(shift.Estimate) > margin:
		u.Verdict = r.direction(u)
	default:
		u.Verdict = verdict.Inconclusive
	}
	return u
}

// direction takes a rate to be better high, and any other gated unit to be better low, unless the benchmarks say.
func (r Rule) direction(u verdict.UnitChange) verdict.Verdict {
	better := r.Units[u.Unit].Better
	switch {
	case better != "":
	case strings.HasSuffix(u.Unit, "/s") || strings.HasSuffix(u.Unit, "/sec"):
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

// AllocatesMore reports a steady rise in allocations, or in their bytes.
func (r Rule) AllocatesMore(s verdict.Samples) bool { return len(r.risen(s)) > 0 }

var memoryUnits = []string{verdict.AllocsUnit, verdict.BytesUnit}

func (r Rule) risen(s verdict.Samples) (units []string) {
	for _, unit := range memoryUnits {
		if rose(s, unit, r.unitThreshold(unit)) {
			units = append(units, unit)
		}
	}
	return units
}

func rose(s verdict.Samples, unit string, threshold float64) bool {
	m := medians(s, unit)
	if m == nil || math.IsInf(threshold, 1) || !steadyRise(byBlock(s.Old, unit), byBlock(s.New, unit)) || m.New <= m.Old*(1+threshold) {
		return false
	}
	before, after := valuesOf(s.LongerOld, unit), valuesOf(s.LongerNew, unit)
	if before == nil || after == nil {
		return true
	}
	// The runtime's own allocations only ever add, and in most of a few runs on a busy machine.
	longOld, longNew := slices.Min(before), slices.Min(after)
	// What is allocated once is spread thinner over a longer run, and drops out
	// of the rise for each further op. Figures are rounded down to whole numbers.
	forEachOp := (verdict.Longer*(longNew-longOld) - (m.New - m.Old)) / (verdict.Longer - 1)
	return forEachOp > max(0.5, threshold*longOld/2)
}

// steadyRise reports whether after lies wholly above before, outliers aside.
// A few samples can do that by chance, unless neither side varies at all.
func steadyRise(before, after []float64) bool {
	const enough = 8
	before, after = slices.Sorted(slices.Values(before)), slices.Sorted(slices.Values(after))
	// A tenth at either end is passed over, as the runtime's own allocations land in a sample now and then.
	highest, lowest := before[len(before)-1-len(before)/10], after[len(after)/10]
	certain := min(len(before), len(after)) >= enough || highest == 0 || constant(before) && constant(after)
	return lowest > highest && certain
}

func constant(values []float64) bool {
	return len(values) > 1 && slices.Min(values) == slices.Max(values)
}

// MemoryChanges returns the changes in a judged row's allocations that exceed the threshold and are no regression.
func (r Rule) MemoryChanges(row verdict.Row) (changes []verdict.UnitChange) {
	if row.Samples == nil {
		return nil
	}
	reversed := verdict.Samples{Old: row.Samples.New, New: row.Samples.Old}
	for _, unit := range memoryUnits {
		switch m := medians(*row.Samples, unit); {
		case rose(reversed, unit, r.Threshold):
			changes = append(changes, verdict.UnitChange{Unit: unit, Medians: *m, Verdict: verdict.Better})
		case rose(*row.Samples, unit, r.Threshold) && !slices.Contains(row.Risen, unit):
			changes = append(changes, verdict.UnitChange{Unit: unit, Medians: *m, Verdict: verdict.Worse})
		}
	}
	return changes
}
