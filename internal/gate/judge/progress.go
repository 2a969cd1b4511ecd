package judge

import (
	"math"
	"slices"

	"github.com/boardbench/boardbench/internal/gate/stats"
	"github.com/boardbench/boardbench/internal/gate/verdict"
	"github.com/boardbench/boardbench/internal/sys/seq"
)

// A Progress says what a row's samples show so far, and which more they need.
type Progress struct {
	Agreement Agreement
	LogRatio  float64 // the median of the samples by which its time is judged
	// Moved says that LogRatio exceeds the threshold. It ignores the direction: to stop or go on
	// because of a likely verdict would be an interim analysis that alpha does not account for.
	Moved      bool
	LooksWorse bool // in time, in memory or in a gated unit, significantly or not

	OrdersNeeded int  // how many more short link orders it needs before it could be found slower
	NeedsFull    bool // another full-length pair may show a regression
	// Undersampled says that it has too few samples to be found worse, or looks worse and lacks the proof.
	Undersampled bool
	// Certain says that it is a regression, and that no more samples are due which could take that back.
	Certain bool
}

// Progress assesses the samples of a row.
func (r Rule) Progress(s verdict.Samples) Progress {
	p := Progress{Agreement: r.Agreement(s), OrdersNeeded: r.ordersNeeded(s)}
	rule, evidence := r.timeEvidence(s)
	if len(evidence.Old) == 0 {
		p.Undersampled = true
		return p
	}
	long, threshold := s.Longest(), math.Log1p(r.Threshold)
	p.LogRatio = stats.Median(logRatios(evidence))
	if r.ignoresTime(MedianTimes(long).Old * math.Abs(math.Expm1(p.LogRatio))) {
		threshold = math.Inf(1)
	}
	p.Moved = math.Abs(p.LogRatio) > threshold
	worseGate, gateNeedsFull := r.gateProgress(s)
	p.LooksWorse = p.LogRatio > threshold || worseGate || r.AllocatesMore(verdict.Samples{Old: long.Old, New: long.New})
	// A few noisy pairs can fail the test although they are this much slower. Such a row must not pass.
	isPlain := p.LogRatio > max(math.Log(grossRatio), threshold) ||
		rule.fullLength && slices.Min(logRatios(evidence)) > max(beyondNoise, threshold)

	if p.Agreement == Unchecked {
		s.Full = nil
		p.NeedsFull = p.LooksWorse && p.OrdersNeeded == 0
		p.Undersampled = p.OrdersNeeded > 0 || isPlain || r.Row(verdict.Row{Samples: &s}).Regression()
		return p
	}
	rise := r.unconfirmedRise(s)
	p.NeedsFull = rise > 0 || gateNeedsFull
	p.Undersampled = p.OrdersNeeded > 0
	few, timeIsFinal := s.FullOrders() < minFullOrders, s.Settled
	switch {
	case p.Agreement == Disagrees:
		timeIsFinal = rule.timeIsConclusive(evidence, fullInterimShare)
		p.NeedsFull = p.NeedsFull || !timeIsFinal
		p.Undersampled = few && (p.Undersampled || p.LogRatio > max(beyondNoise, threshold))
	case p.Agreement == Unsure && r.timesOff:
		p.Agreement = Agrees // no pass is worth taking to find out
	case p.Agreement == Unsure:
		timeIsFinal = false
		p.NeedsFull = p.NeedsFull || stats.Median(logRatios(long))-p.LogRatio > fullNoise
	}
	p.NeedsFull = p.NeedsFull && s.FullOrders() < maxFullOrders
	p.Undersampled = p.Undersampled || few && (rise > beyondNoise || worseGate && gateNeedsFull)
	p.Undersampled = p.Undersampled || isPlain && !r.Row(verdict.Row{Samples: &s}).Regression()
	p.Certain = p.LooksWorse && r.isCertain(s, timeIsFinal && !gateNeedsFull)
	return p
}

// isCertain reports whether s is a regression in allocations or, if its tests are final, in another unit.
// To stop at any other significant result would be an interim analysis that alpha does not account for.
func (r Rule) isCertain(s verdict.Samples, testsAreFinal bool) bool {
	row := r.Row(verdict.Row{Samples: &s})
	return row.Regression() && (row.AllocsRose || testsAreFinal)
}

// beyondNoise is a change that noise seldom gives even one full-length pair.
const beyondNoise = 3 * fullNoise

// gateProgress reports whether a gated unit of s has moved the wrong way
// by more than the threshold, and whether only more full-length pairs can settle one.
func (r Rule) gateProgress(s verdict.Samples) (worse, needsFull bool) {
	if len(r.Gates) == 0 {
		return false, false
	}
	isGated := func(u verdict.UnitChange) bool { return u.Gated }
	for _, u := range seq.Filter(r.unitChanges(s, fullInterimShare), isGated) {
		rule, _ := r.unitEvidence(s, u.Unit)
		worse = worse || r.direction(u) == verdict.Worse && math.Abs(relativeChange(u.Medians)) > r.Threshold
		needsFull = needsFull || rule.fullLength && u.Verdict == verdict.Inconclusive
	}
	return worse, needsFull
}
