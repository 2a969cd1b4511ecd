package measure

import (
	"cmp"
	"context"
	"slices"
	"time"

	"github.com/boardbench/boardbench/internal/gate/plan"
	"github.com/boardbench/boardbench/internal/gate/reference"
)

// check makes the reference runs that are still needed. If any row is in doubt, it reserves forSampling for it.
func (s *sampler) check(ctx context.Context, forSampling time.Duration) error {
	reserve := s.explanationReserve()
	if slices.ContainsFunc(s.rows, s.inDoubt) {
		reserve = max(reserve, forSampling)
	}
	s.omitFailed()
	pending, rows := s.rowsToCheck()
	findings, err := s.checker(reserve).Check(ctx, rows)
	for i, r := range pending {
		s.applyFinding(r, findings[i])
	}
	return err
}

func (s *sampler) checker(reserve time.Duration) reference.Checker {
	return reference.Checker{Planner: s.Planner, Rule: s.rule, Deadline: s.Deadline, Reserve: reserve}
}

// omitFailed excludes the failed rows from the jobs of all rows.
func (s *sampler) omitFailed() {
	hasFailed := func(r *series) bool { return r.plan.Status == plan.Failed }
	for _, failed := range filter(s.rows, hasFailed) {
		for _, r := range s.rows {
			r.plan = r.plan.Omitting(failed.plan)
		}
	}
}

// rowsToCheck returns the series that need a reference run, and the checker's input for each.
func (s *sampler) rowsToCheck() (pending []*series, rows []reference.Row) {
	pending = filter(s.rows, (*series).needsCheck)
	for _, r := range pending {
		rows = append(rows, reference.Row{Plan: r.plan, Samples: r.samples})
	}
	return pending, rows
}

func (r *series) needsCheck() bool {
	concluded := r.finding.Checked || r.finding.Failure != nil || r.replaced != nil
	if concluded || r.plan.Backup || r.plan.Status == plan.Failed {
		return false
	}
	return r.plan.Status == plan.NotReached || r.orders() > 0
}

// applyFinding updates r with a finding. If r is newly touched or replanned, its samples start afresh.
func (s *sampler) applyFinding(r *series, f reference.Finding) {
	before := *r
	touchedLate := before.plan.Status == plan.NotReached && f.Plan.Status == plan.Touched
	if touchedLate || f.Replanned != "" {
		*r = *s.newSeries(f.Plan)
		r.replaced = &before
		r.inFamily = before.inFamily
	}
	if touchedLate {
		s.rule.Family++
	}
	f.Times = cmp.Or(f.Times, before.finding.Times)
	r.plan = f.Plan
	r.finding = f
	r.touchedLate = touchedLate
}

// undoReplan restores the plan and the samples that a reference run disagreed with, and marks r as unchecked.
func (r *series) undoReplan() {
	r.plan = r.replaced.plan
	r.samples = r.replaced.samples
	r.replaced = nil
	r.finding.Checked = false
	r.finding.Replanned = ""
}
