package measure

import (
	"cmp"
	"context"
	"math/bits"
	"slices"
	"time"

	"github.com/boardbench/boardbench/internal/cli/ui"
	"github.com/boardbench/boardbench/internal/gate/judge"
	"github.com/boardbench/boardbench/internal/sys/seq"
)

// look gives each touched row one short pair, if the time is too short to treat them all alike.
// It works in batches, and pursues a row that is plainly slower at once, as the time may end before the last batch.
func (s *sampler) look(ctx context.Context) error {
	rows := seq.Filter(s.rows, (*series).wantsShort)
	if judge.FirstInterimOrders*s.shortTime(rows...) < s.timeLeft()/2 {
		return nil
	}
	cost := func(r *series) int { return bits.Len64(uint64(r.pairTime / time.Second)) }
	slices.SortStableFunc(rows, func(a, b *series) int { return cmp.Or(cost(a)-cost(b), likeliestFirst(a, b)) })
	batchTime := s.timeLeft() / 20
	for len(rows) > 0 && rows[0].pairTime < s.timeFor(rows[0])/2 {
		size := 1
		for size < len(rows) && s.shortTime(rows[:size+1]...) <= batchTime {
			size++
		}
		s.Progress("looking at " + ui.Count(len(rows), "more row"))
		batch := rows[:size]
		if err := s.lookAt(ctx, batch); err != nil {
			return err
		}
		if err := s.pursue(ctx, batch, func(r *series) bool { return r.suspicion() > largeLogRatio }); err != nil {
			return err
		}
		rows = rows[size:]
	}
	return nil
}

// pursueLikeliest settles the rows that look worst, if there are so many that the others would hold them up.
func (s *sampler) pursueLikeliest(ctx context.Context) error {
	if len(seq.Filter(s.rows, (*series).lacksFull)) <= 3*maxSuspects {
		return nil
	}
	return s.pursue(ctx, s.rows, func(r *series) bool { return r.LooksWorse })
}

// maxSuspects is how many rows are pursued at once. One regression decides the outcome, but the first may be noise.
const maxSuspects = 2

// pursue samples only the likeliest of the suspects among rows, until
// a regression is certain, none is suspect any more, or a third of the time has gone.
func (s *sampler) pursue(ctx context.Context, rows []*series, isSuspect func(*series) bool) error {
	suspects := seq.Filter(rows, func(r *series) bool { return r.isTouched() && r.isEnforced() && isSuspect(r) })
	slices.SortStableFunc(suspects, likeliestFirst)
	suspects = suspects[:min(len(suspects), maxSuspects)]
	until := time.Now().Add(s.timeLeft() / 3)
	isOver := func() bool {
		return s.hasRegression() || !slices.ContainsFunc(suspects, isSuspect) || time.Now().After(until)
	}
	if isOver() {
		return nil
	}
	return s.sample(ctx, suspects, isOver)
}

// likeliestFirst puts the rows that look slower before those that look faster, and the largest changes first in both.
func likeliestFirst(a, b *series) int {
	return cmp.Or(cmp.Compare(max(b.suspicion(), 0), max(a.suspicion(), 0)), cmp.Compare(a.suspicion(), b.suspicion()))
}

// suspicion returns r's log ratio or, until it has samples, a rough one.
func (r *series) suspicion() float64 {
	if r.orders()+r.samples.FullOrders() == 0 {
		return r.roughLogRatio
	}
	return r.LogRatio
}

// hasRegression reports whether the comparison is certain to fail.
func (s *sampler) hasRegression() bool {
	return slices.ContainsFunc(s.rows, func(r *series) bool { return r.isTouched() && r.isEnforced() && r.Certain })
}

// mayBeFinding reports whether r has moved by more than a first few samples can by chance, and still lacks its verdict.
func (r *series) mayBeFinding() bool {
	hasMoved := r.Moved && (r.orders() >= judge.FirstInterimOrders || r.samples.FullOrders() > 0) ||
		r.LooksWorse && (!r.Moved || r.LogRatio > largeLogRatio)
	lacksVerdict := r.lacksFull() || r.needsFull() || r.wantsShort() && r.orders() < 3*judge.FirstInterimOrders
	return hasMoved && lacksVerdict && !r.Certain
}
