package verdict

import (
	"maps"
	"math"
	"slices"
	"strings"

	"github.com/boardbench/boardbench/internal/gate/stats"
)

// The verdicts on a custom unit that moved. Otherwise it is Same or Inconclusive.
const (
	Better  Verdict = "better"
	Worse   Verdict = "worse"
	Changed Verdict = "changed" // and nothing says which way is better
)

// A UnitChange is what became of a custom unit, or of MB/s.
type UnitChange struct {
	Unit string `json:"unit"`
	Medians
	Verdict Verdict `json:"verdict"`
	Gated   bool    `json:"gated,omitempty"`
}

func (u UnitChange) regression() bool { return u.Gated && u.Verdict == Worse }

func (u UnitChange) shown() bool { return u.Verdict != Same && (u.Verdict != Inconclusive || u.Gated) }

func customUnits(blocks [][]Sample) []string {
	units := map[string]float64{}
	for _, sample := range slices.Concat(blocks...) {
		maps.Copy(units, sample.Custom)
	}
	return slices.Sorted(maps.Keys(units))
}

// unitChanges judges the custom units that both sides have.
func (c *Comparison) unitChanges(s *Samples, share float64) (changes []UnitChange) {
	for _, unit := range customUnits(s.New) {
		m := s.medians(unit)
		if m == nil {
			continue
		}
		u := UnitChange{Unit: unit, Medians: *m, Gated: slices.Contains(c.Gates, unit)}
		if u.Gated {
			c.judgeUnit(&u, s, share/float64(len(c.Gates)))
		} else {
			c.judgeUnit(&u, s, 1) // it is only shown
		}
		changes = append(changes, u)
	}
	return changes
}

func (c *Comparison) judgeUnit(u *UnitChange, s *Samples, share float64) {
	before, after := byBlock(s.Old, u.Unit), byBlock(s.New, u.Unit)
	margin := c.Threshold * math.Abs(u.Old)
	if c.Units[u.Unit].Exact {
		margin = 0
	}
	// A figure that does not vary needs no test.
	shift := stats.Shift{Estimate: u.New - u.Old, Low: u.New - u.Old, High: u.New - u.Old}
	if !c.Units[u.Unit].Exact && (!constant(before) || !constant(after)) {
		if c.Method == Files || len(before) != len(s.Old) || len(after) != len(s.New) {
			shift = c.unpaired(before, after, max(math.Abs(u.Old), math.Abs(u.New)), c.alpha()*share)
		} else {
			for k := range after {
				after[k] -= before[k]
			}
			shift = stats.SignedRank(after, c.alpha()*share)
		}
		u.New = u.Old + shift.Estimate
	}
	switch {
	case -margin <= shift.Low && shift.High <= margin:
		u.Verdict = Same
	case shift.P*float64(c.Family) < c.alpha()*share && math.Abs(shift.Estimate) > margin:
		u.Verdict = c.direction(*u)
	default:
		u.Verdict = Inconclusive
	}
}

// direction takes a rate to be better high, and any other gated unit to be better low, unless the benchmarks say.
func (c *Comparison) direction(u UnitChange) Verdict {
	better := c.Units[u.Unit].Better
	switch {
	case better != "":
	case strings.HasSuffix(u.Unit, "/s") || strings.HasSuffix(u.Unit, "/sec"):
		better = "higher"
	case u.Gated:
		better = "lower"
	default:
		return Changed
	}
	if (u.New > u.Old) == (better == "higher") {
		return Better
	}
	return Worse
}
