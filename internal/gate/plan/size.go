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

// A Sizing says how to size one row.
type Sizing struct {
	CPU int
	N   int // to use, or 0
	// Affordable is how long a sample can be, if it needs to be longer than usual.
	Affordable time.Duration
	// Failed says that the row has failed beside other work, and now has the machine to itself.
	Failed bool
}

// Size returns r with a whole Method. For a row that has failed, it tries each way in which go test might still pass.
func (p *Planner) Size(ctx context.Context, r Row, how Sizing) (Row, error) {
	r.Method = Method{Alone: cmp.Or(r.Method.Alone, p.KnownReason(r)), Calls: 2, N: cmp.Or(p.Length.N, how.N)}
	if op := min(r.Sides[side.Old].First.Ns(), r.Sides[side.New].First.Ns()); op >= float64(GoTestTime) || how.N > 0 {
		r.Method.Calls = 1 // a long sample needs no warming up
	}
	if how.Failed {
		r.Method.Alone = FailedConcurrently
	}
	sized, err := p.size(ctx, r, how)
	if !how.Failed || !runner.Failed(err) {
		return sized, err
	}
	r.Method.Alone, r.Method.Calls = FailsWhenRepeated, 1
	if sized, onceErr := p.size(ctx, r, how); onceErr == nil && p.alwaysFails(ctx, r, 2) {
		return sized, nil
	}
	if !p.alwaysFails(ctx, r, 1) {
		return r, err
	}
	for _, after := range []After{Siblings, AllEarlier} {
		r.Method.Alone = FailsAlone
		if sized, _, err := p.Try(ctx, r.AsGoTest(after, runner.Length{N: p.Length.N, Time: 3 * p.Length.Time})); err == nil {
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
	return Shares
}

// alwaysFails tells a benchmark that cannot be called so often by itself from one that fails now and then.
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

func (p *Planner) size(ctx context.Context, r Row, how Sizing) (Row, error) {
	m := r.Method
	var trials [2]*trial
	var growths [2]growth
	for s := range trials {
		trials[s] = &trial{p, r, s, how.CPU, map[int]runner.Result{}}
		if m.N == 0 {
			var err error
			if growths[s], err = trials[s].measureGrowth(ctx); err != nil {
				return r, err
			}
		}
	}
	m.MaxN = float64(m.N)
	if m.N == 0 {
		m = p.withN(m, growths, how.Affordable)
	}
	m.Length = runner.Length{N: m.N}
	for _, t := range trials {
		t.row.Method.Calls = m.Calls
		run, err := t.run(ctx, m.N)
		if err == nil && m.Alone == Shares {
			r.Method.Alone, err = t.needsWallClock(ctx, m.N)
		}
		if err != nil {
			return r, err
		}
		if r.Method.Alone == Shares && how.N == 0 && m.N > 1 && t.writesFiles(ctx, m.Length) {
			r.Method.Alone = WritesFiles
		}
		if r.Method.Alone != m.Alone {
			return p.size(ctx, r, how) // one CPU has distorted its times
		}
		m.OneProc = m.OneProc || run.Values["B/op"]*float64(m.N) >= collected
		m.Cost += run.Took
	}
	m.Sliced = (m.Alone == Parallel || m.Alone == OtherThreads) && trials[side.Old].canBeSliced(ctx, m.N) && trials[side.New].canBeSliced(ctx, m.N)
	r.Method = m
	return r, nil
}

// canBeSliced reports whether a sample keeps a CPU busy, as a sleep would go on while it is stopped, and writes no shared file.
func (t *trial) canBeSliced(ctx context.Context, n int) bool {
	const leastBusy = 0.8
	b := t.row.Sides[t.side]
	job := b.Job(Nothing, runner.Length{N: (n + 3) / 4})
	job.CPU = t.cpu
	result, report, err := b.Run(ctx, t.Runner, Watch(job, nil))
	timesItself := result.Values[probe.OwnTime] != 0 || t.isGated(t.row)
	return err == nil && result.Values[probe.Busy] >= leastBusy && !timesItself && !wroteFiles(report, b.Name)
}

func (p *Planner) isGated(r Row) bool {
	return slices.ContainsFunc(p.Gates, func(unit string) bool {
		_, ok := r.Sides[side.New].First.Values[unit]
		return ok
	})
}

func (p *Planner) withN(m Method, growths [2]growth, affordable time.Duration) Method {
	const longestRun = 30 // in samples
	old, current := growths[side.Old], growths[side.New]
	m.N = commonN(p.Length.Time, old, current)
	if m.Alone == Parallel || m.Alone == OtherThreads { // how its threads happen to start and end weighs too much in a few slices
		m.N = max(m.N, int(min(3*float64(p.Length.Time)/max(old.perOp, current.perOp, minPerOp), old.maxN, current.maxN)))
	}
	m.MaxN = min(longestRun*min(old.maxN, current.maxN), maxN)

	// By the wall clock, a young heap's first collections cost both sides the same, and hide a change in what they allocate.
	length := min(affordable, GoTestTime/2)
	longer := min(float64(length)/max(old.perOp, current.perOp, minPerOp), old.maxN, current.maxN)
	if m.Alone != Shares && longer > float64(m.N) && longer*max(old.bytes, current.bytes) >= collected {
		m.N = int(longer)
		if length >= GoTestTime/5 {
			m.Calls = 1
		}
	}
	return m
}

// needsWallClock says why the CPU clock would not see all of a sample's time.
// A busy machine can only make a row seem to wait, so the best of a few runs counts.
func (t *trial) needsWallClock(ctx context.Context, n int) (reason Reason, err error) {
	const tries, maxWaiting, maxElsewhere = 6, 0.01, 0.05
	began := time.Now()
	for try := 0; try < tries && (try < 2 || time.Since(began) < GoTestTime); try++ {
		run, err := t.run(ctx, n)
		delete(t.runs, n)
		switch elsewhere := run.Values[probe.Elsewhere]; {
		case err != nil:
			return Shares, err
		case run.Values[probe.OwnTime] != 0:
			return OwnTime, nil
		case elsewhere > 10*maxElsewhere && reason != Shares:
			return Parallel, nil
		case run.Values[probe.Waiting] > 0.5 && reason != Shares:
			return reason, nil
		case elsewhere > maxElsewhere:
			reason = OtherThreads
		case run.Values[probe.Waiting] > maxWaiting:
			reason = Waits
		default:
			return Shares, nil
		}
	}
	return reason, nil
}

// writesFiles reports whether a sample writes what other samples could see, which the first op alone may not.
func (t *trial) writesFiles(ctx context.Context, length runner.Length) bool {
	b := t.row.Sides[t.side]
	job := b.Job(Nothing, length)
	job.CPU = t.cpu
	report, _ := t.Runner.Run(ctx, Watch(job, nil)) // a failure is for sampling to report
	return wroteFiles(report, b.Name)
}

// GuessCost stands in for the Cost of a row that is not sized.
func (p *Planner) GuessCost(r Row) (cost time.Duration) {
	for _, b := range r.Sides {
		op := time.Duration(math.Min(b.First.Ns()*float64(max(p.Length.N, 1)), 1e18))
		call := max(op, p.Length.Time)
		if runner.Function(b.Name) == b.Name { // of a sub-benchmark, the first run's time says too little
			call = max(call, b.First.Took)
		}
		cost += call
		if op < GoTestTime {
			cost += call // to warm up
		}
	}
	return cost
}
