package verdict

import (
	"math"
	"slices"

	"github.com/boardbench/boardbench/internal/benchfile"
	"github.com/boardbench/boardbench/internal/stats"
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
	row.Time = row.Samples.medians(func(s Sample) *float64 { return &s.Ns })
	row.Allocs, row.AllocsRose = row.Samples.medians(allocsOf), allocsRose(row.Samples)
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
		logTime := func(s Sample) *float64 { return new(math.Log(s.Ns)) }
		shift = stats.RankSum(byBlock(s.Old, logTime), byBlock(s.New, logTime), c.alpha())
	} else {
		shift = stats.SignedRank(s.logRatios(), c.alpha()*share)
		shift.P = min(shift.P/share, 1)
	}
	return stats.Shift{P: shift.P, Estimate: math.Expm1(shift.Estimate), Low: math.Expm1(shift.Low), High: math.Expm1(shift.High)}
}

// logRatios gives one figure for each layout. Its pairs share the layout's
// luck, so counting each of them would overstate the evidence.
func (s *Samples) logRatios() []float64 {
	ratios := make([]float64, len(s.Old))
	for k := range ratios {
		var pairs []float64
		for i, before := range s.Old[k] {
			pairs = append(pairs, math.Log(s.New[k][i].Ns/before.Ns))
		}
		ratios[k] = stats.Median(pairs)
	}
	return ratios
}

// byBlock returns each block's median of a figure, or nil if a sample lacks it.
func byBlock(blocks [][]Sample, figure func(Sample) *float64) []float64 {
	var medians []float64
	for _, block := range blocks {
		var values []float64
		for _, sample := range block {
			value := figure(sample)
			if value == nil {
				return nil
			}
			values = append(values, *value)
		}
		medians = append(medians, stats.Median(values))
	}
	return medians
}

func (s *Samples) medians(figure func(Sample) *float64) *Medians {
	before, after := byBlock(s.Old, figure), byBlock(s.New, figure)
	if before == nil || after == nil {
		return nil
	}
	return &Medians{stats.Median(before), stats.Median(after)}
}
