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

// sample adds link orders to the rows in doubt, as far as the budget allows.
// It ends early if stop returns true, but not before each row has enough samples to be found slower.
func (s *sampler) sample(ctx context.Context, stop func() bool) error {
	for {
		inDoubt := filter(s.rows, s.inDoubt)
		chosen := s.choose(inDoubt)
		if len(chosen) == 0 {
			return nil
		}
		mayStop := !slices.ContainsFunc(chosen, s.undersampled)
		if mayStop && (stop() || s.hasEnough()) {
			return nil
		}
		unsized := filter(chosen, func(r *series) bool { return !r.plan.Method.Sized() })
		if len(unsized) > 0 {
			if err := s.sizeSome(ctx, unsized); err != nil {
				return err
			}
			continue
		}
		s.Progress(fmt.Sprintf("link order %d, %s of %d in doubt",
			chosen[0].orders()+1, ui.Count(len(inDoubt), "row"), s.rule.Family))
		began := time.Now()
		if err := s.round(ctx, chosen); err != nil {
			return err
		}
		s.lastRound = time.Since(began)
	}
}

func (s *sampler) hasEnough() bool { return s.Enough != nil && s.Enough(s.comparison()) }

// sizeSome sizes only the first few of rows, as their measured cost may leave no time for the rest.
func (s *sampler) sizeSome(ctx context.Context, rows []*series) error {
	const (
		rowsPerCPU    = 8
		samplesPerRow = 120
	)
	s.Progress("warming up " + ui.Count(len(rows), "row"))
	plans := make([]plan.Row, min(len(rows), rowsPerCPU*len(s.CPUs)))
	for i := range plans {
		plans[i] = rows[i].plan
	}
	samplesToCome := samplesPerRow * len(filter(s.rows, s.inDoubt))
	affordable := s.timeLeft() / time.Duration(samplesToCome)
	cpus := s.CPUsFor(plans)
	if slices.ContainsFunc(rows, func(r *series) bool { return r.retryAlone }) {
		cpus = cpus[:1]
	}
	err := cpus.EachWithRetry(ctx, len(plans), func(i, cpu int, alone bool) error {
		opts := plan.Sizing{CPU: cpu, Affordable: affordable, Failed: alone || rows[i].retryAlone}
		if rows[i].finding.Replanned != "" {
			opts.N = plans[i].Method.N // keep the N that agrees with the reference run
		}
		sized, err := s.Size(ctx, plans[i], opts)
		if failure, ok := runner.FinalFailure(err, alone); ok {
			plans[i] = s.Fail(ctx, plans[i], failure)
			return nil
		}
		if err == nil {
			plans[i] = sized
		}
		return err
	})
	for i, sized := range plans {
		r := rows[i]
		r.plan = sized
		r.cost = cmp.Or(sized.Method.Cost, r.cost)
		r.retryAlone = false
	}
	return err
}

// A task takes the samples of one row in one link order. Only the goroutine that runs it writes its results.
type task struct {
	row   *series
	order plan.LinkOrder

	samples [2][]verdict.Sample // by side; nil unless the task has completed
	took    time.Duration
	failure *runner.Failure
}

// round samples each of rows in the same few new link orders.
func (s *sampler) round(ctx context.Context, rows []*series) error {
	orders, err := s.link(ctx, rows, s.ordersInRound(rows))
	if err != nil {
		return err
	}
	concurrent, sequential := newTasks(rows, orders)
	err = s.runTasks(ctx, concurrent, sequential)
	// Even after an error, such as the deadline, the completed tasks count.
	for _, t := range slices.Concat(concurrent, sequential) {
		s.record(ctx, t)
	}
	if err != nil {
		return err
	}
	for _, r := range rows {
		err := s.takeLonger(ctx, r)
		if failure, ok := errors.AsType[*runner.Failure](err); ok {
			r.plan = s.Fail(ctx, r.plan, failure)
		} else if err != nil {
			return err
		}
	}
	return nil
}

// ordersInRound returns the number of link orders in the next round: enough
// to keep every CPU busy, but not so many that a row skips an interim analysis.
func (s *sampler) ordersInRound(rows []*series) int {
	const tasksPerCPU = 6
	tasks := tasksPerCPU * len(s.CPUs)
	count := (tasks + len(rows) - 1) / len(rows) // rounded up
	count = min(count, 2*len(s.CPUs))
	for _, r := range rows {
		count = min(count, judge.OrdersUntilNextInterim(r.samples))
		if expected := s.expectedOrders(r); expected != 0 {
			count = min(count, expected)
		}
		if r.cost > time.Second { // keep the round short, so that sampling can stop in time
			count = min(count, len(s.CPUs))
		}
	}
	return count
}

// newTasks returns a task for each row in each link order, shuffled within a link order.
// The sequential ones are those that must run while nothing else does.
func newTasks(rows []*series, orders []plan.LinkOrder) (concurrent, sequential []*task) {
	for _, order := range orders {
		for _, i := range rand.Perm(len(rows)) {
			t := &task{row: rows[i], order: order}
			if t.row.plan.Method.SharesCPU() {
				concurrent = append(concurrent, t)
			} else {
				sequential = append(sequential, t)
			}
		}
	}
	// Long tasks go first, as one that came last would leave the other CPUs idle.
	// Comparing only powers of two keeps tasks of similar cost shuffled.
	log2Cost := func(t *task) int { return bits.Len64(uint64(t.row.cost)) }
	slices.SortStableFunc(concurrent, func(a, b *task) int { return cmp.Compare(log2Cost(b), log2Cost(a)) })
	return concurrent, sequential
}

func (s *sampler) runTasks(ctx context.Context, concurrent, sequential []*task) error {
	err := s.CPUs.Each(ctx, len(concurrent), func(i, cpu int) error { return s.runTask(ctx, concurrent[i], cpu) })
	if err != nil {
		return err
	}
	for _, t := range sequential {
		if err := s.runTask(ctx, t, s.CPUs[0]); err != nil {
			return err
		}
	}
	return nil
}

// runTask fills in t's results. Sides that run one after the other go in the order ABBA
// or BAAB, chosen at random, so that neither a drift nor going first favours one side.
func (s *sampler) runTask(ctx context.Context, t *task, cpu int) error {
	began := time.Now()
	first := rand.IntN(2)
	var samples [2][]verdict.Sample
	for range t.row.pairs {
		results, err := s.TakePair(ctx, t.row.plan, t.order, cpu, first)
		if failure, ok := errors.AsType[*runner.Failure](err); ok {
			t.failure = failure
			return nil
		}
		if err != nil {
			return err
		}
		for i, result := range results {
			samples[i] = append(samples[i], result.Sample())
		}
		first = 1 - first
	}
	t.samples = samples
	t.took = time.Since(began)
	return nil
}

// record adds a task's samples, or its failure, to its row.
func (s *sampler) record(ctx context.Context, t *task) {
	r := t.row
	if r.retryAlone || r.plan.Status == plan.Failed {
		return // an earlier task of this round has failed
	}
	if t.failure != nil {
		s.recordFailure(ctx, r, t.failure)
		return
	}
	if t.samples[side.Old] == nil {
		return
	}
	r.cost = movingAverage(r.cost, t.took/time.Duration(r.pairs))
	r.samples.Clock = r.plan.Method.Clock()
	r.samples.Sliced = r.plan.Method.Sliced
	r.samples.Old = append(r.samples.Old, t.samples[side.Old])
	r.samples.New = append(r.samples.New, t.samples[side.New])
	r.samples.Settled = s.ruleFor(r).Settled(r.samples)
}

// recordFailure discards r's samples. If another process may have caused the
// failure, by holding a port or a file, r is retried alone. Otherwise it has failed.
func (s *sampler) recordFailure(ctx context.Context, r *series, failure *runner.Failure) {
	r.samples = verdict.Samples{}
	method := r.plan.Method
	if method.Sliced || (method.SharesCPU() && !failure.Hung) {
		r.retryAlone = true
		r.plan.Method.Length = runner.Length{} // so that it is sized again
		return
	}
	r.plan = s.Fail(ctx, r.plan, failure)
}

// takeLonger samples a row with a larger N if it seems to allocate more.
// That distinguishes allocations in every op from one-time allocations.
func (s *sampler) takeLonger(ctx context.Context, r *series) error {
	const runs = 3
	userSetN := s.Length.N > 0
	alreadyTaken := r.samples.LongerOld != nil
	if userSetN || alreadyTaken || !s.ruleFor(r).AllocatesMore(r.samples) {
		return nil
	}
	if runs*verdict.LongerRunFactor*r.cost > s.timeLeft() {
		return nil
	}
	if n := r.plan.Method.N; n > 1 && float64(n)*r.samples.Old[0][0].Ns > float64(plan.GoTestTime/2) {
		return nil // a sample is about as long as go test's run, which would show the same
	}
	var longer [2][]verdict.Sample
	for range runs {
		for i, b := range r.plan.Sides {
			job := r.plan.Job(i)
			job.Length.N *= verdict.LongerRunFactor
			job.Length.Time *= verdict.LongerRunFactor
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
