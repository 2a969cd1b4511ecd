package measure

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math/bits"
	"math/rand/v2"
	"slices"
	"time"

	"github.com/boardbench/boardbench/internal/cli/ui"
	"github.com/boardbench/boardbench/internal/gate/judge"
	"github.com/boardbench/boardbench/internal/gate/plan"
	"github.com/boardbench/boardbench/internal/gate/runner"
	"github.com/boardbench/boardbench/internal/gate/side"
	"github.com/boardbench/boardbench/internal/gate/verdict"
)

// sample adds link orders to the rows in doubt, until each has enough to be found slower and stop says so.
func (s *sampler) sample(ctx context.Context, stop func() bool) error {
	for {
		chosen := s.choose(s.filter(s.inDoubt))
		if len(chosen) == 0 || !slices.ContainsFunc(chosen, s.starved) && (stop() || s.Enough != nil && s.Enough(s.comparison())) {
			return nil
		}
		var err error
		if unsized := slices.DeleteFunc(slices.Clone(chosen), func(r *series) bool { return r.plan.Method.Sized() }); len(unsized) > 0 {
			err = s.sizeSome(ctx, unsized)
		} else {
			s.Progress(fmt.Sprintf("link order %d, %s of %d in doubt", len(chosen[0].samples.Old)+1, ui.Count(len(s.filter(s.inDoubt)), "row"), s.rule.Family))
			began := time.Now()
			err = s.round(ctx, chosen)
			s.lastRound = time.Since(began)
		}
		if err != nil {
			return err
		}
	}
}

// sizeSome sizes the first few of rows. What they turn out to cost may leave no time for the rest.
func (s *sampler) sizeSome(ctx context.Context, rows []*series) error {
	const perCPU = 8
	s.Progress("warming up " + ui.Count(len(rows), "row"))
	plans := make([]plan.Row, min(len(rows), perCPU*len(s.CPUs)))
	for i := range plans {
		plans[i] = rows[i].plan
	}
	const samplesPerRow = 120
	affordable := s.left() / time.Duration(samplesPerRow*len(s.filter(s.inDoubt)))
	cpus := s.CPUsFor(plans)
	if slices.ContainsFunc(rows, func(r *series) bool { return r.failed }) {
		cpus = cpus[:1]
	}
	err := cpus.EachOrAlone(ctx, len(plans), func(i, cpu int, alone bool) error {
		how := plan.Sizing{CPU: cpu, Affordable: affordable, Failed: alone || rows[i].failed}
		if rows[i].finding.Replanned != "" {
			how.N = plans[i].Method.N // the one that agrees
		}
		sized, err := s.Size(ctx, plans[i], how)
		if failure, ok := errors.AsType[*runner.Failure](err); ok && (alone || failure.Hung) {
			sized, err = s.Fail(ctx, plans[i], failure), nil
		}
		if err == nil {
			plans[i] = sized
		}
		return err
	})
	for i, sized := range plans {
		rows[i].plan, rows[i].cost, rows[i].failed = sized, cmp.Or(sized.Method.Cost, rows[i].cost), false
	}
	return err
}

// A task is the samples of one row in one link order. The goroutine that takes them has it to itself.
type task struct {
	row   *series
	order plan.LinkOrder

	blocks  [2][]verdict.Sample
	took    time.Duration
	failure *runner.Failure
}

// round adds the same few link orders to each of rows: enough to keep every CPU busy, but none past a look.
func (s *sampler) round(ctx context.Context, rows []*series) error {
	const tasksPerCPU = 6
	count := (tasksPerCPU*len(s.CPUs) + len(rows) - 1) / len(rows)
	for _, r := range rows {
		count = min(count, judge.UntilNextLook(r.samples), cmp.Or(s.needs(r), count), 2*len(s.CPUs))
		if r.cost > time.Second { // so that sampling can stop in time
			count = min(count, len(s.CPUs))
		}
	}
	orders, err := s.link(ctx, rows, count)
	if err != nil {
		return err
	}
	var shared, alone []*task
	for _, order := range orders {
		for _, i := range rand.Perm(len(rows)) {
			if t := (&task{row: rows[i], order: order}); rows[i].plan.Method.Alone == plan.Shares {
				shared = append(shared, t)
			} else {
				alone = append(alone, t)
			}
		}
	}
	// A long task that came last would leave the other CPUs idle.
	slices.SortStableFunc(shared, func(a, b *task) int {
		return cmp.Compare(bits.Len64(uint64(b.row.cost)), bits.Len64(uint64(a.row.cost)))
	})
	err = s.CPUs.Each(ctx, len(shared), func(i, cpu int) error { return s.take(ctx, shared[i], cpu) })
	for i := 0; i < len(alone) && err == nil; i++ {
		err = s.take(ctx, alone[i], s.CPUs[0])
	}
	for _, t := range slices.Concat(shared, alone) {
		s.add(ctx, t)
	}
	for i := 0; i < len(rows) && err == nil; i++ {
		err = s.takeLonger(ctx, rows[i])
		if failure, ok := errors.AsType[*runner.Failure](err); ok {
			rows[i].plan, err = s.Fail(ctx, rows[i].plan, failure), nil
		}
	}
	return err
}

// take fills in t. Sides that take turns go ABBA or BAAB as a coin decides, so that neither a drift nor going first favours one.
func (s *sampler) take(ctx context.Context, t *task, cpu int) error {
	began, coin := time.Now(), rand.IntN(2)
	var blocks [2][]verdict.Sample
	for i := range t.row.pairs {
		results, err := s.TakePair(ctx, t.row.plan, t.order, cpu, (coin+i)%2)
		if failure, ok := errors.AsType[*runner.Failure](err); ok {
			t.failure = failure
			return nil
		} else if err != nil {
			return err
		}
		for j, result := range results {
			blocks[j] = append(blocks[j], result.Sample())
		}
	}
	t.blocks, t.took = blocks, time.Since(began)
	return nil
}

func (s *sampler) add(ctx context.Context, t *task) {
	r := t.row
	switch {
	case r.failed || r.plan.Status == plan.Failed:
		return
	case t.failure != nil && (r.plan.Method.Sliced || r.plan.Method.Alone == plan.Shares && !t.failure.Hung):
		// It may need a port or a file to itself.
		r.failed, r.samples = true, verdict.Samples{}
		r.plan.Method.Length = runner.Length{}
		return
	case t.failure != nil:
		r.plan, r.samples = s.Fail(ctx, r.plan, t.failure), verdict.Samples{}
		return
	case t.blocks[side.Old] == nil:
		return
	}
	r.cost = blend(r.cost, t.took/time.Duration(r.pairs))
	r.samples.Clock, r.samples.Sliced = r.plan.Method.Clock(), r.plan.Method.Sliced
	r.samples.Old = append(r.samples.Old, t.blocks[side.Old])
	r.samples.New = append(r.samples.New, t.blocks[side.New])
	r.samples.Settled = s.ruleFor(r).Settled(r.samples)
}

// takeLonger samples a row that seems to allocate more with a larger N, which
// tells what every op allocates from what the first does.
func (s *sampler) takeLonger(ctx context.Context, r *series) error {
	const runs = 3
	if s.Length.N > 0 || r.samples.LongerOld != nil || !s.ruleFor(r).AllocatesMore(r.samples) || runs*verdict.Longer*r.cost > s.left() {
		return nil
	}
	if n := r.plan.Method.N; n > 1 && float64(n)*r.samples.Old[0][0].Ns > float64(plan.GoTestTime/2) {
		return nil // go test would show the same
	}
	var longer [2][]verdict.Sample
	for range runs {
		for i, b := range r.plan.Sides {
			job := r.plan.Job(i)
			job.Length = runner.Length{N: verdict.Longer * job.Length.N, Time: verdict.Longer * job.Length.Time}
			result, _, err := b.Run(ctx, s.Runner, job)
			if err != nil {
				return err
			}
			longer[i] = append(longer[i], result.Sample())
		}
	}
	r.samples.LongerOld, r.samples.LongerNew = longer[side.Old], longer[side.New]
	return nil
}
