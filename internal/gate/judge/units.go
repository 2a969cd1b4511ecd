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
		m := medians(s, unit)
		if m == nil {
			continue
		}
		u := verdict.UnitChange{Unit: unit, Medians: *m, Gated: slices.Contains(r.Gates, unit)}
		if u.Gated {
			r.judgeUnit(&u, s, share/float64(len(r.Gates)))
		} else {
			r.judgeUnit(&u, s, 1) // it is only shown
		}
		changes = append(changes, u)
	}
	return changes
}

func (r Rule) judgeUnit(u *verdict.UnitChange, s verdict.Samples, share float64) {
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
		u.Verdict = r.direction(*u)
	default:
		u.Verdict = verdict.Inconclusive
	}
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
