// Package reference checks short samples against reference runs. A reference run is
// what go test -bench does: one process, the usual order, N and GOMAXPROCS, and the wall
// clock. If a row's samples disagree with it, the row gets a new plan whose samples agree.
package reference

import (
	"cmp"
	"context"
	"slices"
	"time"

	"github.com/boardbench/boardbench/internal/gate/judge"
	"github.com/boardbench/boardbench/internal/gate/plan"
	"github.com/boardbench/boardbench/internal/gate/runner"
	"github.com/boardbench/boardbench/internal/gate/side"
	"github.com/boardbench/boardbench/internal/gate/verdict"
)

// A Checker makes the reference runs of one comparison.
type Checker struct {
	*plan.Planner
	Rule     judge.Rule
	Deadline time.Time
	Reserve  time.Duration // the time to leave before the deadline, unless a row disagrees grossly
}

// A Row is a plan that is Touched or NotReached, with the samples taken by it.
type Row struct {
	Plan    plan.Row
	Samples verdict.Samples
}

func (r Row) hasSamples() bool { return len(r.Samples.Old) > 0 }

// A Finding is the outcome of a row's reference runs.
type Finding struct {
	Plan    plan.Row
	Checked bool             // false if the time ran out, or go test gives no result
	Times   *verdict.Medians // those of the fastest runs
	Failure *runner.Failure  // the failure that prevented the check, if any

	// Replanned says how and why Plan's method differs from that of the samples. It is "" if it does not.
	Replanned string
	Gross     bool // the samples were too far off to be of any use
}

// A check is a row and what its reference runs have shown so far.
type check struct {
	Row
	agreement agreement // of the fastest runs with the samples
	fastest   [2]runner.Result
	tries     int // all runs
	runs      int // the runs that gave a result on both sides
	// skippedEarlier says that a run left out the earlier rows.
	// Such a run can confirm a disagreement, but not refute one.
	skippedEarlier bool

	reached bool     // the new side's run reached the change
	hit     plan.Hit // what it reached

	failure    *runner.Failure
	newFailure bool // the failure is this row's own, and only on the new side, so the change caused it
	oldN       int  // the N of the old side's run, if only the new side timed out
}

// Check returns a finding for each of rows. If ctx ends, the findings so far are valid.
func (c Checker) Check(ctx context.Context, rows []Row) ([]Finding, error) {
	findings := make([]Finding, len(rows))
	for i, r := range rows {
		findings[i].Plan = r.Plan
	}
	checks := newChecks(rows)
	for _, group := range byProcess(checks) {
		err := c.runAll(ctx, group)
		disagreeing := len(filter(group, (*check).disagrees))
		for _, k := range group {
			finding, replanErr := c.conclude(ctx, k, disagreeing)
			findings[slices.Index(checks, k)] = finding
			err = cmp.Or(err, replanErr)
			if finding.Replanned != "" { // leave time to sample the row again
				minOrders := c.Rule.OrdersNeeded(verdict.Samples{})
				c.Reserve += time.Duration(minOrders) * finding.Plan.Method.Cost
			}
		}
		if err != nil {
			return findings, err
		}
	}
	return findings, nil
}

// Cost estimates how long one reference run of all of rows takes.
func (c Checker) Cost(rows []Row) (total time.Duration) {
	for _, group := range byProcess(newChecks(rows)) {
		total += c.costOf(group, plan.AllEarlier)
	}
	return total
}

func newChecks(rows []Row) []*check {
	checks := make([]*check, len(rows))
	for i, r := range rows {
		checks[i] = &check{Row: r}
	}
	return checks
}

// byProcess groups the rows that go test runs in one process. Groups with a touched row come first.
func byProcess(checks []*check) (groups [][]*check) {
	var previous plan.Benchmark
	for _, k := range checks {
		b := k.newSide()
		if b.Package != previous.Package || b.Procs != previous.Procs {
			groups = append(groups, nil)
		}
		last := len(groups) - 1
		groups[last] = append(groups[last], k)
		previous = b
	}
	hasTouched := func(group []*check) bool {
		return slices.ContainsFunc(group, func(k *check) bool { return k.Plan.Status == plan.Touched })
	}
	touched := filter(groups, hasTouched)
	others := slices.DeleteFunc(groups, hasTouched)
	return slices.Concat(touched, others)
}

// filter returns a new slice of the items for which keep returns true.
func filter[T any](items []T, keep func(T) bool) []T {
	return slices.DeleteFunc(slices.Clone(items), func(item T) bool { return !keep(item) })
}

func (k *check) newSide() plan.Benchmark { return k.Plan.Sides[side.New] }

// mayDisagree reports whether the runs so far differ from the samples.
func (k *check) mayDisagree() bool { return k.agreement != agrees }

func (k *check) disagreesGrossly() bool { return k.agreement == differsGrossly }

// disagrees reports whether the difference from the samples is gross, or has persisted through all repeats.
func (k *check) disagrees() bool { return k.disagreesGrossly() || (k.mayDisagree() && !k.needsRun()) }

// needsRun reports whether k needs another run. A difference must be
// confirmed, because a busy machine can slow any one run by half.
func (k *check) needsRun() bool {
	const (
		maxTries           = 5
		runsToConfirm      = 4
		runsToConfirmGross = 2
	)
	switch {
	case k.failure != nil || k.tries >= maxTries:
		return false
	case k.disagreesGrossly():
		return k.runs < runsToConfirmGross
	case k.mayDisagree():
		return k.runs < runsToConfirm
	}
	return k.runs == 0
}
