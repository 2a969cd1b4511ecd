package verdict

import (
	"cmp"
	"math"
	"slices"

	"github.com/boardbench/boardbench/internal/benchfile"
	"github.com/boardbench/boardbench/internal/gate/stats"
)

// The chance of any false alarm in a comparison. Saved files seldom have the
// samples to reach the stricter level, and get benchstat's.
const (
	layoutsAlpha = 0.01
	filesAlpha   = 0.05
)

// A row may stop being sampled only at one of these numbers of layouts. Each
// look is a chance to be fooled, so each is given a share of alpha, and the
// shares add up to one.
var looks = []int{16, 24, 32, 48, 64, 96, 128, 192}

const (
	finalShare = 0.8
	lookShare  = (1 - finalShare) / 8

	// MaxLayouts is where sampling ends whatever the budget.
	MaxLayouts = 256
)

// MinLayouts is the fewest layouts with which a row among family can be found slower.
func MinLayouts(family int) int {
	return int(math.Log2(2*float64(max(family, 1))/(layoutsAlpha*finalShare))) + 1
}

// Settle marks s as settled, and reports so, if a look is due and leaves no
// doubt about its verdict.
func (c *Comparison) Settle(s *Samples) bool {
	if !slices.Contains(looks, len(s.Old)) {
		return false
	}
	shift := c.test(s, lookShare)
	beyond := shift.Low > c.Threshold || shift.High < -c.Threshold
	s.Settled = c.within(shift) || beyond && shift.P*float64(c.Family) < layoutsAlpha || allocsRose(s)
	return s.Settled
}

// Judge fills in the verdict of every row that has samples.
func (c *Comparison) Judge() {
	c.Version, c.Confidence, c.Regression = version, 1-c.alpha(), false
	var rows []*Row
	var shifts []stats.Shift
	var ps []float64
	for i := range c.Rows {
		if s := c.Rows[i].Samples; s != nil {
			share := finalShare
			if s.Settled {
				share = lookShare
			}
			shift := c.test(s, share)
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
	switch significant := shift.P < c.alpha(); {
	case c.within(shift):
		row.Verdict = Same
	case significant && shift.Estimate > c.Threshold:
		row.Verdict = Slower
	case significant && shift.Estimate < -c.Threshold:
		row.Verdict = Faster
	default:
		row.Verdict = Inconclusive
	}
	row.Change, row.P, row.Interval = &shift.Estimate, &shift.P, nil
	if !math.IsInf(shift.High, 0) {
		row.Interval = &benchfile.Interval{Low: shift.Low, High: shift.High}
	}
	row.Time = medians(fastest(row.Samples.Old), fastest(row.Samples.New))
	row.Allocs, row.AllocsRose = medians(byBlock(row.Samples.Old, allocsOf), byBlock(row.Samples.New, allocsOf)), allocsRose(row.Samples)
}

func (c *Comparison) within(shift stats.Shift) bool {
	return -c.Threshold <= shift.Low && shift.High <= c.Threshold
}

func (c *Comparison) alpha() float64 {
	if c.Method == Files {
		return filesAlpha
	}
	return layoutsAlpha
}

// test returns the change in time as a fraction. It works on logarithms, in
// which a noise that multiplies is symmetric.
func (c *Comparison) test(s *Samples, share float64) stats.Shift {
	var shift stats.Shift
	if c.Method == Files {
		shift = stats.RankSum(logTimes(s.Old), logTimes(s.New), c.alpha())
	} else {
		shift = stats.SignedRank(s.logRatios(), c.alpha()*share)
		shift.P = min(shift.P/share, 1)
	}
	return stats.Shift{P: shift.P, Estimate: math.Expm1(shift.Estimate), Low: math.Expm1(shift.Low), High: math.Expm1(shift.High)}
}

// logRatios gives one figure for each layout. Its samples share the layout's
// luck, so counting each of them would overstate the evidence.
func (s *Samples) logRatios() []float64 {
	ratios := logTimes(s.New)
	for k, before := range logTimes(s.Old) {
		ratios[k] -= before
	}
	return ratios
}

// fastest returns each block's least time. A busy neighbour only ever adds
// time, so that is the sample that says most about the code.
func fastest(blocks [][]Sample) (times []float64) {
	for _, block := range blocks {
		times = append(times, slices.MinFunc(block, func(a, b Sample) int { return cmp.Compare(a.Ns, b.Ns) }).Ns)
	}
	return times
}

func logTimes(blocks [][]Sample) []float64 {
	times := fastest(blocks)
	for k := range times {
		times[k] = math.Log(times[k])
	}
	return times
}

func medians(before, after []float64) *Medians {
	if before == nil || after == nil {
		return nil
	}
	return &Medians{stats.Median(before), stats.Median(after)}
}
