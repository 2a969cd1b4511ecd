package plan

import (
	"context"
	"math"
	"time"

	"github.com/boardbench/boardbench/internal/gate/probe"
	"github.com/boardbench/boardbench/internal/gate/runner"
)

const (
	maxN     = 1e9
	minPerOp = 0.01 // nanoseconds
	// collected is the bytes that a sample must allocate for a young heap to be collected.
	collected = 1 << 20
)

// A trial runs one side of a row, to learn how to sample it.
type trial struct {
	*Planner
	row  Row
	side int
	cpu  int
	runs map[int]runner.Result // by N
}

// run returns the warm result of n iterations. Its Took is that of the whole process.
func (t *trial) run(ctx context.Context, n int) (runner.Result, error) {
	if result, ok := t.runs[n]; ok {
		return result, nil
	}
	job := t.row.Job(t.side)
	job.Length, job.CPU = runner.Length{N: n}, t.cpu
	if t.row.Method.Alone == Shares {
		job.Probe.Mode = probe.Trial
	}
	result, report, err := t.row.Sides[t.side].Run(ctx, t.Runner, job)
	if err == nil {
		result.Took = report.Elapsed
		t.runs[n] = result
	}
	return result, err
}

// timed returns the nanoseconds of all of a result's ops.
func timed(r runner.Result) float64 { return r.Ns() * float64(r.N) }

// A growth is how a benchmark's time depends on N, in nanoseconds.
type growth struct {
	perOp float64
	fixed float64 // set-up that the timer is not reset after
	maxN  float64 // past which what is not timed takes too long
	bytes float64 // allocated in an op
	setUp float64 // of a call, with its share of starting the process
}

// measureGrowth raises N until the time is clearly that of the ops.
func (t *trial) measureGrowth(ctx context.Context) (growth, error) {
	first, err := t.run(ctx, 1)
	if err != nil || timed(first) >= float64(GoTestTime) {
		return growth{perOp: timed(first), maxN: 1}, err
	}
	target := max(float64(t.Length.Time), 2*timed(first))
	// Stopping the timer in every op can take a thousand times as long as the op.
	maxUntimed := float64(max(10*t.Length.Time, first.Took))
	n, last := 1.0, first
	untimed := 0.0
	for n == 1 || (timed(last) < min(0.75*target, max(target/4, 20*timed(first))) && untimed < maxUntimed && n < maxN) {
		n = math.Ceil(min(n*min(target/max(timed(last), 1), 1000, max(4, maxUntimed/max(untimed, 1))), maxN))
		if last, err = t.run(ctx, int(n)); err != nil {
			return growth{}, err
		}
		untimed = float64(last.Took-first.Took) - float64(t.row.Method.Calls)*(timed(last)-timed(first))
	}
	g := growth{perOp: max(timed(last)-timed(first), 0) / (n - 1), maxN: maxN, bytes: last.Values["B/op"]}
	g.setUp = float64(first.Took)/float64(t.row.Method.Calls) - timed(first)
	if untimed > maxUntimed {
		g.maxN = n * maxUntimed / untimed
	}
	if g.perOp < minPerOp { // it takes no notice of N
		return growth{perOp: timed(first), maxN: 1}, nil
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
		if fixed = min(fixed, timed(run)-perOp); err != nil || fixed < 2*perOp || 100*fixed < float64(t.Length.Time) {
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
	perOp := max(old.perOp, current.perOp, minPerOp)
	n := max(float64(benchtime), free, min(outweighs, float64(GoTestTime))) / perOp
	// A collection more or less weighs too much in a sample that has only a few.
	if n*max(old.bytes, current.bytes) >= collected {
		n = max(n, 3*float64(benchtime)/perOp)
	}
	return int(max(math.Round(min(n, old.maxN, current.maxN)), 1))
}
