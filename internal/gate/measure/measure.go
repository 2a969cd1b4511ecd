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
	"github.com/boardbench/boardbench/internal/sys/seq"
)

// A Budget says when sampling ends.
type Budget struct {
	Began    time.Time // the start of the whole comparison, used to suggest a larger budget
	Deadline time.Time
	// WrapUp, if not zero, replaces Deadline once a regression is certain, except for rows that may be findings too.
	WrapUp time.Time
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
	header     verdict.Comparison
	rule       judge.Rule
	rows       []*series
	linkTime   time.Duration // how long the latest link order took
	lacksClock bool          // a pairing does not work here
}

var errTimeUp = errors.New("the time is up")

// Run returns header with a judged row for each of plans. It also returns
// the final plans, which may have changed while the samples were taken.
func Run(
	ctx context.Context, p *plan.Planner, b Budget, header verdict.Comparison, plans []plan.Row,
) (*verdict.Comparison, []plan.Row, error) {
	s := &sampler{Planner: p, Budget: b, header: header, rule: judge.RuleOf(&header)}
	s.header.Warnings = slices.Clone(header.Warnings)
	s.rows = seq.Map(plans, s.newSeries)
	ctx, cancel := context.WithDeadlineCause(ctx, b.Deadline, errTimeUp)
	defer cancel()
	if err := s.run(ctx); err != nil && !errors.Is(context.Cause(ctx), errTimeUp) {
		return nil, nil, err
	}
	s.touchUnconfirmed()
	s.failUnconfirmed()
	s.assess(s.rows...)
	c := s.comparison()
	c.BudgetNeeded = s.budgetNeeded().Seconds()
	if err := c.CheckRows(); err != nil {
		return nil, nil, fmt.Errorf("internal error: inconsistent rows: %w", err)
	}
	return c, plansOf(s.rows), nil
}

// run spends the budget in the order of need.
func (s *sampler) run(ctx context.Context) error {
	for _, step := range []func(context.Context) error{
		s.look, s.sampleToFirstAnalysis, s.pursueLikeliest, s.giveFullLength, s.timeAdded, s.check,
	} {
		if err := step(ctx); err != nil {
			return err
		}
	}
	return s.sample(ctx, s.rows, s.hasEnough)
}

// sampleToFirstAnalysis takes the fewest short passes that can give a verdict.
func (s *sampler) sampleToFirstAnalysis(ctx context.Context) error {
	return s.sample(ctx, s.rows, func() bool {
		isEarly := func(r *series) bool { return r.orders() < judge.FirstInterimOrders }
		return !slices.ContainsFunc(s.chooseShort(s.rows), isEarly)
	})
}

// giveFullLength takes the first full-length pass of as many touched rows as there is time for.
func (s *sampler) giveFullLength(ctx context.Context) error {
	rows, limit := seq.Filter(s.rows, (*series).lacksFull), s.timeLeft()
	if s.fullTime(rows) > limit {
		limit = s.timeToSpare()
	}
	return s.fullRound(ctx, s.fullWithin(rows, limit))
}

// sample takes passes of those rows that are in doubt, until none is affordable or stop returns true.
// If both lengths are in demand, they get equal time, and short passes go first.
func (s *sampler) sample(ctx context.Context, rows []*series, stop func() bool) (err error) {
	var shortLead time.Duration
	for err == nil {
		short := s.chooseShort(rows)
		full := s.fullWithin(seq.Filter(rows, (*series).needsFull), s.timeLeft()/4)
		if len(full) == 0 && !slices.ContainsFunc(short, gainsMostFromShort) {
			full = s.fullWithin(seq.Filter(rows, (*series).wantsFull), s.timeLeft()/4)
		}
		began := time.Now()
		switch {
		case len(short)+len(full) == 0 || !slices.ContainsFunc(short, (*series).lacksShort) && stop():
			return nil
		case len(full) > 0 && (len(short) == 0 || s.fullTime(full) <= shortLead), slices.ContainsFunc(full, isUrgent):
			err = s.fullRound(ctx, full)
			shortLead -= time.Since(began)
		default:
			err = s.shortRound(ctx, short)
			shortLead += time.Since(began)
		}
	}
	return err
}

// isUrgent reports whether r is plainly slower, and can get no verdict without its first full-length pass.
func isUrgent(r *series) bool { return r.lacksFull() && r.LogRatio > largeLogRatio }

// gainsMostFromShort reports whether r may be a finding, and has few enough short samples for more to tell.
func gainsMostFromShort(r *series) bool {
	return r.orders() < judge.FirstInterimOrders || r.Moved && r.orders() < 3*judge.FirstInterimOrders
}

func (s *sampler) hasEnough() bool {
	return s.Enough != nil && !slices.ContainsFunc(s.rows, (*series).needsFull) && s.Enough(s.comparison())
}

func plansOf(rows []*series) []plan.Row {
	return seq.Map(rows, func(r *series) plan.Row { return r.Row })
}
