// Package judge gives verdicts on samples. Its functions are pure, so the same
// samples always give the same verdict. docs/verdicts.md explains the rules.
package judge

import (
	"cmp"
	"fmt"
	"math"
	"slices"

	"github.com/boardbench/boardbench/internal/benchfile"
	"github.com/boardbench/boardbench/internal/gate/stats"
	"github.com/boardbench/boardbench/internal/gate/verdict"
)

// The chance that any row whose time is unchanged is called slower or faster.
// Saved files seldom have the samples to reach the stricter level, and get benchstat's.
const (
	pairedAlpha = 0.01
	filesAlpha  = 0.05
)

// FirstLook is the fewest link orders at which the rank test may settle a row.
const FirstLook = 16

// A row may stop being sampled only at one of these numbers of link orders. Each
// look is a chance to be fooled, so each is given a share of alpha, and the
// shares add up to one.
var looks = []int{FirstLook, 24, 32, 48, 64, 96, 128, 192}

const (
	finalShare = 0.8
	lookShare  = (1 - finalShare) / 8
)

// A change is gross if the sides lie grossRatio apart over at least GrossOrders link orders.
// The look at grossLook settles only such a row. It makes no rank test, so it has no share of alpha.
// TestTwoModesAreSeldomTakenForAGrossChange measures the false alarms that this adds.
const (
	grossRatio  = 1.5
	GrossOrders = 5 // GrossOrders is the fewest link orders with which any row can be judged.
	grossLook   = 8
)

// A Rule is what a row is judged by. Its fields are those of a comparison.
type Rule struct {
	Method    verdict.Method
	Threshold float64
	Family    int
	Gates     []string
	Units     map[string]benchfile.Unit

	overrides []override
	own       bool // Threshold is a row's own
	exempt    bool
}

// RuleOf returns the rule for the rows of c.
func RuleOf(c *verdict.Comparison) Rule {
	return Rule{Method: c.Method, Threshold: c.Threshold, Family: c.Family, Gates: c.Gates, Units: c.Units, overrides: compile(c.Overrides)}
}

// MinOrders is the fewest link orders with which a row among family can be found slower.
func MinOrders(family int) int {
	return int(math.Log2(2*float64(max(family, 1))/(pairedAlpha*finalShare))) + 1
}

// UntilNextLook returns how many link orders s may gain before Settled must be called.
func UntilNextLook(s verdict.Samples) int {
	for _, look := range append([]int{grossLook}, looks...) {
		if look > len(s.Old) {
			return look - len(s.Old)
		}
	}
	return verdict.MaxOrders - len(s.Old)
}

// Lacks returns how many more link orders s needs before it could be found slower.
func (r Rule) Lacks(s verdict.Samples) int {
	if s.Settled || r.gross(s) {
		return 0
	}
	return max(MinOrders(r.Family)-len(s.Old), 0)
}

// Settled reports whether a look at s is due and leaves no doubt about its verdict.
func (r Rule) Settled(s verdict.Samples) bool {
	if !slices.Contains(looks, len(s.Old)) {
		return len(s.Old) == grossLook && r.gross(s) && r.gatesConclusive(s)
	}
	shift := r.test(s, lookShare)
	beyond := shift.Low > r.Threshold || shift.High < -r.Threshold
	decided := r.within(shift) || r.gross(s) || beyond && shift.P*float64(r.Family) < pairedAlpha
	return decided && r.gatesConclusive(s)
}

// gross reports whether the sides of s lie so far apart that no test is needed.
func (r Rule) gross(s verdict.Samples) bool {
	if r.Method != verdict.Paired || len(s.Old) < GrossOrders {
		return false
	}
	low, high := extremeRatios(s)
	return low >= grossRatio && low > 1+r.Threshold || high <= 1/grossRatio && high < 1-r.Threshold
}

func (r Rule) gatesConclusive(s verdict.Samples) bool {
	inDoubt := func(u verdict.UnitChange) bool { return u.Gated && u.Verdict == verdict.Inconclusive }
	return len(r.Gates) == 0 || !slices.ContainsFunc(r.unitChanges(s, lookShare), inDoubt)
}

// ExceedsThreshold reports whether most link orders of s differ by more than the threshold.
// It ignores their signs, so acting on it cannot favour a verdict.
func (r Rule) ExceedsThreshold(s verdict.Samples) bool {
	sizes := mapped(logRatios(s), math.Abs)
	return len(sizes) > 0 && stats.Median(sizes) > r.Threshold
}

// share returns the part of alpha that is left for the verdict on s.
func (r Rule) share(s verdict.Samples) float64 {
	switch {
	case r.Method == verdict.Files:
		return 1
	case s.Settled:
		return lookShare
	}
	return finalShare
}

// Comparison returns a copy of c with a verdict on every row that has samples.
func Comparison(c verdict.Comparison) *verdict.Comparison {
	r := RuleOf(&c)
	r.Family += c.Count(func(row verdict.Row) bool { return row.TouchedLate })
	c.Version, c.Confidence, c.Rows = verdict.Version, 1-r.alpha(), r.rows(c.Rows)
	c.Regression, c.Geomean = slices.ContainsFunc(c.Rows, verdict.Row.Regression), geomean(c.Filter(verdict.Row.Sampled))
	c.Warnings = slices.Clone(c.Warnings)
	for _, o := range r.overrides {
		if !o.IsForUnit() && c.Shard == nil && !c.Any(func(row verdict.Row) bool { return o.matches(row.ID) }) {
			c.Warn(fmt.Sprintf("No row matches --threshold-for %s.", o.For))
		}
	}
	if lacking := c.Filter(lacksVerdict); c.BestEffort && len(lacking) > 0 && c.Shard == nil {
		c.Warn(fmt.Sprintf("With --best-effort, it is no failure that there is no verdict on %s.", named(lacking)))
	}
	return &c
}

// geomean returns nil for fewer than two rows.
func geomean(rows []verdict.Row) *verdict.Geomean {
	var old, change float64
	rows = slices.DeleteFunc(rows, func(r verdict.Row) bool { return r.Time == nil })
	for _, row := range rows {
		old += math.Log(row.Time.Old) / float64(len(rows))
		change += math.Log1p(*row.Change) / float64(len(rows))
	}
	if len(rows) < 2 {
		return nil
	}
	return &verdict.Geomean{Rows: len(rows), Time: verdict.Medians{Old: math.Exp(old), New: math.Exp(old + change)}, Change: math.Expm1(change)}
}

// Row judges a row that has samples as if no other row of the family had moved.
func (r Rule) Row(row verdict.Row) verdict.Row { return r.rows([]verdict.Row{row})[0] }

// rows returns a copy of rows, judged together with Holm's correction.
func (r Rule) rows(rows []verdict.Row) []verdict.Row {
	rows = slices.Clone(rows)
	var sampled []*verdict.Row
	var shifts []stats.Shift
	for i, row := range rows {
		own := r.For(row.ID)
		rows[i].Exempt = own.exempt
		if own.own {
			rows[i].Threshold = &own.Threshold
		}
		if s := row.Samples; s != nil && len(s.Old) > 0 {
			sampled, shifts = append(sampled, &rows[i]), append(shifts, r.test(*s, r.share(*s)))
		}
	}
	ps := mapped(shifts, func(shift stats.Shift) float64 { return shift.P })
	for i, p := range stats.Holm(ps, r.Family) {
		shifts[i].P = p
		*sampled[i] = r.For(sampled[i].ID).judged(*sampled[i], shifts[i])
	}
	return rows
}

func (r Rule) judged(row verdict.Row, shift stats.Shift) verdict.Row {
	s := *row.Samples
	gross := r.gross(s)
	if gross && math.IsInf(shift.High, 0) {
		low, high := extremeRatios(s)
		shift.Low, shift.High = min(low-1, shift.Estimate), max(high-1, shift.Estimate) // against rounding
	}
	switch significant := gross || shift.P < r.alpha(); {
	case r.within(shift):
		row.Verdict = verdict.Same
	case significant && shift.Estimate > r.Threshold:
		row.Verdict, shift.Low = verdict.Slower, max(shift.Low, 0)
	case significant && shift.Estimate < -r.Threshold:
		row.Verdict, shift.High = verdict.Faster, min(shift.High, 0)
	case significant:
		row.Verdict = verdict.Inconclusive
	default:
		row.Verdict, shift = verdict.Inconclusive, r.reachingZero(s, shift)
	}
	row.Change, row.P, row.Interval = &shift.Estimate, &shift.P, nil
	if !math.IsInf(shift.High, 0) && shift.Low > -1 {
		row.Interval = &benchfile.Interval{Low: shift.Low, High: shift.High}
	}
	// The new side's own median would hold noise that pairing has taken out of the change.
	before := stats.Median(mapped(s.Old, fastest))
	row.Time = &verdict.Medians{Old: before, New: before * (1 + shift.Estimate)}
	if r.Method == verdict.Paired {
		row.Clock = cmp.Or(s.Clock, verdict.WallClock)
	} else {
		row.Starved = row.Verdict == verdict.Inconclusive && !r.couldFail(s)
	}
	row.Allocs, row.Bytes, row.Risen = medians(s, verdict.AllocsUnit), medians(s, verdict.BytesUnit), r.risen(s)
	row.AllocsRose = len(row.Risen) > 0
	row.Units = r.unitChanges(s, r.share(s))
	return row
}

// reachingZero widens an interval that rules out "no change" for its row alone,
// when the correction for all rows does not. That end gets the correction too.
func (r Rule) reachingZero(s verdict.Samples, shift stats.Shift) stats.Shift {
	if shift.Low > 0 {
		shift.Low = min(r.test(s, r.share(s)/float64(r.Family)).Low, 0)
	} else if shift.High < 0 {
		shift.High = max(r.test(s, r.share(s)/float64(r.Family)).High, 0)
	}
	return shift
}

func (r Rule) within(shift stats.Shift) bool {
	return -r.Threshold <= shift.Low && shift.High <= r.Threshold
}

func (r Rule) alpha() float64 {
	if r.Method == verdict.Files {
		return filesAlpha
	}
	return pairedAlpha
}

// test returns the change in time as a fraction, using a share of alpha. It
// works on logarithms, in which a noise that multiplies is symmetric.
func (r Rule) test(s verdict.Samples, share float64) stats.Shift {
	var shift stats.Shift
	if r.Method == verdict.Files {
		shift = r.unpaired(mapped(s.Old, logFastest), mapped(s.New, logFastest), 1, r.alpha()*share)
	} else {
		shift = stats.SignedRank(logRatios(s), r.alpha()*share)
	}
	return stats.Shift{P: min(shift.P/share, 1), Estimate: math.Expm1(shift.Estimate), Low: math.Expm1(shift.Low), High: math.Expm1(shift.High)}
}
