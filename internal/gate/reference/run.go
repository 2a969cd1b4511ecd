package reference

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/boardbench/boardbench/internal/cli/ui"
	"github.com/boardbench/boardbench/internal/gate/plan"
	"github.com/boardbench/boardbench/internal/gate/runner"
	"github.com/boardbench/boardbench/internal/gate/side"
)

// length is go test's own, unless the user has asked for more, or for a number of iterations.
func (c Checker) length() runner.Length {
	return runner.Length{N: c.Length.N, Time: max(c.Length.Time, plan.GoTestTime)}
}

// runAll runs the rows of one process, and again those that seem to disagree, as far as the time goes.
func (c Checker) runAll(ctx context.Context, group []*check) error {
	var broken []string // the functions that have failed or hung
	for {
		chosen, after := c.choose(filter(group, (*check).needsRun))
		if len(chosen) == 0 {
			return nil
		}
		c.Progress(fmt.Sprintf("running %s of %s as go test would", ui.Count(len(chosen), "row"), chosen[0].Plan.Package))
		failures, err := c.run(ctx, chosen, after, broken)
		if err != nil {
			return err
		}
		if failure := failures[side.New]; failure != nil && !failure.Hung && failures[side.Old] == nil {
			for _, k := range concerned(chosen, failure) {
				k.failure, k.broken = failure, true
			}
		}
		for _, failure := range filter(failures[:], func(f *runner.Failure) bool { return f != nil }) {
			broken = append(broken, runner.Function(failure.Benchmark))
			for _, k := range group {
				if k.runs == 0 && !k.broken && runner.Function(k.Plan.Sides[side.New].Name) == runner.Function(failure.Benchmark) {
					k.failure = failure
				}
			}
		}
	}
}

// concerned returns the checks whose benchmark a failure names, or all of them if it is the package's.
func concerned(checks []*check, failure *runner.Failure) []*check {
	if failure.Benchmark == checks[0].Plan.Sides[side.New].Package.ImportPath {
		return checks
	}
	return filter(checks, func(k *check) bool {
		b := k.Plan.Sides[side.New]
		return slices.Contains(append(runner.Starts(b.Name), b.Name, b.Name+b.Suffix), failure.Benchmark)
	})
}

// choose returns as many of pending as there is time to run. A run is not cut short, as it might leave files changed.
func (c Checker) choose(pending []*check) ([]*check, plan.After) {
	left := time.Until(c.Deadline) - c.Spare
	suspects := filter(pending, (*check).suspect)
	if len(suspects) == 0 {
		if c.costOf(pending, plan.AllEarlier) > left {
			left = left * 2 / 3 // the rest is for repeats
		}
		return c.within(pending, plan.AllEarlier, left), plan.AllEarlier
	}
	if c.costOf(suspects, plan.AllEarlier) <= left {
		return suspects, plan.AllEarlier
	}
	if gross := c.within(filter(suspects, (*check).gross), plan.AllEarlier, time.Until(c.Deadline)/2); len(gross) > 0 {
		return gross, plan.AllEarlier
	}
	return c.within(slices.DeleteFunc(suspects, (*check).gross), plan.Nothing, left), plan.Nothing
}

func (c Checker) within(checks []*check, after plan.After, limit time.Duration) []*check {
	for len(checks) > 0 && c.costOf(checks, after) > limit {
		checks = checks[:len(checks)-1]
	}
	return checks
}

// costOf returns about how long a run of checks takes. go test calls a benchmark a few times, with ever larger N.
func (c Checker) costOf(checks []*check, after plan.After) (cost time.Duration) {
	const calls = 3
	perRow := c.length().Time * 3 / 2
	if c.Length.N > 0 {
		perRow = c.Length.Time
	}
	for _, k := range checks {
		b := k.Plan.Sides[side.New]
		if after == plan.AllEarlier {
			cost = time.Duration(b.EarlierRows)*perRow + calls*b.EarlierTook
		}
		cost += perRow + calls*b.First.Took
	}
	if len(c.cpusFor(checks)) == 1 {
		return 2 * cost
	}
	return cost
}

// cpusFor lets the sides run at once, unless a row needs the machine to itself.
// A suspect that allocates may be one only because the collector lacked a CPU.
func (c Checker) cpusFor(checks []*check) runner.CPUs {
	needsAll := func(k *check) bool {
		allocates := k.fastest[side.Old].Values["B/op"]+k.fastest[side.New].Values["B/op"] > 0
		return allocates || k.Plan.Method.Alone != plan.Shares || c.KnownReason(k.Plan) != plan.Shares
	}
	if slices.ContainsFunc(checks, needsAll) {
		return c.CPUs[:1]
	}
	return c.CPUs
}

// run runs checks once on each side, in one process, and returns each side's failure.
func (c Checker) run(ctx context.Context, checks []*check, after plan.After, broken []string) (failures [2]*runner.Failure, err error) {
	var reports [2]runner.Report
	change := checks[0].Plan.Change
	err = c.cpusFor(checks).EachOrAlone(ctx, len(reports), func(i, cpu int, alone bool) (err error) {
		s := (i + checks[0].tries) % len(reports) // each side goes first in its turn
		job := plan.Watch(c.job(checks, s, after, broken), nil)
		if s == side.New {
			job = plan.Watch(job, change)
		}
		job.CPU = cpu
		reports[s], err = c.Runner.Run(ctx, job)
		if failure, ok := errors.AsType[*runner.Failure](err); ok && (alone || failure.Hung) {
			failures[s] = failure
			return nil
		}
		return err
	})
	trace := plan.NewTrace(change, reports[side.New])
	for _, k := range checks {
		k.tries++
		k.ranAlone = k.ranAlone || after == plan.Nothing && len(k.Plan.Sides[side.New].Earlier) > 0
		if what, met := trace.Met(k.Plan.Sides[side.New].Name); met {
			k.met, k.metWhat = true, what
		}
		old, oldErr := k.Plan.Sides[side.Old].ResultIn(reports[side.Old])
		current, newErr := k.Plan.Sides[side.New].ResultIn(reports[side.New])
		if oldErr == nil && newErr == nil {
			k.runs++
			keepFastest(&k.fastest, [2]runner.Result{old, current})
			k.agreement = c.agreementOf(k.Row, k.fastest)
		} else if f := failures[side.New]; oldErr == nil && f != nil && f.Hung && f.Benchmark == k.Plan.Sides[side.New].Name {
			k.oldN = old.N
		}
	}
	return failures, err
}

func (c Checker) job(checks []*check, s int, after plan.After, broken []string) (job runner.Job) {
	names := map[string]bool{}
	var setUp time.Duration
	for _, k := range checks {
		b := k.Plan.Sides[s]
		job = b.Job(after, c.length())
		setUp = max(setUp, b.First.Took, b.EarlierTook)
		for _, name := range job.Names {
			names[name] = true
		}
	}
	job.Names = nil
	for name := range names {
		function := runner.Function(name)
		if (function == name || !names[function]) && !slices.Contains(broken, function) {
			job.Names = append(job.Names, name)
		}
	}
	slices.Sort(job.Names)
	if c.Length.N == 0 { // a row that stops its timer in every op could take the whole budget
		job.Timeout = 15*c.length().Time + 8*setUp
	}
	return job
}
