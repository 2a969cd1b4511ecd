package measure

import (
	"cmp"
	"math"
	"slices"
	"time"

	"github.com/boardbench/boardbench/internal/gate/judge"
	"github.com/boardbench/boardbench/internal/gate/side"
	"github.com/boardbench/boardbench/internal/sys/seq"
)

// timeLeft leaves out the time for explanations, once there may be a finding to explain.
func (s *sampler) timeLeft() time.Duration {
	// A small change stands out only in a long profile, so less time than that is better spent on its verdict.
	const small, longProfile = 0.1, 10 * time.Second
	needsExplaining := func(r *series) bool {
		explicable := math.Abs(r.LogRatio) > small || s.ExplainTime >= longProfile
		return r.isTouched() && !r.Undersampled && (r.Moved && explicable || !r.Moved && r.LooksWorse)
	}
	if slices.ContainsFunc(s.rows, needsExplaining) {
		return time.Until(s.Deadline) - s.ExplainTime
	}
	return time.Until(s.Deadline)
}

// timeToSpare is what a round of first full-length passes may take. The rest is for the doubts that they raise.
func (s *sampler) timeToSpare() time.Duration { return s.timeLeft() * 4 / 5 }

// timeFor returns the time that is left for r.
func (s *sampler) timeFor(r *series) time.Duration {
	if s.WrapUp.IsZero() || r.mayBeFinding() || !s.hasRegression() {
		return s.timeLeft()
	}
	return min(s.timeLeft(), time.Until(s.WrapUp))
}

// shortTime returns the elapsed time that a short pair of each of rows adds to a round.
func (s *sampler) shortTime(rows ...*series) (total time.Duration) {
	for _, r := range rows {
		total += r.pairTime / time.Duration(len(s.CPUsFor(r.Row)))
	}
	return total
}

// chooseShort returns as many of rows as can get a verdict from short rounds:
// first the likeliest regressions, then the others that have moved, then the cheapest.
func (s *sampler) chooseShort(rows []*series) (chosen []*series) {
	rows = withoutCostly(seq.Filter(rows, (*series).wantsShort))
	moved, others := seq.Filter(rows, (*series).hasMoved), seq.Filter(rows, (*series).isSteady)
	slices.SortStableFunc(moved, likeliestFirst)
	slices.SortStableFunc(others, func(a, b *series) int { return cmp.Compare(a.pairTime, b.pairTime) })

	var committed time.Duration
	for _, r := range slices.Concat(moved, others) {
		toVerdict := max(time.Duration(max(r.OrdersNeeded, 1))*s.shortTime(r), r.pairTime)
		if committed+toVerdict <= (s.timeFor(r)-s.linkTime)*9/10 {
			committed += toVerdict
			chosen = append(chosen, r)
		}
	}
	// If time is short, the rows that have too few samples go first.
	if lacking := seq.Filter(chosen, (*series).lacksShort); len(lacking) > 0 && committed > s.timeLeft()*2/5 {
		return lacking
	}
	return chosen
}

// withoutCostly returns rows without those that have enough samples, and have had far more time than the average.
func withoutCostly(rows []*series) []*series {
	const maxShare = 3
	spent := func(r *series) time.Duration { return time.Duration(r.orders()) * r.pairTime }
	var mean time.Duration
	for _, r := range rows {
		mean += spent(r) / time.Duration(len(rows))
	}
	return seq.Filter(rows, func(r *series) bool { return r.lacksShort() || spent(r) <= maxShare*mean })
}

// fullTime estimates how long one full-length pass of each of rows takes, with the rows before them.
func (s *sampler) fullTime(rows []*series) (total time.Duration) {
	for _, p := range s.fullPasses(rows) {
		total += s.passTime(p)
	}
	return total
}

// passTime estimates how long a full-length pass takes.
func (s *sampler) passTime(p *pass) (total time.Duration) {
	// go test overshoots its benchtime, and calls a benchmark with increasing N, repeating the set-up.
	atFullLength := func(pairTime time.Duration) time.Duration {
		if s.Length.N > 0 {
			return pairTime
		}
		return 2*s.fullLength().Time*11/10 + 2*pairTime
	}
	lengths := s.job(p, side.New).Rows
	for _, r := range p.rows {
		total += time.Duration(float64(atFullLength(r.pairTime)) * min(1+r.untimed, maxUntimedShare))
		delete(lengths, r.Sides[side.New].Name)
	}
	for _, earlier := range p.rows[len(p.rows)-1].Sides[side.New].Earlier {
		if length, runs := lengths[earlier.Name]; length.Time > 0 {
			total += atFullLength(2 * earlier.Took)
		} else if runs {
			total += 2 * earlier.Took
		}
	}
	return total
}

// fullWithin returns those of rows that can have a full-length pass within limit, those that have
// moved first. If none can, it returns the first that fits into all of the remaining time.
func (s *sampler) fullWithin(rows []*series, limit time.Duration) (chosen []*series) {
	slices.SortStableFunc(rows, func(a, b *series) int {
		return cmp.Or(cmp.Compare(a.samples.FullOrders(), b.samples.FullOrders()), likeliestFirst(a, b))
	})
	rows = slices.Concat(seq.Filter(rows, (*series).hasMoved), seq.Filter(rows, (*series).isSteady))
	for _, r := range rows {
		left := s.timeFor(r)
		if r.lacksProof() && !s.hasRegression() {
			left = time.Until(s.Deadline) // a verdict matters more than an explanation
		}
		if len(chosen) > 0 {
			left = min(left, limit)
		}
		if with := append(slices.Clip(chosen), r); s.fullTime(with) <= left {
			chosen = with
		}
	}
	return chosen
}

// budgetNeeded returns a budget that would have given every row enough samples, or 0 if this one did.
func (s *sampler) budgetNeeded() time.Duration {
	undersampled := seq.Filter(s.rows, func(r *series) bool { return r.isTouched() && r.Undersampled })
	if len(undersampled) == 0 {
		return 0
	}
	const fullPasses = 3
	needed := time.Since(s.Began) + fullPasses*s.fullTime(undersampled)
	needed += time.Duration(judge.MinOrders(s.rule.Family)) * s.linkTime
	for _, r := range undersampled {
		needed += time.Duration(r.OrdersNeeded) * s.shortTime(r)
	}
	withMargin := max(needed, s.Deadline.Sub(s.Began)) * 3 / 2
	return withMargin.Truncate(time.Second) + time.Second
}
