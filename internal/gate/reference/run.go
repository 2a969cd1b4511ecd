package reference

import (
	"context"
	"fmt"
	"slices"
	"time"

	"github.com/boardbench/boardbench/internal/cli/ui"
	"github.com/boardbench/boardbench/internal/gate/plan"
	"github.com/boardbench/boardbench/internal/gate/runner"
	"github.com/boardbench/boardbench/internal/gate/side"
)

// length returns the benchtime of a reference run: go test's default,
// unless the user has asked for a longer time or a number of iterations.
func (c Checker) length() runner.Length {
	return runner.Length{N: c.Length.N, Time: max(c.Length.Time, plan.GoTestTime)}
}

// runAll runs the rows of one process, and repeats those that seem to disagree, as far as time allows.
func (c Checker) runAll(ctx context.Context, group []*check) error {
	var failedFuncs []string // those that have failed or hung, which later runs leave out
	for {
		chosen, after := c.choose(filter(group, (*check).needsRun))
		if len(chosen) == 0 {
			return nil
		}
		c.Progress(fmt.Sprintf("running %s of %s as go test would",
			ui.Count(len(chosen), "row"), chosen[0].Plan.Package))
		failures, err := c.run(ctx, chosen, after, failedFuncs)
		if err != nil {
			return err
		}
		if failure := failures[side.New]; failure != nil && !failure.Hung && failures[side.Old] == nil {
			for _, k := range namedBy(failure, chosen) {
				k.failure = failure
				k.newFailure = true
			}
		}
		for _, failure := range failures {
			if failure != nil {
				failedFuncs = append(failedFuncs, runner.Function(failure.Benchmark))
				markBlocked(group, failure)
			}
		}
	}
}

// namedBy returns the checks whose benchmark, or a parent of it, a failure names.
// If the failure names the package, it returns all of them.
func namedBy(failure *runner.Failure, checks []*check) []*check {
	if failure.Benchmark == checks[0].newSide().Package.ImportPath {
		return checks
	}
	return filter(checks, func(k *check) bool {
		b := k.newSide()
		names := append(runner.Prefixes(b.Name), b.Name, b.Name+b.Suffix)
		return slices.Contains(names, failure.Benchmark)
	})
}

// markBlocked records a failure on the rows of its function that have no result yet, as they will not run again.
func markBlocked(checks []*check, failure *runner.Failure) {
	function := runner.Function(failure.Benchmark)
	for _, k := range checks {
		if k.runs == 0 && !k.newFailure && runner.Function(k.newSide().Name) == function {
			k.failure = failure
		}
	}
}

// choose returns as many of pending as there is time to run, and what to run before them.
// It must estimate that in advance, because stopping a run midway might leave files changed.
func (c Checker) choose(pending []*check) ([]*check, plan.After) {
	limit := time.Until(c.Deadline) - c.Reserve
	toRepeat := filter(pending, (*check).mayDisagree)
	if len(toRepeat) == 0 {
		if c.costOf(pending, plan.AllEarlier) > limit {
			limit = limit * 2 / 3 // the rest is for repeats
		}
		return c.prefixWithin(pending, plan.AllEarlier, limit), plan.AllEarlier
	}
	if c.costOf(toRepeat, plan.AllEarlier) <= limit {
		return toRepeat, plan.AllEarlier
	}
	// Time is short. Gross disagreements may use the reserve; the others run without their earlier rows.
	gross := filter(toRepeat, (*check).disagreesGrossly)
	gross = c.prefixWithin(gross, plan.AllEarlier, time.Until(c.Deadline)/2)
	if len(gross) > 0 {
		return gross, plan.AllEarlier
	}
	moderate := slices.DeleteFunc(toRepeat, (*check).disagreesGrossly)
	return c.prefixWithin(moderate, plan.Nothing, limit), plan.Nothing
}

// prefixWithin returns the longest prefix of checks that can run within limit.
func (c Checker) prefixWithin(checks []*check, after plan.After, limit time.Duration) []*check {
	for len(checks) > 0 && c.costOf(checks, after) > limit {
		checks = checks[:len(checks)-1]
	}
	return checks
}

// costOf estimates how long a run of checks takes.
func (c Checker) costOf(checks []*check, after plan.After) (cost time.Duration) {
	const calls = 3 // go test calls a benchmark a few times, with increasing N, and each call repeats the set-up
	perRow := c.length().Time * 3 / 2
	if c.Length.N > 0 {
		perRow = c.Length.Time
	}
	for _, k := range checks {
		b := k.newSide()
		if after == plan.AllEarlier {
			// The earlier rows include the previous checks, so this replaces the sum so far.
			cost = time.Duration(b.EarlierRows)*perRow + calls*b.EarlierTook
		}
		cost += perRow + calls*b.First.Took
	}
	if len(c.cpusFor(checks)) == 1 {
		return 2 * cost // the sides run one after the other
	}
	return cost
}

// cpusFor returns the CPUs for the two sides' runs: only one, if a row must run alone. That includes a
// repeat of a row that allocates, which may have disagreed only because the garbage collector lacked a CPU.
func (c Checker) cpusFor(checks []*check) runner.CPUs {
	mustRunAlone := func(k *check) bool {
		allocates := k.fastest[side.Old].Values["B/op"]+k.fastest[side.New].Values["B/op"] > 0
		return allocates || !k.Plan.Method.SharesCPU() || c.KnownReason(k.Plan) != plan.NoReason
	}
	if slices.ContainsFunc(checks, mustRunAlone) {
		return c.CPUs[:1]
	}
	return c.CPUs
}

// run runs checks in one process per side, records the results, and returns each side's failure.
func (c Checker) run(
	ctx context.Context, checks []*check, after plan.After, failedFuncs []string,
) (failures [2]*runner.Failure, err error) {
	var reports [2]runner.Report
	change := checks[0].Plan.Change
	err = c.cpusFor(checks).EachWithRetry(ctx, len(reports), func(i, cpu int, alone bool) (err error) {
		s := (i + checks[0].tries) % len(reports) // alternate which side goes first
		job := c.job(checks, s, after, failedFuncs)
		job.CPU = cpu
		if s == side.New {
			job = plan.Watch(job, change)
		} else {
			job = plan.Watch(job, nil)
		}
		reports[s], err = c.Runner.Run(ctx, job)
		if failure, ok := runner.FinalFailure(err, alone); ok {
			failures[s] = failure
			return nil
		}
		return err
	})
	trace := plan.NewTrace(change, reports[side.New])
	for _, k := range checks {
		k.tries++
		if after == plan.Nothing && len(k.newSide().Earlier) > 0 {
			k.skippedEarlier = true
		}
		if hit, reached := trace.Reached(k.newSide().Name); reached {
			k.reached = true
			k.hit = hit
		}
		c.recordResults(k, reports, failures[side.New])
	}
	return failures, err
}

// recordResults updates k with its results in one run. failure is the new side's, or nil.
func (c Checker) recordResults(k *check, reports [2]runner.Report, failure *runner.Failure) {
	old, err := k.Plan.Sides[side.Old].ResultIn(reports[side.Old])
	if err != nil {
		return
	}
	current, err := k.newSide().ResultIn(reports[side.New])
	if err != nil {
		if failure != nil && failure.Hung && failure.Benchmark == k.newSide().Name {
			k.oldN = old.N
		}
		return
	}
	k.runs++
	keepFastest(&k.fastest, [2]runner.Result{side.Old: old, side.New: current})
	k.agreement = c.agreementOf(k.Row, k.fastest)
}

// job returns one job that runs all of checks on side s, except for the rows of failedFuncs.
func (c Checker) job(checks []*check, s int, after plan.After, failedFuncs []string) (job runner.Job) {
	names := map[string]bool{}
	var setUp time.Duration
	for _, k := range checks {
		b := k.Plan.Sides[s]
		job = b.Job(after, c.length()) // the rows' jobs differ only in their names
		setUp = max(setUp, b.First.Took, b.EarlierTook)
		for _, name := range job.Names {
			names[name] = true
		}
	}
	job.Names = nil
	for name := range names {
		function := runner.Function(name)
		redundant := name != function && names[function] // the whole function runs anyway
		if !redundant && !slices.Contains(failedFuncs, function) {
			job.Names = append(job.Names, name)
		}
	}
	slices.Sort(job.Names)
	if c.Length.N == 0 {
		// Without a timeout, a row that stops its timer in every op could take the whole budget.
		job.Timeout = 15*c.length().Time + 8*setUp
	}
	return job
}
