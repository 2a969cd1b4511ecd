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
	"github.com/boardbench/boardbench/internal/sys/seq"
)

// The family-wise error rates: the probability that any unchanged row is called slower or faster.
// Saved files seldom have enough samples to reach the stricter level, so they use benchstat's.
const (
	pairedAlpha = 0.01
	filesAlpha  = 0.05
)

// FirstInterimOrders is the number of link orders at the first interim analysis that uses the rank test.
const FirstInterimOrders = 16

// interimOrders are the numbers of link orders at which an interim analysis may stop a row's
// sampling. Each analysis risks a false alarm, so each spends a share of alpha.
var interimOrders = []int{FirstInterimOrders, 24, 32, 48, 64, 96, 128, 192}

// The shares of alpha for the final analysis and for each interim one. They add up to one.
const (
	finalShare   = 0.8
	interimShare = (1 - finalShare) / 8
)

// A change is gross if the sides differ by a factor of grossRatio throughout at least grossOrders link orders.
// An extra interim analysis at grossInterim link orders stops only such rows. It runs no rank test, so it
// spends no alpha. TestTwoModesAreSeldomTakenForAGrossChange measures the false alarms that it adds.
const (
	grossRatio   = 1.5
	grossOrders  = 5
	grossInterim = 8
)

// A Rule holds the parameters for judging rows. Its exported fields are those of verdict.Comparison.
type Rule struct {
	Method    verdict.Method
	Threshold float64
	Floor     float64
	Family    int
	Gates     []string
	Units     map[string]benchfile.Unit

	timesOff   bool
	overrides  []override
	overridden bool // Threshold comes from an override for the row
	exempt     bool // an override turns the row's threshold off
	fullLength bool // the samples are full-length pairs, of which there are seldom enough for a rank test
}

// RuleOf returns the rule for the rows of c.
func RuleOf(c *verdict.Comparison) Rule {
	return Rule{
		Method:    c.Method,
		Threshold: c.Threshold,
		Floor:     c.Floor,
		Family:    c.Family,
		Gates:     c.Gates,
		Units:     c.Units,
		timesOff:  c.TimesAreOff(),
		overrides: compileOverrides(c.Overrides),
	}
}

// MinOrders returns the fewest link orders with which a row can be found slower in a family of that size.
func MinOrders(family int) int {
	// The smallest p-value of n link orders is 2/2^n, and Holm's correction multiplies it by the family size.
	tests := float64(max(family, 1))
	return int(math.Log2(2*tests/(pairedAlpha*finalShare))) + 1
}

// OrdersUntilNextInterim returns how many link orders may be added to s before Settled must be called.
func OrdersUntilNextInterim(s verdict.Samples) int {
	for _, orders := range append([]int{grossInterim}, interimOrders...) {
		if orders > len(s.Old) {
			return orders - len(s.Old)
		}
	}
	return verdict.MaxOrders - len(s.Old)
}

// ordersNeeded returns how many more short link orders s needs before it could be found slower.
func (r Rule) ordersNeeded(s verdict.Samples) int {
	switch {
	case s.Settled:
		return 0
	case r.timesOff || len(s.Old) > 0 && r.isGrossSoFar(s):
		return max(grossOrders-len(s.Old), 0)
	}
	return max(MinOrders(r.Family)-len(s.Old), 0)
}

// Settled reports whether an interim analysis of the short samples is due and is conclusive, so that they can stop.
func (r Rule) Settled(s verdict.Samples) bool {
	if !slices.Contains(interimOrders, len(s.Old)) {
		return len(s.Old) == grossInterim && (r.timesOff || r.isGross(s)) && r.gatesConclusive(s)
	}
	if !r.timesOff && r.mayHideSlowProcesses(s) && r.withinThreshold(r.testTime(s, interimShare)) {
		return false
	}
	return r.timeIsConclusive(s, interimShare) && r.gatesConclusive(s)
}

// timeIsConclusive reports whether an interim analysis with a share of alpha gives a verdict on the time.
func (r Rule) timeIsConclusive(s verdict.Samples, share float64) bool {
	shift := r.testTime(s, share)
	beyondThreshold := shift.Low > r.Threshold || shift.High < -r.Threshold
	significant := shift.P*float64(r.Family) < pairedAlpha
	return r.timesOff || r.withinThreshold(shift) || r.isGross(s) || (beyondThreshold && significant)
}

// isGross reports whether the sides of s differ so much that no test is needed.
func (r Rule) isGross(s verdict.Samples) bool {
	return r.Method == verdict.Paired && len(s.Old) >= grossOrders && r.isGrossSoFar(s)
}

func (r Rule) isGrossSoFar(s verdict.Samples) bool {
	low, high := extremeRatios(s)
	slower := low >= grossRatio && low > 1+r.Threshold
	faster := high <= 1/grossRatio && high < 1-r.Threshold
	return slower || faster
}

// gatesConclusive reports whether an interim analysis gives a verdict on every gated unit of s.
func (r Rule) gatesConclusive(s verdict.Samples) bool {
	inconclusive := func(u verdict.UnitChange) bool { return u.Gated && u.Verdict == verdict.Inconclusive }
	return len(r.Gates) == 0 || !slices.ContainsFunc(r.unitChanges(s, interimShare), inconclusive)
}

// alphaShare returns the share of alpha that the verdict on s may spend.
func (r Rule) alphaShare(s verdict.Samples) float64 {
	switch {
	case r.Method == verdict.Files:
		return 1
	case s.Settled:
		return interimShare
	}
	return finalShare
}

// Comparison returns a copy of c with a verdict on every row that has samples.
func Comparison(c verdict.Comparison) *verdict.Comparison {
	r := RuleOf(&c)
	r.Family += c.Count(func(row verdict.Row) bool { return row.TouchedLate })
	c.Version = verdict.Version
	c.Confidence = 1 - r.alpha()
	c.Rows = r.judgeRows(c.Rows)
	c.Regression = c.Any(verdict.Row.Regression)
	c.Geomean = geomean(c.Filter(verdict.Row.Sampled))
	c.Warnings = slices.Clone(c.Warnings)
	if c.Shard != nil {
		return &c // the warnings below need the rows of all shards
	}
	for _, o := range r.overrides {
		matches := func(row verdict.Row) bool { return o.matches(row.ID) }
		if !o.IsForUnit() && !c.Any(matches) {
			c.Warn(fmt.Sprintf("No row matches --threshold-for %s.", o.For))
		}
	}
	if unjudged := c.Filter(lacksVerdict); c.BestEffort && len(unjudged) > 0 {
		c.Warn(fmt.Sprintf("With --best-effort, it is no failure that there is no verdict on %s.", listRows(unjudged)))
	}
	return &c
}

// geomean returns the geometric mean of the rows that have a time, or nil if fewer than two do.
func geomean(rows []verdict.Row) *verdict.Geomean {
	rows = slices.DeleteFunc(rows, func(r verdict.Row) bool { return r.Time == nil })
	if len(rows) < 2 {
		return nil
	}
	var logOld, logRatio float64
	for _, row := range rows {
		logOld += math.Log(row.Time.Old) / float64(len(rows))
		logRatio += math.Log1p(*row.Change) / float64(len(rows))
	}
	return &verdict.Geomean{
		Rows:   len(rows),
		Time:   verdict.Medians{Old: math.Exp(logOld), New: math.Exp(logOld + logRatio)},
		Change: math.Expm1(logRatio),
	}
}

// Row judges a row that has samples, as if no other row of the family had changed.
func (r Rule) Row(row verdict.Row) verdict.Row { return r.judgeRows([]verdict.Row{row})[0] }

// judgeRows returns a copy of rows, judged together with Holm's correction.
func (r Rule) judgeRows(rows []verdict.Row) []verdict.Row {
	rows = slices.Clone(rows)
	var sampled []*verdict.Row
	var shifts []stats.Shift
	for i := range rows {
		row := &rows[i]
		rowRule := r.For(row.ID)
		row.Exempt = rowRule.exempt
		if rowRule.overridden {
			row.Threshold = &rowRule.Threshold
		}
		if s := row.Samples; s != nil && len(s.Longest().Old) > 0 {
			rule, evidence := rowRule.timeEvidence(*s)
			sampled = append(sampled, row)
			shifts = append(shifts, rule.testTime(evidence, r.alphaShare(evidence)))
		}
	}
	pValues := seq.Map(shifts, func(shift stats.Shift) float64 { return shift.P })
	adjusted := stats.Holm(pValues, r.Family)
	for i, row := range sampled {
		shifts[i].P = adjusted[i]
		*row = r.For(row.ID).judgeRow(*row, shifts[i])
	}
	return rows
}

// judgeRow fills in row's verdict and figures. shift is its change in time, with the corrected p-value.
func (r Rule) judgeRow(row verdict.Row, shift stats.Shift) verdict.Row {
	s := *row.Samples
	long := s.Longest()
	rule, evidence := r.timeEvidence(s)
	row.Verdict, shift = rule.timeVerdict(evidence, shift)
	if row.Verdict != verdict.Slower {
		row.SlowProcesses, _ = r.slowProcesses(s)
	}
	agreement := r.Agreement(s)
	if agreement == Unchecked || row.Verdict == verdict.Same && (agreement == Unsure || row.SlowProcesses > 0) {
		row.Verdict = verdict.Inconclusive
	}
	row.Change = &shift.Estimate
	row.P = &shift.P
	row.Interval = nil
	if !math.IsInf(shift.High, 0) && shift.Low > -1 {
		row.Interval = &benchfile.Interval{Low: shift.Low, High: shift.High}
	}
	// Derive the new time from the change: the new side's own median would include noise that pairing removes.
	before := stats.Median(seq.Map(long.Old, fastest))
	row.Time = &verdict.Medians{Old: before, New: before * (1 + shift.Estimate)}
	row.TimeExempt = r.ignoresTime(math.Abs(before * shift.Estimate))
	if r.Method == verdict.Paired {
		row.Clock = cmp.Or(evidence.Clock, verdict.WallClock)
	} else {
		row.Undersampled = row.Verdict == verdict.Inconclusive && !r.timesOff && !r.canDetectSlowdown(s)
	}
	row.Allocs = medians(long, verdict.AllocsUnit)
	row.Bytes = medians(long, verdict.BytesUnit)
	row.RisenUnits = r.risenMemoryUnits(s)
	row.AllocsRose = len(row.RisenUnits) > 0
	row.Units = r.unitChanges(s, r.alphaShare(s))
	return row
}

// timeVerdict returns the verdict on a change in time, and the change with an interval that agrees with it.
func (r Rule) timeVerdict(s verdict.Samples, shift stats.Shift) (verdict.Verdict, stats.Shift) {
	gross := r.isGross(s)
	if gross && math.IsInf(shift.High, 0) {
		// There are too few link orders for a confidence interval, so use the observed range.
		// Rounding must not put the estimate outside it.
		low, high := extremeRatios(s)
		shift.Low = min(low-1, shift.Estimate)
		shift.High = max(high-1, shift.Estimate)
	}
	significant := gross || shift.P < r.alpha()
	switch {
	case r.withinThreshold(shift):
		return verdict.Same, shift
	case !significant:
		return verdict.Inconclusive, r.widenToZero(s, shift)
	case shift.Estimate > r.Threshold:
		shift.Low = max(shift.Low, 0)
		return verdict.Slower, shift
	case shift.Estimate < -r.Threshold:
		shift.High = min(shift.High, 0)
		return verdict.Faster, shift
	}
	return verdict.Inconclusive, shift
}

// widenToZero handles an interval that excludes zero although the change is not significant
// after the correction for multiple comparisons. It corrects the end nearer to zero as well.
func (r Rule) widenToZero(s verdict.Samples, shift stats.Shift) stats.Shift {
	correctedShare := r.alphaShare(s) / float64(r.Family)
	if shift.Low > 0 {
		shift.Low = min(r.testTime(s, correctedShare).Low, 0)
	} else if shift.High < 0 {
		shift.High = max(r.testTime(s, correctedShare).High, 0)
	}
	return shift
}

// ignoresTime reports whether an op that takes so many more nanoseconds would be no regression.
func (r Rule) ignoresTime(ns float64) bool { return r.timesOff || ns < r.Floor }

func (r Rule) withinThreshold(shift stats.Shift) bool {
	return -r.Threshold <= shift.Low && shift.High <= r.Threshold
}

func (r Rule) alpha() float64 {
	if r.Method == verdict.Files {
		return filesAlpha
	}
	return pairedAlpha
}

// testTime returns the change in time as a fraction, spending a share of alpha.
// It tests logarithms, which make multiplicative noise symmetric.
func (r Rule) testTime(s verdict.Samples, share float64) stats.Shift {
	alpha := r.alpha() * share
	var logShift stats.Shift
	if r.Method == verdict.Files {
		logShift = r.testUnpaired(seq.Map(s.Old, logFastest), seq.Map(s.New, logFastest), 1, alpha)
	} else {
		logShift = r.testPaired(logRatios(s), 1, alpha)
	}
	return stats.Shift{
		P:        min(logShift.P/share, 1),
		Estimate: math.Expm1(logShift.Estimate),
		Low:      math.Expm1(logShift.Low),
		High:     math.Expm1(logShift.High),
	}
}
