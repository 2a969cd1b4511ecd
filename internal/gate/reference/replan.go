package reference

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math"
	"slices"
	"time"

	"github.com/boardbench/boardbench/internal/cli/ui"
	"github.com/boardbench/boardbench/internal/gate/plan"
	"github.com/boardbench/boardbench/internal/gate/runner"
	"github.com/boardbench/boardbench/internal/gate/side"
	"github.com/boardbench/boardbench/internal/gate/verdict"
)

// conclude returns the finding on k, which is one of so many rows that disagree, if it does.
func (c Checker) conclude(ctx context.Context, k *check, disagreeing int) (Finding, error) {
	f := Finding{Plan: k.Plan, Failure: k.failure}
	if k.broken {
		return Finding{Plan: k.Plan.WithFailure([2]error{side.New: k.failure})}, nil
	}
	if k.met || k.failure != nil {
		f.Plan.Status, f.Plan.TouchedBy = plan.Touched, cmp.Or(f.Plan.TouchedBy, k.metWhat.String())
		f.Plan.Files = slices.Compact(slices.Sorted(slices.Values(slices.Concat(f.Plan.Files, k.metWhat.Files))))
	}
	if k.runs == 0 {
		return c.concludeWithoutTimes(ctx, k, f)
	}
	f.Times = &verdict.Medians{Old: k.fastest[side.Old].Ns(), New: k.fastest[side.New].Ns()}
	var why string
	switch {
	case k.disagrees() && len(k.Samples.Old) > 0:
		why = fmt.Sprintf("short samples read %s, and go test %s", fromTo(*c.Rule.Row(verdict.Row{Samples: &k.Samples}).Time), fromTo(*f.Times))
	case k.disagrees():
		why = "short runs do not reach the change, and go test read " + fromTo(*f.Times)
	case k.met && (k.Plan.Status == plan.NotReached || !c.reaches(ctx, k.Plan)):
		why = "short runs do not reach " + cmp.Or(k.metWhat.String(), "the change")
	default:
		f.Covered = !k.suspect() && !k.ranAlone && ctx.Err() == nil
		if f.Covered && f.Plan.Status == plan.NotReached {
			f.Plan.Status = plan.Untouched
		}
		return f, nil
	}
	f.Plan.Status = plan.Touched
	var err error
	f.Plan, err = c.replan(ctx, k, f.Plan, max(disagreeing, 1))
	f.Covered, f.Gross, f.Replanned = true, k.gross(), describe(f.Plan.Method)+", as "+why
	return f, err
}

// concludeWithoutTimes takes a timeout of the new side alone for a gross change, whose size long samples are to find.
func (c Checker) concludeWithoutTimes(ctx context.Context, k *check, f Finding) (_ Finding, err error) {
	const shorter = 8 // than the old side's run, as the new side is slow
	if k.oldN > 0 {
		f.Plan, err = c.Size(ctx, f.Plan, plan.Sizing{CPU: c.CPUs[0], N: max(k.oldN/shorter, 1)})
		f.Gross, f.Replanned = true, describe(f.Plan.Method)+", as go test timed out on the new side only"
	}
	if failure, ok := errors.AsType[*runner.Failure](err); ok {
		return Finding{Plan: c.Fail(ctx, f.Plan, failure)}, nil
	}
	return f, err
}

func fromTo(m verdict.Medians) string { return ui.Time(m.Old) + " → " + ui.Time(m.New) }

func describe(m plan.Method) string {
	how := "samples of " + m.Length.Time.String()
	if m.Length.N > 0 {
		how = "samples of " + ui.Count(m.Length.N, "op")
	}
	if m.Alone != plan.Shares {
		how += " with the machine to itself"
	}
	return how + map[plan.After]string{plan.Siblings: ", after the earlier rows of its function", plan.AllEarlier: ", after all earlier rows"}[m.After]
}

// reaches reports whether one sample of r meets the change.
func (c Checker) reaches(ctx context.Context, r plan.Row) bool {
	report, _ := c.Runner.Run(ctx, plan.Watch(r.Job(side.New), r.Change)) // a failure is for sampling to report
	_, met := plan.NewTrace(r.Change, report).Met(r.Sides[side.New].Name)
	return met || ctx.Err() != nil
}

// replan returns r with the first method whose samples agree with the reference runs. The last is those runs themselves.
func (c Checker) replan(ctx context.Context, k *check, r plan.Row, rows int) (plan.Row, error) {
	c.Progress("finding samples of " + r.Name + " that agree with go test")
	// Samples are as long as the budget allows, as a shorter one may agree within the tolerance and still be off.
	const samplesNeeded = 40
	full, short, long := c.length(), c.length(), c.length()
	short.Time = min(10*c.Length.Time, full.Time)
	long.Time = max(short.Time, min(time.Until(c.Deadline)/time.Duration(samplesNeeded*rows), full.Time)).Round(10 * time.Millisecond)

	var candidates []plan.Row
	n := float64(long.Time) / max(k.fastest[side.Old].Ns(), k.fastest[side.New].Ns())
	if r.Method.Alone == plan.Shares && c.KnownReason(r) == plan.Shares {
		if sized, err := c.Size(ctx, r, plan.Sizing{CPU: c.CPUs[0], N: max(int(n), 1)}); err == nil && sized.Method.Alone == plan.Shares {
			candidates = append(candidates, sized)
		}
	}
	candidates = append(candidates, r.AsGoTest(plan.Nothing, long))
	earlier := r.Sides[side.New].Earlier
	if slices.ContainsFunc(earlier, func(name string) bool { return runner.Function(name) != name }) {
		candidates = append(candidates, r.AsGoTest(plan.Siblings, short))
	}
	last := r.AsGoTest(plan.Nothing, full)
	if len(earlier) > 0 {
		candidates, last = append(candidates, r.AsGoTest(plan.AllEarlier, short)), r.AsGoTest(plan.AllEarlier, full)
	}
	for _, candidate := range candidates {
		if candidate.Method == last.Method {
			break
		}
		if tried, ok := c.try(ctx, k, candidate); ok {
			return tried, nil
		}
	}
	last.Method.N = min(k.fastest[side.Old].N, k.fastest[side.New].N)
	last.Method.MaxN, last.Method.Cost = float64(last.Method.N), c.costOf([]*check{{Row: Row{Plan: last}}}, last.Method.After)
	return last, context.Cause(ctx)
}

// try reports whether a candidate's samples do what the reference runs did.
func (c Checker) try(ctx context.Context, k *check, candidate plan.Row) (plan.Row, bool) {
	const tries = 2
	if k.met && !c.reaches(ctx, candidate) {
		return candidate, false
	}
	expected := readResults(k.fastest)
	if !k.disagrees() {
		expected.noise = math.Log(changeTolerance) // it comes from one run
	}
	var fastest [2]runner.Result
	for range tries {
		tried, results, err := c.Try(ctx, candidate)
		if err != nil {
			break
		}
		keepFastest(&fastest, results)
		if outcome := c.compare(candidate, expected, readResults(fastest)); outcome != differs {
			return tried, outcome == agrees
		}
	}
	return candidate, false
}
