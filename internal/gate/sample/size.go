package sample

import (
	"context"
	"errors"
	"math"
	"time"

	"github.com/boardbench/boardbench/internal/gate/harness"
	"github.com/boardbench/boardbench/internal/gate/probe"
)

const (
	// goTestTime is go test's own benchtime. No sample needs to be longer to mean the same.
	goTestTime = time.Second
	mostN      = 1e9
	// collected is the garbage in a sample, in bytes, with which a young heap may be collected.
	collected = 1 << 20
)

// A trial runs one side of a row, to learn how to sample it.
type trial struct {
	*Sampler
	row     *Row
	side    int
	request probe.Request
	runs    map[int]trialRun // by N
}

type trialRun struct {
	harness.Result
	timed   float64 // nanoseconds in all
	elapsed time.Duration
}

// run returns the warm result of n iterations.
func (t *trial) run(ctx context.Context, n int) (trialRun, error) {
	if run, ok := t.runs[n]; ok {
		return run, nil
	}
	subject := t.row.Sides[t.side]
	job := subject.Job(t.Settings, harness.Times(n))
	job.Count, job.Probe = t.row.calls, t.request
	report, err := subject.Run(ctx, job)
	if err != nil {
		return trialRun{}, err
	}
	t.row.Cost = max(t.row.Cost, 2*report.Elapsed) // in case the time runs out
	warm := report.Results[len(report.Results)-1]
	t.runs[n] = trialRun{warm, warm.Values["ns/op"] * float64(n), report.Elapsed}
	return t.runs[n], nil
}

// A growth is how a benchmark's time depends on N, in nanoseconds.
type growth struct {
	perOp float64
	fixed float64 // set-up that the timer is not reset after
	mostN float64 // past which what is not timed takes too long
	bytes float64 // allocated in an op
	setUp float64 // of a call, with its share of starting the process
}

// measureGrowth raises N until the time is clearly that of the ops.
func (t *trial) measureGrowth(ctx context.Context) (growth, error) {
	first, err := t.run(ctx, 1)
	if err != nil || first.timed >= float64(goTestTime) {
		return growth{perOp: first.timed, mostN: 1}, err
	}
	target := max(float64(t.Benchtime), 2*first.timed)
	// Stopping the timer in every op can take a thousand times as long as the op.
	patience := float64(max(10*t.Benchtime, first.elapsed))
	n, last := 1.0, first
	untimed := 0.0
	for n == 1 || (last.timed < min(0.75*target, max(target/4, 20*first.timed)) && untimed < patience && n < mostN) {
		n = math.Ceil(min(n*min(target/max(last.timed, 1), 1000, max(4, patience/max(untimed, 1))), mostN))
		if last, err = t.run(ctx, int(n)); err != nil {
			return growth{}, err
		}
		untimed = float64(last.elapsed-first.elapsed) - float64(t.row.calls)*(last.timed-first.timed)
	}
	g := growth{perOp: max(last.timed-first.timed, 0) / (n - 1), mostN: mostN, bytes: last.Values["B/op"]}
	g.setUp = float64(first.elapsed)/float64(t.row.calls) - first.timed
	if untimed > patience {
		g.mostN = n * patience / untimed
	}
	if g.perOp < 0.01 { // it takes no notice of N
		return growth{perOp: first.timed, mostN: 1}, nil
	}
	g.fixed, err = t.fixedCost(ctx, g.perOp)
	return g, err
}

// fixedCost returns what one op takes beyond its share. That makes samples
// longer, and noise can look like it, so the least of a few runs counts.
func (t *trial) fixedCost(ctx context.Context, perOp float64) (float64, error) {
	const tries = 3
	fixed := math.Inf(1)
	for range tries {
		run, err := t.run(ctx, 1)
		if fixed = min(fixed, run.timed-perOp); err != nil || fixed < 2*perOp || 100*fixed < float64(t.Benchtime) {
			return 0, err
		}
		delete(t.runs, 1)
	}
	return fixed, nil
}

// commonN makes a sample last for the benchtime, or for longer where a fixed
// cost would else weigh far more than it does in go test's second.
func commonN(benchtime time.Duration, old, current growth) int {
	larger, smaller := max(old.fixed, current.fixed), min(old.fixed, current.fixed)
	outweighs := 10 * larger
	if larger > 2*smaller {
		outweighs = 100 * (larger - smaller) // or the difference would read as a change
	}
	// Beside a long set-up, a longer sample is almost free.
	free := min(min(old.setUp, current.setUp)/2, 5*float64(benchtime))
	perOp := max(old.perOp, current.perOp, 0.01)
	n := max(float64(benchtime), free, min(outweighs, float64(goTestTime))) / perOp
	// A collection more or less weighs too much in a sample that has only a few.
	if n*max(old.bytes, current.bytes) >= collected {
		n = max(n, 3*float64(benchtime)/perOp)
	}
	return int(max(math.Round(min(n, old.mostN, current.mostN)), 1))
}

// size fixes r's N, and chooses its clock.
func (s *Sampler) size(ctx context.Context, cpu int, r *Row) error {
	r.calls = 2
	if min(r.Sides[0].First.Values["ns/op"], r.Sides[1].First.Values["ns/op"]) >= float64(goTestTime) {
		r.calls = 1 // go test would not warm up either
	}
	err := s.trySize(ctx, cpu, r)
	if failure, ok := errors.AsType[*harness.Failure](err); ok && !failure.Hung && r.Alone != "" && r.calls > 1 {
		r.calls = 1
		if s.trySize(ctx, cpu, r) == nil && s.failsWhenRepeated(ctx, r) {
			r.Alone = "it cannot be called twice"
			s.warn("Rows that fail when they are called twice in one process were not warmed up: ", r)
			return nil
		}
	}
	return err
}

// failsWhenRepeated tells a benchmark that registers something, say, from one that fails now and then.
func (s *Sampler) failsWhenRepeated(ctx context.Context, r *Row) bool {
	const tries = 3
	for _, subject := range r.Sides {
		job := subject.Job(s.Settings, harness.Times(1))
		job.Count = 2
		failures := 0
		for range tries {
			if _, err := subject.Run(ctx, job); err != nil {
				failures++
			}
		}
		if failures < tries {
			return false
		}
	}
	return true
}

func (s *Sampler) trySize(ctx context.Context, cpu int, r *Row) error {
	var request probe.Request
	if r.Alone == "" {
		request = probe.Request{Mode: probe.Trial, CPU: cpu}
	}
	var trials [2]*trial
	var growths [2]growth
	for side := range trials {
		trials[side] = &trial{s, r, side, request, map[int]trialRun{}}
		if r.N = s.Iterations; r.N == 0 {
			var err error
			if growths[side], err = trials[side].measureGrowth(ctx); err != nil {
				return err
			}
		}
	}
	if r.MostN = float64(r.N); r.N == 0 {
		const patience = 30
		r.N, r.MostN = commonN(s.Benchtime, growths[0], growths[1]), min(patience*min(growths[0].mostN, growths[1].mostN), mostN)
	}
	var cost time.Duration
	for _, t := range trials {
		run, err := t.run(ctx, r.N)
		r.collects = r.collects || run.Values["B/op"]*float64(r.N) >= collected
		if cost += run.elapsed; err == nil && r.Alone == "" {
			if r.Alone, err = t.needsWallClock(ctx); r.Alone != "" {
				return s.trySize(ctx, cpu, r) // one CPU has distorted its times
			}
		}
		if err != nil {
			return err
		}
	}
	r.Cost = cost
	return nil
}

// needsWallClock says why the CPU clock would not see all of a sample's time, or returns "".
// A busy machine can only make a row seem to wait, so the best of a few runs counts.
func (t *trial) needsWallClock(ctx context.Context) (reason string, err error) {
	const tries, mostWaiting, mostElsewhere = 6, 0.01, 0.05
	for range tries {
		run, err := t.run(ctx, t.row.N)
		delete(t.runs, t.row.N)
		switch elsewhere := run.Values[probe.Elsewhere]; {
		case err != nil:
			return "", err
		case run.Values[probe.OwnTime] != 0:
			return "it reports a time of its own", nil
		case elsewhere > 10*mostElsewhere && reason != "":
			return "it runs in parallel", nil
		case run.Values[probe.Waiting] > 0.5 && reason != "":
			return reason, nil
		case elsewhere > mostElsewhere:
			reason = "it runs in parallel, or stops its timer very often"
		case run.Values[probe.Waiting] > mostWaiting:
			reason = "it sleeps or waits"
		default:
			return "", nil
		}
	}
	return reason, nil
}
