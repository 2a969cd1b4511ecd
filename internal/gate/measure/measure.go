// Package measure turns plans into samples, within a budget. Short passes over many link
// orders give precision, and full-length passes give the figures that go test would print.
package measure

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/boardbench/boardbench/internal/gate/judge"
	"github.com/boardbench/boardbench/internal/gate/plan"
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
	header   verdict.Comparison
	rule     judge.Rule
	rows     []*series
	linkTime time.Duration // how long the latest link order took
}

var errTimeUp = errors.New("the time is up")

// Run returns header with a judged row for each of plans. It also returns
// the final plans, which may have changed while the samples were taken.
func Run(
	ctx context.Context, p *plan.Planner, b Budget, header verdict.Comparison, plans []plan.Row,
) (*verdict.Comparison, []plan.Row, error) {
	s := &sampler{Planner: p, Budget: b, header: header, rule: judge.RuleOf(&header)}
	s.header.Warnings = slices.Clone(header.Warnings)
	for _, r := range plans {
		s.rows = append(s.rows, s.newSeries(r))
	}
	ctx, cancel := context.WithDeadlineCause(ctx, b.Deadline, errTimeUp)
	defer cancel()
	if err := s.run(ctx); err != nil && !errors.Is(context.Cause(ctx), errTimeUp) {
		return nil, nil, err
	}
	s.touchUnconfirmed()
	s.assess(s.rows...)
	c := s.comparison()
	c.BudgetNeeded = s.budgetNeeded().Seconds()
	if err := c.CheckRows(); err != nil {
		return nil, nil, fmt.Errorf("internal error: inconsistent rows: %w", err)
	}
	return c, plansOf(s.rows), nil
}

// run spends the budget in the order of need: the fewest short passes for a verdict, full length for
// the touched rows, the rows in doubt, full length for the other rows, and the rows still in doubt.
func (s *sampler) run(ctx context.Context) error {
	if !s.header.Quick {
		if err := s.sample(ctx, s.hasFirstAnalysis); err != nil {
			return err
		}
		rows := filter(s.rows, (*series).lacksFull)
		if s.fullTime(rows) > s.timeLeft() {
			rows = s.fullWithin((*series).lacksFull, s.timeToSpare())
		}
		if err := s.fullRound(ctx, rows); err != nil {
			return err
		}
	}
	if slices.ContainsFunc(s.rows, (*series).awaitsCheck) {
		halfway := time.Now().Add(s.timeLeft() / 2)
		if err := s.sample(ctx, func() bool { return time.Now().After(halfway) || s.hasEnough() }); err != nil {
			return err
		}
		if err := s.check(ctx); err != nil {
			return err
		}
	}
	return s.sample(ctx, s.hasEnough)
}

// sample takes passes of the rows in doubt until none is affordable, or stop returns true.
// If both lengths are in demand, they get equal time, and short passes go first.
func (s *sampler) sample(ctx context.Context, stop func() bool) (err error) {
	var shortLead time.Duration
	for err == nil {
		short := s.chooseShort()
		full := s.fullWithin((*series).needsFull, s.timeLeft()/4)
		if len(full) == 0 && !slices.ContainsFunc(short, gainsMostFromShort) {
			full = s.fullWithin((*series).wantsFull, s.timeLeft()/4)
		}
		began := time.Now()
		switch {
		case len(short)+len(full) == 0 || !slices.ContainsFunc(short, (*series).lacksShort) && stop():
			return nil
		case len(full) > 0 && (len(short) == 0 || s.fullTime(full) <= shortLead):
			err = s.fullRound(ctx, full)
			shortLead -= time.Since(began)
		default:
			err = s.shortRound(ctx, short)
			shortLead += time.Since(began)
		}
	}
	return err
}

// gainsMostFromShort reports whether r may be a finding, and has few enough short samples for more to tell.
func gainsMostFromShort(r *series) bool {
	return r.orders() < judge.FirstInterimOrders || r.Moved && r.orders() < 3*judge.FirstInterimOrders
}

func (s *sampler) hasFirstAnalysis() bool {
	return !slices.ContainsFunc(s.chooseShort(), func(r *series) bool { return r.orders() < judge.FirstInterimOrders })
}

func (s *sampler) hasEnough() bool {
	return s.Enough != nil && !slices.ContainsFunc(s.rows, (*series).needsFull) && s.Enough(s.comparison())
}

// filter returns a new slice of the rows for which keep returns true.
func filter(rows []*series, keep func(*series) bool) []*series {
	return slices.DeleteFunc(slices.Clone(rows), func(r *series) bool { return !keep(r) })
}

func plansOf(rows []*series) (plans []plan.Row) {
	for _, r := range rows {
		plans = append(plans, r.Row)
	}
	return plans
}
