// Package measure turns plans into samples, within a budget: first the touched
// rows, then the reference runs that check them, then whatever is still in doubt.
package measure

import (
	"cmp"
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
	Began    time.Time // the whole comparison, to say what budget it would have needed
	Deadline time.Time
	// ToExplain is left over if a row may have got worse.
	ToExplain time.Duration
	// Enough may end the sampling early, once every row could be found slower. It may be nil.
	Enough func(*verdict.Comparison) bool
}

// A sampler is one call of Run. Only the goroutine that called it reads or writes its fields.
type sampler struct {
	*plan.Planner
	Budget
	header    verdict.Comparison
	rule      judge.Rule
	rows      []*series
	linkCosts map[*build.Package]time.Duration
	lastRound time.Duration
}

// A series is a plan and the samples that it has given.
type series struct {
	plan    plan.Row
	samples verdict.Samples
	cost    time.Duration // that one pair of samples has lately kept a CPU busy
	pairs   int           // in each of the next link orders
	failed  bool          // beside other samples, so it is to be sized again, alone

	finding  reference.Finding
	inFamily bool    // short runs found it touched
	late     bool    // only the reference run found it touched
	replaced *series // the plan and samples that a reference run disagreed with
}

var errTimeUp = errors.New("the time is up")

// Run returns header with a judged row for each of plans, and the plans that their samples were taken by.
func Run(ctx context.Context, p *plan.Planner, b Budget, header verdict.Comparison, plans []plan.Row) (*verdict.Comparison, []plan.Row, error) {
	s := &sampler{Planner: p, Budget: b, header: header, rule: judge.RuleOf(&header), linkCosts: map[*build.Package]time.Duration{}}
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
	plans = nil
	for _, r := range s.rows {
		// Samples that are a little off say more than too few of the right kind.
		if r.replaced != nil && s.starved(r) && !r.finding.Gross {
			r.plan, r.samples, r.replaced = r.replaced.plan, r.replaced.samples, nil
			r.finding.Covered, r.finding.Replanned = false, ""
		}
		plans = append(plans, r.plan)
	}
	c := s.comparison()
	c.Needs = s.budgetNeeded().Seconds()
	if err := c.CheckRows(); err != nil {
		return nil, nil, fmt.Errorf("boardbench has lost count: %w", err)
	}
	return c, plans, nil
}

func (s *sampler) newSeries(r plan.Row) *series {
	if r.Method.Sized() || r.Status != plan.Touched {
		return &series{plan: r, cost: r.Method.Cost}
	}
	return &series{plan: r, cost: s.GuessCost(r)}
}

// run samples up to the first look if the checks then fit easily, and otherwise until they have only a
// quarter of the time left to them. What the rows in doubt do not use after that goes to the checks again.
func (s *sampler) run(ctx context.Context) error {
	quarter := s.left() / 4
	timeToCheck := func() bool {
		beforeFirstLook := func(r *series) bool { return len(r.samples.Old) < judge.FirstLook }
		_, rows := s.toCheck()
		return s.left() < quarter+s.spare() || !slices.ContainsFunc(s.filter(s.inDoubt), beforeFirstLook) && 2*s.checker(0).Cost(rows) < s.left()
	}
	timeToExplain := func() bool { return s.spare() > 0 && s.left()-s.lastRound < s.spare() }
	if !s.header.Quick {
		if err := s.sample(ctx, timeToCheck); err != nil {
			return err
		}
		if err := s.check(ctx, min(s.left()/2, s.left()-quarter)); err != nil {
			return err
		}
		if err := s.sample(ctx, timeToExplain); err != nil {
			return err
		}
		if err := s.check(ctx, s.left()); err != nil {
			return err
		}
	}
	return s.sample(ctx, timeToExplain)
}

func (s *sampler) checker(spare time.Duration) reference.Checker {
	return reference.Checker{Planner: s.Planner, Rule: s.rule, Deadline: s.Deadline, Spare: spare}
}

// check makes the reference runs that are still needed. If rows are in doubt, it leaves some time to them.
func (s *sampler) check(ctx context.Context, toSample time.Duration) error {
	spare := s.spare()
	if len(s.filter(s.inDoubt)) > 0 {
		spare = max(spare, toSample)
	}
	s.omitFailed()
	checked, rows := s.toCheck()
	findings, err := s.checker(spare).Check(ctx, rows)
	for i, r := range checked {
		s.apply(r, findings[i])
	}
	return err
}

// omitFailed keeps the rows that have failed out of the runs of those that come after them.
func (s *sampler) omitFailed() {
	for _, failed := range s.filter(func(r *series) bool { return r.plan.Status == plan.Failed }) {
		for _, r := range s.rows {
			r.plan = r.plan.Omitting(failed.plan)
		}
	}
}

func (s *sampler) toCheck() (checked []*series, rows []reference.Row) {
	checked = s.filter(func(r *series) bool {
		isOpen := !r.finding.Covered && r.finding.Failure == nil && r.replaced == nil && !r.plan.Backup && r.plan.Status != plan.Failed
		return isOpen && (r.plan.Status == plan.NotReached || len(r.samples.Old) > 0)
	})
	for _, r := range checked {
		rows = append(rows, reference.Row{Plan: r.plan, Samples: r.samples})
	}
	return checked, rows
}

func (s *sampler) apply(r *series, f reference.Finding) {
	before := *r
	late := before.plan.Status == plan.NotReached && f.Plan.Status == plan.Touched
	if late || f.Replanned != "" {
		*r = *s.newSeries(f.Plan)
		r.replaced, r.inFamily = &before, before.inFamily
	}
	if late {
		s.rule.Family++
	}
	f.Times = cmp.Or(f.Times, before.finding.Times)
	r.plan, r.finding, r.late = f.Plan, f, late
}

// spare returns the time to leave for explanations. It ignores the signs of the
// changes, as stopping on what a verdict would be is a look that alpha does not count.
func (s *sampler) spare() time.Duration {
	mayBeWorse := func(r *series) bool {
		return len(r.samples.Old) > 0 && (s.ruleFor(r).ExceedsThreshold(r.samples) || s.ruleFor(r).AllocatesMore(r.samples))
	}
	if slices.ContainsFunc(s.rows, mayBeWorse) {
		return s.ToExplain
	}
	return 0
}

func (s *sampler) left() time.Duration { return time.Until(s.Deadline) }

func (s *sampler) filter(keep func(*series) bool) []*series {
	return slices.DeleteFunc(slices.Clone(s.rows), func(r *series) bool { return !keep(r) })
}

func (s *sampler) ruleFor(r *series) judge.Rule { return s.rule.For(r.plan.ID) }

func (s *sampler) inDoubt(r *series) bool {
	if r.plan.Backup {
		return s.starved(r)
	}
	return r.plan.Status == plan.Touched && !r.samples.Settled && len(r.samples.Old) < verdict.MaxOrders
}

// lacks returns how many more link orders r needs before it could be found slower.
func (s *sampler) lacks(r *series) int { return s.ruleFor(r).Lacks(r.samples) }

func (s *sampler) starved(r *series) bool { return r.plan.Status == plan.Touched && s.lacks(r) > 0 }
