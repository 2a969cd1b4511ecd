// Package reference checks short samples against runs of each side as go test
// -bench would make them: one process, the usual order, N and GOMAXPROCS, and the
// wall clock. A row that disagrees gets a plan that agrees.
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
	Spare    time.Duration // to leave before the deadline, unless a row disagrees grossly
}

// A Row is a plan that is Touched or NotReached, with the samples that it has given.
type Row struct {
	Plan    plan.Row
	Samples verdict.Samples
}

// A Finding is what the reference runs say of a row.
type Finding struct {
	Plan    plan.Row
	Covered bool             // or else the time ran out, or go test gives no result
	Times   *verdict.Medians // the fastest of the runs
	Failure *runner.Failure  // that kept the row from being covered

	// Replanned says how and why Plan has another method than the samples had, or is "".
	Replanned string
	Gross     bool // the samples were too far off to be of any use
}

// A check is a row and what its reference runs have shown so far.
type check struct {
	Row
	agreement agreement // of the fastest runs with the samples
	fastest   [2]runner.Result
	runs      int // that gave a result on both sides
	tries     int
	ranAlone  bool // without its earlier rows, which can confirm a disagreement but not refute one
	met       bool // the change, in the new side's run
	metWhat   plan.Met
	failure   *runner.Failure
	broken    bool // by the change: the failure is its own, and the new side's alone
	oldN      int  // of the old side's run, if only the new side's timed out
}

// Check returns a finding for each of rows. If ctx ends, the findings so far are valid.
func (c Checker) Check(ctx context.Context, rows []Row) ([]Finding, error) {
	findings := make([]Finding, len(rows))
	checks := make([]*check, len(rows))
	for i, r := range rows {
		findings[i].Plan = r.Plan
		checks[i] = &check{Row: r}
	}
	for _, group := range byProcess(checks) {
		err := c.runAll(ctx, group)
		for _, k := range group {
			finding, replanErr := c.conclude(ctx, k, len(filter(group, (*check).disagrees)))
			findings[slices.Index(checks, k)], err = finding, cmp.Or(err, replanErr)
			if finding.Replanned != "" {
				c.Spare += time.Duration(c.Rule.Lacks(verdict.Samples{})) * finding.Plan.Method.Cost
			}
		}
		if err != nil {
			return findings, err
		}
	}
	return findings, nil
}

// Cost returns about how long one reference run of all of rows takes.
func (c Checker) Cost(rows []Row) (total time.Duration) {
	var checks []*check
	for _, r := range rows {
		checks = append(checks, &check{Row: r})
	}
	for _, group := range byProcess(checks) {
		total += c.costOf(group, plan.AllEarlier)
	}
	return total
}

// byProcess groups the rows that go test runs in one process. Groups with a touched row come first.
func byProcess(checks []*check) (groups [][]*check) {
	var last plan.Benchmark
	for _, k := range checks {
		b := k.Plan.Sides[side.New]
		if b.Package != last.Package || b.Procs != last.Procs {
			groups = append(groups, nil)
		}
		groups[len(groups)-1], last = append(groups[len(groups)-1], k), b
	}
	touched := func(group []*check) bool {
		return slices.ContainsFunc(group, func(k *check) bool { return k.Plan.Status == plan.Touched })
	}
	return slices.Concat(filter(groups, touched), slices.DeleteFunc(groups, touched))
}

func filter[T any](all []T, keep func(T) bool) []T {
	return slices.DeleteFunc(slices.Clone(all), func(item T) bool { return !keep(item) })
}

// suspect reports whether the runs so far differ from the samples.
func (k *check) suspect() bool { return k.agreement != agrees }

func (k *check) gross() bool { return k.agreement == differsGrossly }

// needsRun asks for a suspect to be repeated, as a busy machine can slow any one run by half.
func (k *check) needsRun() bool {
	const maxTries, toConfirm, toConfirmGross = 5, 4, 2
	switch {
	case k.failure != nil || k.tries >= maxTries:
		return false
	case k.gross():
		return k.runs < toConfirmGross
	}
	return k.runs == 0 || k.suspect() && k.runs < toConfirm
}

func (k *check) disagrees() bool { return k.gross() || k.suspect() && !k.needsRun() }
