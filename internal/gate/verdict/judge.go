package verdict

import (
	"cmp"
	"math"
	"slices"

	"github.com/boardbench/boardbench/internal/benchfile"
	"github.com/boardbench/boardbench/internal/gate/stats"
)

// The chance that any row whose time is unchanged is called slower or faster.
// Saved files seldom have the samples to reach the stricter level, and get benchstat's.
const (
	pairedAlpha = 0.01
	filesAlpha  = 0.05
)

// A row may stop being sampled only at one of these numbers of link orders. Each
// look is a chance to be fooled, so each is given a share of alpha, and the
// shares add up to one.
var looks = []int{16, 24, 32, 48, 64, 96, 128, 192}

const (
	finalShare = 0.8
	lookShare  = (1 - finalShare) / 8

	// MaxOrders is where sampling ends whatever the budget.
	MaxOrders = 256
)

// MinOrders is the fewest link orders with which a row among family can be found slower.
func MinOrders(family int) int {
	return int(math.Log2(2*float64(max(family, 1))/(pairedAlpha*finalShare))) + 1
}

// UntilNextLook returns how many link orders s may gain before Settle must be called.
func UntilNextLook(s *Samples) int {
	for _, look := range looks {
		if look > len(s.Old) {
			return look - len(s.Old)
		}
	}
	return MaxOrders - len(s.Old)
}

// Settle marks s as settled, and reports so, if a look is due and leaves no
// doubt about its verdict.
func (c *Comparison) Settle(s *Samples) bool {
	if !slices.Contains(looks, len(s.Old)) {
		return false
	}
	shift := c.test(s, lookShare)
	beyond := shift.Low > c.Threshold || shift.High < -c.Threshold
	s.Settled = c.within(shift) || beyond && shift.P*float64(c.Family) < pairedAlpha
	if s.Settled && len(c.Gates) > 0 {
		s.Settled = !slices.ContainsFunc(c.unitChanges(s, lookShare), func(u UnitChange) bool { return u.Gated && u.Verdict == Inconclusive })
	}
	return s.Settled
}

// Strays reports whether most of the link orders of s, which has some, differ by more than the threshold.
// It ignores their signs, so acting on it cannot favour a verdict.
func (c *Comparison) Strays(s *Samples) bool {
	sizes := s.logRatios()
	for i, size := range sizes {
		sizes[i] = math.Abs(size)
	}
	return stats.Median(sizes) > c.Threshold
}

// share returns the part of alpha that is left for the verdict on s.
func (c *Comparison) share(s *Samples) float64 {
	switch {
	case c.Method == Files:
		return 1
	case s.Settled:
		return lookShare
	}
	return finalShare
}

// Judge fills in the verdict of every row that has samples.
func (c *Comparison) Judge() {
	c.Version, c.Confidence, c.Regression = version, 1-c.alpha(), false
	var rows []*Row
	var shifts []stats.Shift
	var ps []float64
	for i := range c.Rows {
		if s := c.Rows[i].Samples; s != nil && len(s.Old) > 0 {
			shift := c.test(s, c.share(s))
			rows, shifts, ps = append(rows, &c.Rows[i]), append(shifts, shift), append(ps, shift.P)
		}
	}
	for i, p := range stats.Holm(ps, c.Family) {
		shifts[i].P = p
		c.fill(rows[i], shifts[i])
		c.Regression = c.Regression || rows[i].Regression()
	}
}

func (c *Comparison) fill(row *Row, shift stats.Shift) {
	s := row.Samples
	switch significant := shift.P < c.alpha(); {
	case c.within(shift):
		row.Verdict = Same
	case significant && shift.Estimate > c.Threshold:
		row.Verdict, shift.Low = Slower, max(shift.Low, 0)
	case significant && shift.Estimate < -c.Threshold:
		row.Verdict, shift.High = Faster, min(shift.High, 0)
	case significant:
		row.Verdict = Inconclusive
	default:
		row.Verdict, shift = Inconclusive, c.reachingZero(s, shift)
	}
	row.Change, row.P, row.Interval = &shift.Estimate, &shift.P, nil
	if !math.IsInf(shift.High, 0) && shift.Low > -1 {
		row.Interval = &benchfile.Interval{Low: shift.Low, High: shift.High}
	}
	// The new side's own median would hold noise that pairing has taken out of the change.
	before := stats.Median(fastestOfEach(s.Old))
	row.Time = &Medians{before, before * (1 + shift.Estimate)}
	if c.Method == Paired {
		row.Clock = cmp.Or(s.Clock, WallClock)
	} else {
		row.Starved = row.Verdict == Inconclusive && !c.couldFail(s)
	}
	row.Allocs, row.Bytes, row.AllocsRose = s.medians(allocsUnit), s.medians(bytesUnit), c.AllocatesMore(s)
	row.Units = c.unitChanges(s, c.share(s))
}

// reachingZero widens an interval that rules out "no change" for its row alone,
// when the correction for all rows does not. That end gets the correction too.
func (c *Comparison) reachingZero(s *Samples, shift stats.Shift) stats.Shift {
	if shift.Low > 0 {
		shift.Low = min(c.test(s, c.share(s)/float64(c.Family)).Low, 0)
	} else if shift.High < 0 {
		shift.High = max(c.test(s, c.share(s)/float64(c.Family)).High, 0)
	}
	return shift
}

func (c *Comparison) within(shift stats.Shift) bool {
	return -c.Threshold <= shift.Low && shift.High <= c.Threshold
}

func (c *Comparison) alpha() float64 {
	if c.Method == Files {
		return filesAlpha
	}
	return pairedAlpha
}

// test returns the change in time as a fraction, using a share of alpha. It
// works on logarithms, in which a noise that multiplies is symmetric.
func (c *Comparison) test(s *Samples, share float64) stats.Shift {
	var shift stats.Shift
	if c.Method == Files {
		shift = c.unpaired(logs(fastestOfEach(s.Old)), logs(fastestOfEach(s.New)), 1, c.alpha()*share)
	} else {
		shift = stats.SignedRank(s.logRatios(), c.alpha()*share)
	}
	return stats.Shift{P: min(shift.P/share, 1), Estimate: math.Expm1(shift.Estimate), Low: math.Expm1(shift.Low), High: math.Expm1(shift.High)}
}
