package measure

import (
	"cmp"
	"slices"
	"time"

	"github.com/boardbench/boardbench/internal/gate/build"
	"github.com/boardbench/boardbench/internal/gate/judge"
	"github.com/boardbench/boardbench/internal/gate/plan"
)

// pairTime is how long a pair of r's samples takes of the whole machine.
func (s *sampler) pairTime(r *series) time.Duration {
	if r.plan.Method.Alone != plan.Shares {
		return r.cost
	}
	return r.cost / time.Duration(len(s.CPUs))
}

// linkTime is how long linking p takes of the whole machine.
func (s *sampler) linkTime(p *build.Package) time.Duration {
	const guess = 150 * time.Millisecond
	return cmp.Or(s.linkCosts[p], guess) / time.Duration(len(s.CPUs))
}

// needs is lacks, but takes the reference run's word for it that a change is gross.
func (s *sampler) needs(r *series) int {
	if taken := len(r.samples.Old); r.finding.Gross && taken < judge.GrossOrders {
		return judge.GrossOrders - taken
	}
	return s.lacks(r)
}

// timeToJudge is the least time in which all of rows could get a verdict.
func (s *sampler) timeToJudge(rows []*series) (total time.Duration) {
	links := map[*build.Package]int{}
	for _, r := range rows {
		total += time.Duration(s.needs(r)) * s.pairTime(r)
		for _, b := range r.plan.Sides {
			links[b.Package] = max(links[b.Package], s.needs(r))
		}
	}
	for p, count := range links {
		if p.Shuffles() {
			total += time.Duration(count) * s.linkTime(p)
		}
	}
	return total
}

// affordable returns as many of rows as can get a verdict in the time that is
// left. Those whose cost is known come first, and of them the cheapest.
func (s *sampler) affordable(rows []*series) (chosen []*series) {
	order := func(a, b *series) int {
		return cmp.Or(cmp.Compare(min(b.plan.Method.N, 1), min(a.plan.Method.N, 1)), cmp.Compare(time.Duration(s.needs(a))*s.pairTime(a), time.Duration(s.needs(b))*s.pairTime(b)))
	}
	rows = slices.SortedStableFunc(slices.Values(rows), order)
	left := s.left() - s.left()/10
	if s.timeToJudge(rows) <= left {
		return rows
	}
	for _, r := range rows {
		if with := append(chosen, r); s.timeToJudge(with) <= left { //nolint:gocritic // chosen stays as it is unless r fits
			chosen = with
		}
	}
	return chosen
}

// choose returns the rows for the next link orders, and sets how many pairs each takes in one.
// While time is short, it goes to the rows that could not yet fail.
func (s *sampler) choose(active []*series) []*series {
	rows := s.affordable(active)
	const roomy = 3
	if need := s.timeToJudge(rows); need > 0 && roomy*need > s.left() {
		for _, r := range rows {
			r.pairs = 1
		}
		return slices.DeleteFunc(rows, func(r *series) bool { return s.needs(r) == 0 })
	}
	var linking time.Duration
	for _, p := range shuffled(rows) {
		linking += s.linkTime(p)
	}
	// More pairs are worth taking while they cost little beside linking. They are worth
	// more to a row whose figures exceed the threshold, as a median of three drops an outlier.
	s.addPairs(rows, linking/2)
	s.addPairs(slices.DeleteFunc(slices.Clone(rows), func(r *series) bool { return s.needs(r) > 0 || !s.ruleFor(r).ExceedsThreshold(r.samples) }), 3*linking/2)
	return rows
}

// addPairs gives each of rows one pair, and as many more as all of them can take in the spare time.
func (s *sampler) addPairs(rows []*series, spare time.Duration) {
	const maxPairs = 4
	var sampling time.Duration
	for _, r := range rows {
		sampling += s.pairTime(r)
	}
	for _, r := range rows {
		r.pairs = int(min(1+spare/(sampling+1), maxPairs))
	}
}

// budgetNeeded returns a budget with which no row would have starved, or 0 if none has.
func (s *sampler) budgetNeeded() time.Duration {
	const pairsToSize = 4
	starved := s.filter(s.starved)
	if len(starved) == 0 {
		return 0
	}
	needed := time.Since(s.Began) + s.timeToJudge(starved)
	for _, r := range starved {
		if !r.plan.Method.Sized() {
			needed += pairsToSize * r.cost
		}
	}
	return (max(needed, s.Deadline.Sub(s.Began)) * 3 / 2).Truncate(time.Second) + time.Second
}
