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

// conclude returns the finding for k, with a new plan if k needs one.
// disagreeing is the number of rows in k's group that disagree, and so must share the remaining time.
func (c Checker) conclude(ctx context.Context, k *check, disagreeing int) (Finding, error) {
	if k.newFailure {
		return Finding{Plan: k.Plan.WithFailure([2]error{side.New: k.failure})}, nil
	}
	f := Finding{Plan: k.Plan, Failure: k.failure}
	if k.reached || k.failure != nil {
		f.Plan.Status = plan.Touched
		f.Plan.TouchedBy = cmp.Or(f.Plan.TouchedBy, k.hit.String())
		f.Plan.Files = k.hit.Merge(plan.Hit{Files: f.Plan.Files}).Files
	}
	if k.runs == 0 {
		return c.concludeWithoutTimes(ctx, k, f)
	}
	f.Times = &verdict.Medians{Old: k.fastest[side.Old].Ns(), New: k.fastest[side.New].Ns()}
	reason := c.reasonToReplan(ctx, k, *f.Times)
	if reason == "" {
		f.Checked = !k.mayDisagree() && !k.skippedEarlier && ctx.Err() == nil
		if f.Checked && f.Plan.Status == plan.NotReached {
			f.Plan.Status = plan.Untouched
		}
		return f, nil
	}
	f.Plan.Status = plan.Touched
	var err error
	f.Plan, err = c.replan(ctx, k, f.Plan, max(disagreeing, 1))
	f.Checked = true
	f.Gross = k.disagreesGrossly()
	f.Replanned = describe(f.Plan.Method) + ", as " + reason
	return f, err
}

// reasonToReplan says why k needs a new plan, given the times of its reference runs. It returns "" if k does not.
func (c Checker) reasonToReplan(ctx context.Context, k *check, times verdict.Medians) string {
	switch {
	case k.disagrees() && k.hasSamples():
		sampled := c.Rule.Row(verdict.Row{Samples: &k.Samples}).Time
		return fmt.Sprintf("short samples read %s, and go test %s", formatTimes(*sampled), formatTimes(times))
	case k.disagrees():
		return "go test read " + formatTimes(times) + " although short runs reach nothing that changed"
	case k.reached && (k.Plan.Status == plan.NotReached || !c.sampleReachesChange(ctx, k.Plan)):
		return "short runs do not reach " + cmp.Or(k.hit.String(), "the change")
	}
	return ""
}

// concludeWithoutTimes completes f for a row that has no run with results on both sides.
// If only the new side timed out, that is a gross change, and the row gets long samples to measure it.
func (c Checker) concludeWithoutTimes(ctx context.Context, k *check, f Finding) (Finding, error) {
	if k.oldN == 0 {
		return f, nil
	}
	const divisor = 8 // the old side's full N would time out again
	var err error
	f.Plan, err = c.Size(ctx, f.Plan, plan.Sizing{CPU: c.CPUs[0], N: max(k.oldN/divisor, 1)})
	if failure, ok := errors.AsType[*runner.Failure](err); ok {
		return Finding{Plan: c.Fail(ctx, f.Plan, failure)}, nil
	}
	f.Gross = true
	f.Replanned = describe(f.Plan.Method) + ", as go test timed out on the new side only"
	return f, err
}

func formatTimes(m verdict.Medians) string { return ui.Time(m.Old) + " → " + ui.Time(m.New) }

// describe says how m takes samples, for a row's note.
func describe(m plan.Method) string {
	text := "samples of " + m.Length.Time.String()
	if m.Length.N > 0 {
		text = "samples of " + ui.Count(m.Length.N, "op")
	}
	if !m.SharesCPU() {
		text += " with the machine to itself"
	}
	switch m.After {
	case plan.Siblings:
		text += ", after the earlier rows of its function"
	case plan.AllEarlier:
		text += ", after all earlier rows"
	}
	return text
}

// sampleReachesChange reports whether one sample of r reaches the change. If ctx has ended, it assumes so.
func (c Checker) sampleReachesChange(ctx context.Context, r plan.Row) bool {
	report, _ := c.Runner.Run(ctx, plan.Watch(r.Job(side.New), r.Change)) // sampling will report any failure
	_, reached := plan.NewTrace(r.Change, report).Reached(r.Sides[side.New].Name)
	return reached || ctx.Err() != nil
}

// replan returns r with the first candidate method whose samples agree with the reference runs.
// If none does, each sample is a reference run. The remaining time is divided among rowCount rows.
func (c Checker) replan(ctx context.Context, k *check, r plan.Row, rowCount int) (plan.Row, error) {
	c.Progress("finding samples of " + r.Name + " that agree with go test")
	after := plan.Nothing
	if len(r.Sides[side.New].Earlier) > 0 {
		after = plan.AllEarlier
	}
	fallback := r.AsGoTest(after, c.length())
	for _, candidate := range c.candidates(ctx, k, r, rowCount) {
		if candidate.Method == fallback.Method {
			break
		}
		if tried, ok := c.try(ctx, k, candidate); ok {
			return tried, nil
		}
	}
	n := min(k.fastest[side.Old].N, k.fastest[side.New].N)
	fallback.Method.N = n
	fallback.Method.MaxN = float64(n)
	fallback.Method.Cost = c.costOf(newChecks([]Row{{Plan: fallback}}), after)
	return fallback, context.Cause(ctx)
}

// candidates returns r with each method that is worth trying, each closer to a reference run than the one before.
func (c Checker) candidates(ctx context.Context, k *check, r plan.Row, rowCount int) (candidates []plan.Row) {
	const samplesPerRow = 40
	full := c.length()
	short := runner.Length{N: full.N, Time: min(10*c.Length.Time, full.Time)}
	// Use the longest samples that the budget allows: shorter ones may be within the tolerance and still be off.
	affordable := time.Until(c.Deadline) / time.Duration(samplesPerRow*rowCount)
	longTime := max(short.Time, min(affordable, full.Time))
	long := runner.Length{N: full.N, Time: longTime.Round(10 * time.Millisecond)}

	if r.Method.SharesCPU() && c.KnownReason(r) == plan.NoReason {
		slowerOp := max(k.fastest[side.Old].Ns(), k.fastest[side.New].Ns())
		n := int(float64(long.Time) / slowerOp)
		sized, err := c.Size(ctx, r, plan.Sizing{CPU: c.CPUs[0], N: max(n, 1)})
		if err == nil && sized.Method.SharesCPU() {
			candidates = append(candidates, sized)
		}
	}
	candidates = append(candidates, r.AsGoTest(plan.Nothing, long))
	earlier := r.Sides[side.New].Earlier
	isSibling := func(name string) bool { return runner.Function(name) != name }
	if slices.ContainsFunc(earlier, isSibling) {
		candidates = append(candidates, r.AsGoTest(plan.Siblings, short))
	}
	if len(earlier) > 0 {
		candidates = append(candidates, r.AsGoTest(plan.AllEarlier, short))
	}
	return candidates
}

// try reports whether a candidate's samples agree with k's reference runs, and reach the change if those did.
// If so, it returns the candidate with the N and the cost that it observed.
func (c Checker) try(ctx context.Context, k *check, candidate plan.Row) (plan.Row, bool) {
	const tries = 2
	if k.reached && !c.sampleReachesChange(ctx, candidate) {
		return candidate, false
	}
	expected := estimateFromResults(k.fastest)
	if !k.disagrees() {
		expected.noise = math.Log(changeTolerance) // the reference run was not repeated
	}
	var fastest [2]runner.Result
	for range tries {
		tried, results, err := c.Try(ctx, candidate)
		if err != nil {
			break
		}
		keepFastest(&fastest, results)
		// Only a moderate difference can be noise, and so is worth another try.
		if outcome := c.compare(candidate, expected, estimateFromResults(fastest)); outcome != differs {
			return tried, outcome == agrees
		}
	}
	return candidate, false
}
