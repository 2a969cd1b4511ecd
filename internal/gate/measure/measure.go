// Package measure turns plans into samples, within a budget. It samples the touched rows,
// checks the samples against reference runs, and then samples the rows that are still in doubt.
package measure

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/boardbench/boardbench/internal/gate/build"
	"github.com/boardbench/boardbench/internal/gate/judge"
	"github.com/boardbench/boardbench/internal/gate/plan"
	"github.com/boardbench/boardbench/internal/gate/reference"
	"github.com/boardbench/boardbench/internal/gate/verdict"
)

// A Budget says when sampling ends.
type Budget struct {
	Began    time.Time // the start of the whole comparison, used to suggest a larger budget
	Deadline time.Time
	// ExplainTime is the time to reserve for explanations, if a row may have got worse.
	ExplainTime time.Duration
	// Enough, if not nil, ends the sampling early by returning true.
	// It is called only once every row has enough samples to be found slower.
	Enough func(*verdict.Comparison) bool
}

// A sampler is the state of one call of Run. Only the calling goroutine writes its fields.
type sampler struct {
	*plan.Planner
	Budget
	header    verdict.Comparison
	rule      judge.Rule
	rows      []*series
	linkCosts map[*build.Package]time.Duration // moving averages
	lastRound time.Duration                    // how long the latest round took
}

// A series is a row's plan and the samples taken by that plan.
type series struct {
	plan    plan.Row
	samples verdict.Samples
	cost    time.Duration // how long one pair of samples keeps a CPU busy, as a moving average
	pairs   int           // how many to take per link order in the next round
	// retryAlone says that the row failed while others were running, so it must be sized again, alone.
	retryAlone bool

	finding     reference.Finding
	inFamily    bool    // short runs found it touched, so it counts in the header's Family
	touchedLate bool    // only a reference run found it touched
	replaced    *series // the earlier plan and samples, if a reference run disagreed with them
}

// orders returns the number of link orders in which r has been sampled.
func (r *series) orders() int { return len(r.samples.Old) }

var errTimeUp = errors.New("the time is up")

// Run returns header with a judged row for each of plans. It also returns
// the final plans, which may have changed while the samples were taken.
func Run(
	ctx context.Context, p *plan.Planner, b Budget, header verdict.Comparison, plans []plan.Row,
) (*verdict.Comparison, []plan.Row, error) {
	s := &sampler{
		Planner:   p,
		Budget:    b,
		header:    header,
		rule:      judge.RuleOf(&header),
		linkCosts: map[*build.Package]time.Duration{},
	}
	for _, r := range plans {
		row := s.newSeries(r)
		row.inFamily = r.Status == plan.Touched
		s.rows = append(s.rows, row)
	}
	ctx, cancel := context.WithDeadlineCause(ctx, b.Deadline, errTimeUp)
	defer cancel()
	if err := s.run(ctx); err != nil && !errors.Is(context.Cause(ctx), errTimeUp) {
		return nil, nil, err
	}
	var finalPlans []plan.Row
	for _, r := range s.rows {
		// Enough samples that are slightly off are more informative than too few by the better plan.
		if r.replaced != nil && s.undersampled(r) && !r.finding.Gross {
			r.undoReplan()
		}
		finalPlans = append(finalPlans, r.plan)
	}
	c := s.comparison()
	c.BudgetNeeded = s.budgetNeeded().Seconds()
	if err := c.CheckRows(); err != nil {
		return nil, nil, fmt.Errorf("internal error: inconsistent rows: %w", err)
	}
	return c, finalPlans, nil
}

func (s *sampler) newSeries(r plan.Row) *series {
	if r.Method.Sized() || r.Status != plan.Touched {
		return &series{plan: r, cost: r.Method.Cost}
	}
	return &series{plan: r, cost: s.GuessCost(r)}
}

// run alternates between sampling and reference runs. The second series of
// reference runs gets whatever time the rows in doubt have not used.
func (s *sampler) run(ctx context.Context) error {
	if s.header.Quick {
		return s.sample(ctx, s.timeToExplain)
	}
	quarter := s.timeLeft() / 4
	if err := s.sample(ctx, func() bool { return s.timeToCheck(quarter) }); err != nil {
		return err
	}
	forSampling := min(s.timeLeft()/2, s.timeLeft()-quarter)
	if err := s.check(ctx, forSampling); err != nil {
		return err
	}
	if err := s.sample(ctx, s.timeToExplain); err != nil {
		return err
	}
	if err := s.check(ctx, s.timeLeft()); err != nil {
		return err
	}
	return s.sample(ctx, s.timeToExplain)
}

// timeToCheck reports whether sampling should pause for the reference runs. It should if only minTime
// is left for them, or if they fit easily and every row in doubt has reached its first interim analysis.
func (s *sampler) timeToCheck(minTime time.Duration) bool {
	if s.timeLeft() < minTime+s.explanationReserve() {
		return true
	}
	beforeFirstAnalysis := func(r *series) bool { return s.inDoubt(r) && r.orders() < judge.FirstInterimOrders }
	if slices.ContainsFunc(s.rows, beforeFirstAnalysis) {
		return false
	}
	_, rows := s.rowsToCheck()
	return 2*s.checker(0).Cost(rows) < s.timeLeft()
}

// timeToExplain reports whether another round would use up time that is reserved for explanations.
func (s *sampler) timeToExplain() bool {
	reserve := s.explanationReserve()
	return reserve > 0 && s.timeLeft()-s.lastRound < reserve
}

// explanationReserve returns the time to reserve for explanations. It ignores the direction of each change:
// to stop because of a likely verdict would be an interim analysis that alpha does not account for.
func (s *sampler) explanationReserve() time.Duration {
	mayBeWorse := func(r *series) bool {
		rule := s.ruleFor(r)
		return r.orders() > 0 && (rule.ExceedsThreshold(r.samples) || rule.AllocatesMore(r.samples))
	}
	if slices.ContainsFunc(s.rows, mayBeWorse) {
		return s.ExplainTime
	}
	return 0
}

func (s *sampler) timeLeft() time.Duration { return time.Until(s.Deadline) }

func (s *sampler) ruleFor(r *series) judge.Rule { return s.rule.For(r.plan.ID) }

// inDoubt reports whether r should get more samples.
func (s *sampler) inDoubt(r *series) bool {
	if r.plan.Backup {
		return s.undersampled(r)
	}
	return r.plan.Status == plan.Touched && !r.samples.Settled && r.orders() < verdict.MaxOrders
}

// missingOrders returns how many more link orders r needs before it could be found slower.
func (s *sampler) missingOrders(r *series) int { return s.ruleFor(r).OrdersNeeded(r.samples) }

// undersampled reports whether r is touched but has too few samples to be found slower.
func (s *sampler) undersampled(r *series) bool {
	return r.plan.Status == plan.Touched && s.missingOrders(r) > 0
}

// filter returns a new slice of the rows for which keep returns true.
func filter(rows []*series, keep func(*series) bool) []*series {
	return slices.DeleteFunc(slices.Clone(rows), func(r *series) bool { return !keep(r) })
}
