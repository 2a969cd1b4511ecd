package measure

import (
	"cmp"
	"slices"
	"time"

	"github.com/boardbench/boardbench/internal/gate/build"
	"github.com/boardbench/boardbench/internal/gate/judge"
)

// pairTime returns the elapsed time that one pair of r's samples adds to a round.
// Rows that share a CPU run concurrently, so their cost is spread over all CPUs.
func (s *sampler) pairTime(r *series) time.Duration {
	if !r.plan.Method.SharesCPU() {
		return r.cost
	}
	return r.cost / time.Duration(len(s.CPUs))
}

// linkTime returns the elapsed time that linking p once adds to a round.
func (s *sampler) linkTime(p *build.Package) time.Duration {
	const guess = 150 * time.Millisecond
	return cmp.Or(s.linkCosts[p], guess) / time.Duration(len(s.CPUs))
}

// expectedOrders is like missingOrders, but if a reference run has
// shown a gross change, it assumes that the samples will show one too.
func (s *sampler) expectedOrders(r *series) int {
	if r.finding.Gross && r.orders() < judge.GrossOrders {
		return judge.GrossOrders - r.orders()
	}
	return s.missingOrders(r)
}

// samplingTime returns the least time that r's remaining samples take, without linking.
func (s *sampler) samplingTime(r *series) time.Duration {
	return time.Duration(s.expectedOrders(r)) * s.pairTime(r)
}

// timeToJudge returns the least time in which all of rows could get a verdict.
func (s *sampler) timeToJudge(rows []*series) (total time.Duration) {
	links := map[*build.Package]int{}
	for _, r := range rows {
		total += s.samplingTime(r)
		for _, b := range r.plan.Sides {
			links[b.Package] = max(links[b.Package], s.expectedOrders(r))
		}
	}
	for p, count := range links {
		if p.CanShuffle() {
			total += time.Duration(count) * s.linkTime(p)
		}
	}
	return total
}

// affordable returns as many of rows as can get a verdict in the remaining time.
// It prefers the rows whose cost has been measured, and then the cheapest.
func (s *sampler) affordable(rows []*series) (chosen []*series) {
	rank := func(r *series) int {
		if r.plan.Method.N > 0 {
			return 0
		}
		return 1 // its cost is a guess
	}
	rows = slices.SortedStableFunc(slices.Values(rows), func(a, b *series) int {
		return cmp.Or(cmp.Compare(rank(a), rank(b)), cmp.Compare(s.samplingTime(a), s.samplingTime(b)))
	})
	margin := s.timeLeft() / 10
	limit := s.timeLeft() - margin
	if s.timeToJudge(rows) <= limit {
		return rows
	}
	for _, r := range rows {
		chosen = append(chosen, r)
		if s.timeToJudge(chosen) > limit {
			chosen = chosen[:len(chosen)-1]
		}
	}
	return chosen
}

// choose returns the rows for the next round, and sets how many pairs each takes per link order.
// If time is short, it returns only the rows that have too few samples to be found slower.
func (s *sampler) choose(undecided []*series) []*series {
	const safetyFactor = 3
	rows := s.affordable(undecided)
	if needed := s.timeToJudge(rows); needed > 0 && safetyFactor*needed > s.timeLeft() {
		for _, r := range rows {
			r.pairs = 1
		}
		return filter(rows, func(r *series) bool { return s.expectedOrders(r) != 0 })
	}
	var linking time.Duration
	for _, p := range shuffledPackages(rows) {
		linking += s.linkTime(p)
	}
	// Extra pairs are worthwhile if they cost little compared with linking. A row that
	// exceeds the threshold gains more from them, as a median of three drops an outlier.
	overThreshold := filter(rows, func(r *series) bool {
		return s.expectedOrders(r) <= 0 && s.ruleFor(r).ExceedsThreshold(r.samples)
	})
	s.setPairs(rows, linking/2)
	s.setPairs(overThreshold, 3*linking/2)
	return rows
}

// setPairs gives each of rows one pair per link order, plus as many as all of them can take in extraTime.
func (s *sampler) setPairs(rows []*series, extraTime time.Duration) {
	const maxPairs = 4
	var onePairEach time.Duration
	for _, r := range rows {
		onePairEach += s.pairTime(r)
	}
	extraPairs := extraTime / (onePairEach + 1) // the 1 ns avoids a division by zero
	for _, r := range rows {
		r.pairs = int(min(1+extraPairs, maxPairs))
	}
}

// budgetNeeded returns a budget that would have given every row enough samples, or 0 if this one did.
func (s *sampler) budgetNeeded() time.Duration {
	const pairsToSize = 4 // sizing a row costs about as much as this many pairs
	undersampled := filter(s.rows, s.undersampled)
	if len(undersampled) == 0 {
		return 0
	}
	needed := time.Since(s.Began) + s.timeToJudge(undersampled)
	for _, r := range undersampled {
		if !r.plan.Method.Sized() {
			needed += pairsToSize * r.cost
		}
	}
	current := s.Deadline.Sub(s.Began)
	withMargin := max(needed, current) * 3 / 2
	return withMargin.Truncate(time.Second) + time.Second
}
