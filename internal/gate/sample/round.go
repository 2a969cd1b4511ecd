package sample

import (
	"cmp"
	"context"
	"math/bits"
	"math/rand/v2"
	"slices"
	"time"

	"github.com/boardbench/boardbench/internal/gate/judge"
	"github.com/boardbench/boardbench/internal/gate/verdict"
)

// round adds the same few link orders to each of rows: enough to keep every lane busy, but none past a look.
func (s *Sampler) round(ctx context.Context, rows []*Row) error {
	const tasksForALane = 6
	count := (tasksForALane*len(s.Lanes) + len(rows) - 1) / len(rows)
	for _, r := range rows {
		count = min(count, judge.UntilNextLook(r.samples), cmp.Or(s.lacks(r), count), 2*len(s.Lanes))
	}
	linkOrders, err := s.link(ctx, rows, count)
	if err != nil {
		return err
	}
	type task struct {
		*Row
		linkOrder linkOrder
	}
	var shared, alone []task
	for _, l := range linkOrders {
		for _, i := range rand.Perm(len(rows)) {
			if rows[i].Alone == "" {
				shared = append(shared, task{rows[i], l})
			} else {
				alone = append(alone, task{rows[i], l})
			}
		}
	}
	// A long task that came last would leave the other lanes idle.
	slices.SortStableFunc(shared, func(a, b task) int { return cmp.Compare(bits.Len64(uint64(b.Cost)), bits.Len64(uint64(a.Cost))) })

	err = Each(ctx, s.Lanes, shared, func(ctx context.Context, cpu int, t task) error {
		began := time.Now()
		var b block
		var err error
		for i := 0; i < t.pairs && err == nil; i++ {
			err = s.together(ctx, cpu, t.Row, t.linkOrder, &b)
		}
		s.mu.Lock()
		defer s.mu.Unlock()
		if err == nil {
			s.add(t.Row, b, time.Since(began))
		}
		return t.postpone(err)
	})
	for _, t := range alone {
		began := time.Now()
		var b block
		if err == nil {
			err = s.inTurn(ctx, t.Row, t.linkOrder, t.pairs, &b)
		}
		if err == nil {
			s.add(t.Row, b, time.Since(began))
		}
	}
	return err
}

func (s *Sampler) add(r *Row, b block, took time.Duration) {
	r.Cost = blend(r.Cost, took/time.Duration(len(b[0])))
	r.samples.Old, r.samples.New, r.samples.Clock = append(r.samples.Old, b[0]), append(r.samples.New, b[1]), verdict.CPUClock
	if r.Alone != "" {
		r.samples.Clock = verdict.WallClock
	}
	r.Result.Samples = &r.samples
	if !r.failed {
		r.samples.Settled = judge.RuleOf(s.Judge).Settled(r.samples)
	}
}
