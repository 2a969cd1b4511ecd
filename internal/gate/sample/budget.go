package sample

import (
	"cmp"
	"slices"
	"strings"
	"time"

	"github.com/boardbench/boardbench/internal/gate/build"
	"github.com/boardbench/boardbench/internal/gate/judge"
)

func (s *Sampler) left() time.Duration { return time.Until(s.Deadline) }

// pairTime is how long a pair of r's samples takes of the whole machine.
func (s *Sampler) pairTime(r *Row) time.Duration {
	if r.Alone != "" {
		return r.Cost
	}
	return r.Cost / time.Duration(len(s.Lanes))
}

// linkTime is how long linking p takes of the whole machine.
func (s *Sampler) linkTime(p *build.Package) time.Duration {
	const guess = 150 * time.Millisecond
	return cmp.Or(s.linkCosts[p], guess) / time.Duration(len(s.Lanes))
}

// lacks returns how many more link orders r needs before it could be found slower.
func (s *Sampler) lacks(r *Row) int {
	return judge.RuleOf(s.Judge).Lacks(r.samples)
}

// timeToJudge is the least time in which all of rows could get a verdict.
func (s *Sampler) timeToJudge(rows []*Row) (total time.Duration) {
	links := map[*build.Package]int{}
	for _, r := range rows {
		total += time.Duration(s.lacks(r)) * s.pairTime(r)
		for _, subject := range r.Sides {
			links[subject.Package] = max(links[subject.Package], s.lacks(r))
		}
	}
	for p, count := range links {
		if p.Shuffles() {
			total += time.Duration(count) * s.linkTime(p)
		}
	}
	return total
}

// guessCost stands in for r.Cost until r is sized.
func (s *Sampler) guessCost(r *Row) (cost time.Duration) {
	for _, subject := range r.Sides {
		op := nanoseconds(subject.First.Values["ns/op"] * float64(max(s.Iterations, 1)))
		call := max(op, s.Benchtime)
		if !strings.Contains(subject.Name, "/") { // of a sub-benchmark, the run's time says too little
			call = max(call, subject.Took)
		}
		if cost += call; op < goTestTime {
			cost += call // to warm up
		}
	}
	return cost
}

// affordable returns as many of rows as can get a verdict in the time that is
// left. Those whose cost is known come first, and of them the cheapest.
func (s *Sampler) affordable(rows []*Row) (chosen []*Row) {
	order := func(a, b *Row) int {
		return cmp.Or(cmp.Compare(min(b.N, 1), min(a.N, 1)), cmp.Compare(time.Duration(s.lacks(a))*s.pairTime(a), time.Duration(s.lacks(b))*s.pairTime(b)))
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
func (s *Sampler) choose(active []*Row) []*Row {
	rows := s.affordable(active)
	const roomy = 3
	if need := s.timeToJudge(rows); need > 0 && roomy*need > s.left() {
		for _, r := range rows {
			r.pairs = 1
		}
		return slices.DeleteFunc(rows, func(r *Row) bool { return s.lacks(r) == 0 })
	}
	var linking time.Duration
	for _, p := range shuffled(rows) {
		linking += s.linkTime(p)
	}
	// More pairs are worth taking while they cost little beside linking. They are worth
	// more to a row whose figures stray beyond the threshold, as a median of three drops an outlier.
	s.addPairs(rows, linking/2)
	s.addPairs(slices.DeleteFunc(slices.Clone(rows), func(r *Row) bool { return s.lacks(r) > 0 || !judge.RuleOf(s.Judge).ExceedsThreshold(r.samples) }), 3*linking/2)
	return rows
}

// addPairs gives each of rows one pair, and as many more as all of them can take in the spare time.
func (s *Sampler) addPairs(rows []*Row, spare time.Duration) {
	const mostPairs = 4
	var sampling time.Duration
	for _, r := range rows {
		sampling += s.pairTime(r)
	}
	for _, r := range rows {
		r.pairs = int(min(1+spare/(sampling+1), mostPairs))
	}
}
