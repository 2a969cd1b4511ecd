package plan

import (
	"cmp"
	"context"
	"math"
	"slices"
	"time"

	"github.com/boardbench/boardbench/internal/gate/probe"
	"github.com/boardbench/boardbench/internal/gate/runner"
	"github.com/boardbench/boardbench/internal/gate/side"
)

// A Sizing holds the options for sizing one row.
type Sizing struct {
	CPU int
	N   int // the iterations of a sample, or 0 to have them chosen
	// Affordable is how long a sample may be, if it needs to be longer than usual.
	Affordable time.Duration
	// Failed says that the row has failed while other benchmarks were running, and now runs alone.
	Failed bool
}

// Size returns r with a complete Method. If the row has failed before and
// fails again, Size tries each way in which it might still pass under go test.
func (p *Planner) Size(ctx context.Context, r Row, opts Sizing) (Row, error) {
	r.Method = Method{
		Alone: cmp.Or(r.Method.Alone, p.KnownReason(r)),
		Calls: 2,
		N:     cmp.Or(p.Length.N, opts.N),
	}
	fasterOp := min(r.Sides[side.Old].First.Ns(), r.Sides[side.New].First.Ns())
	if fasterOp >= float64(GoTestTime) || opts.N > 0 {
		r.Method.Calls = 1 // a long sample needs no warm-up
	}
	if opts.Failed {
		r.Method.Alone = FailedConcurrently
	}
	sized, err := p.sizeByTrials(ctx, r, opts)
	if !opts.Failed || !runner.Retryable(err) {
		return sized, err
	}

	// It may pass if it is called only once.
	r.Method.Alone = FailsWhenRepeated
	r.Method.Calls = 1
	sized, onceErr := p.sizeByTrials(ctx, r, opts)
	if onceErr == nil && p.alwaysFails(ctx, r, 2) {
		return sized, nil
	}
	if !p.alwaysFails(ctx, r, 1) {
		return r, err
	}

	// It may depend on the rows before it.
	r.Method.Alone = FailsAlone
	length := runner.Length{N: p.Length.N, Time: 3 * p.Length.Time}
	for _, after := range []After{Siblings, AllEarlier} {
		if sized, _, err := p.Try(ctx, r.AsGoTest(after, length)); err == nil {
			return sized, nil
		}
	}
	return r, err
}

// KnownReason returns why r cannot share a CPU, as far as that is known without a trial.
func (p *Planner) KnownReason(r Row) Reason {
	old, current := r.Sides[side.Old], r.Sides[side.New]
	switch {
	case cmp.Or(p.NoClock, old.Package.Toolchain.NoProbe, current.Package.Toolchain.NoProbe) != nil:
		return NoCPUClock
	case old.First.Values[probe.Parallel] != 0 || current.First.Values[probe.Parallel] != 0:
		return Parallel
	case p.isGated(r):
		return GatedUnit
	}
	return NoReason
}

// alwaysFails reports whether a side of r fails every time that it runs by itself with
// this many calls. That distinguishes a systematic failure from an intermittent one.
func (p *Planner) alwaysFails(ctx context.Context, r Row, calls int) bool {
	const tries = 3
	return slices.ContainsFunc(r.Sides[:], func(b Benchmark) bool {
		job := b.Job(Nothing, runner.Length{N: 1})
		job.Count = calls
		for range tries {
			if _, _, err := b.Run(ctx, p.Runner, job); err == nil {
				return false
			}
		}
		return true
	})
}

// sizeByTrials chooses N, the clock and the rest of r's Method from trial runs of both sides.
func (p *Planner) sizeByTrials(ctx context.Context, r Row, opts Sizing) (Row, error) {
	trials := [2]*trial{
		side.Old: p.newTrial(r, side.Old, opts.CPU),
		side.New: p.newTrial(r, side.New, opts.CPU),
	}
	m := r.Method
	m.MaxN = float64(m.N)
	if m.N == 0 {
		old, err := trials[side.Old].measureGrowth(ctx)
		if err != nil {
			return r, err
		}
		current, err := trials[side.New].measureGrowth(ctx)
		if err != nil {
			return r, err
		}
		m = p.chooseN(m, old, current, opts.Affordable)
	}
	m.Length = runner.Length{N: m.N}
	for _, t := range trials {
		t.row.Method.Calls = m.Calls
		run, err := t.run(ctx, m.N)
		if err == nil && m.SharesCPU() {
			r.Method.Alone, err = t.wallClockReason(ctx, m.N)
		}
		if err != nil {
			return r, err
		}
		if r.Method.SharesCPU() && opts.N == 0 && m.N > 1 && t.writesFiles(ctx, m.Length) {
			r.Method.Alone = WritesFiles
		}
		if r.Method.Alone != m.Alone {
			return p.sizeByTrials(ctx, r, opts) // start again, as pinning to one CPU has distorted the times
		}
		if run.Values["B/op"]*float64(m.N) >= gcTriggerBytes {
			m.OneProc = true
		}
		m.Cost += run.Took
	}
	m.Sliced = m.multithreaded() && trials[side.Old].canBeSliced(ctx, m.N) && trials[side.New].canBeSliced(ctx, m.N)
	r.Method = m
	return r, nil
}

// canBeSliced reports whether a sample of n iterations can run in time slices. It must keep a CPU busy,
// because a sleep continues while the process is stopped. It must not time itself or write shared files.
func (t *trial) canBeSliced(ctx context.Context, n int) bool {
	const minBusy = 0.8
	b := t.row.Sides[t.side]
	job := b.Job(Nothing, runner.Length{N: quarter(n)})
	job.CPU = t.cpu
	result, report, err := b.Run(ctx, t.Runner, Watch(job, nil))
	timesItself := result.Values[probe.OwnTime] != 0 || t.isGated(t.row)
	return err == nil && result.Values[probe.Busy] >= minBusy && !timesItself && !wroteFiles(report, b.Name)
}

// quarter returns n/4, rounded up.
func quarter(n int) int { return (n + 3) / 4 }

// isGated reports whether r reports a custom unit that counts as a regression.
func (p *Planner) isGated(r Row) bool {
	return slices.ContainsFunc(p.Gates, func(unit string) bool {
		_, ok := r.Sides[side.New].First.Values[unit]
		return ok
	})
}

// chooseN returns m with N and MaxN set, and without a warm-up call if a sample is long.
func (p *Planner) chooseN(m Method, old, current growth, affordable time.Duration) Method {
	const longestRun = 30 // in samples
	perOp := max(old.perOp, current.perOp, minPerOp)
	limit := min(old.maxN, current.maxN)
	opsIn := func(d time.Duration) float64 { return min(float64(d)/perOp, limit) }

	m.N = commonN(p.Length.Time, old, current)
	if m.multithreaded() {
		// In only a few time slices, the way that threads happen to start and end has too much weight.
		m.N = max(m.N, int(opsIn(3*p.Length.Time)))
	}
	m.MaxN = min(longestRun*limit, maxN)

	// By the wall clock, a fresh heap's first collections cost both sides the
	// same, and hide a change in allocation. So such a row gets longer samples.
	length := min(affordable, GoTestTime/2)
	longerN := opsIn(length)
	triggersGC := longerN*max(old.bytes, current.bytes) >= gcTriggerBytes
	if !m.SharesCPU() && longerN > float64(m.N) && triggersGC {
		m.N = int(longerN)
		if length >= GoTestTime/5 {
			m.Calls = 1
		}
	}
	return m
}

// wallClockReason returns why the CPU clock would miss part of a sample's time, or the zero Reason.
// A busy machine can make a row appear to wait, but not the reverse, so the best of a few runs counts.
func (t *trial) wallClockReason(ctx context.Context, n int) (reason Reason, err error) {
	const (
		minTries     = 2
		maxTries     = 6
		maxWaiting   = 0.01 // the share of the time spent blocked
		maxElsewhere = 0.05 // the share of the CPU time on other threads
		clearShare   = 0.5  // a share that noise cannot explain, after an earlier run over the limit
	)
	began := time.Now()
	for try := range maxTries {
		if try >= minTries && time.Since(began) >= GoTestTime {
			break
		}
		run, err := t.run(ctx, n)
		delete(t.runs, n) // so that the next try runs again
		elsewhere, waiting := run.Values[probe.OtherThreads], run.Values[probe.Waiting]
		switch {
		case err != nil:
			return NoReason, err
		case run.Values[probe.OwnTime] != 0:
			return OwnTime, nil
		case elsewhere > clearShare && reason != NoReason:
			return Parallel, nil
		case waiting > clearShare && reason != NoReason:
			return reason, nil
		case elsewhere > maxElsewhere:
			reason = OtherThreads
		case waiting > maxWaiting:
			reason = Waits
		default:
			return NoReason, nil
		}
	}
	return reason, nil
}

// writesFiles reports whether a whole sample writes files that other samples could see.
// The listing can miss that, as it runs only one op.
func (t *trial) writesFiles(ctx context.Context, length runner.Length) bool {
	b := t.row.Sides[t.side]
	job := b.Job(Nothing, length)
	job.CPU = t.cpu
	report, _ := t.Runner.Run(ctx, Watch(job, nil)) // sampling will report any failure
	return wroteFiles(report, b.Name)
}

// GuessCost estimates Method.Cost for a row that is not yet sized.
func (p *Planner) GuessCost(r Row) (cost time.Duration) {
	const maxNs = 1e18 // avoids overflowing a Duration
	for _, b := range r.Sides {
		ns := b.First.Ns() * float64(max(p.Length.N, 1))
		opsTime := time.Duration(math.Min(ns, maxNs))
		call := max(opsTime, p.Length.Time)
		if runner.Function(b.Name) == b.Name { // for a sub-benchmark, the first run's duration is a poor guide
			call = max(call, b.First.Took)
		}
		cost += call
		if opsTime < GoTestTime {
			cost += call // the warm-up call
		}
	}
	return cost
}
