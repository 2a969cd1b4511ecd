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
	// gcTriggerBytes is about how much a fresh process must allocate to trigger a garbage collection.
	gcTriggerBytes = 1 << 20
)

// A trial runs one side of a row, to learn how to sample it.
type trial struct {
	*Planner
	row  Row
	side int
	cpu  int
	runs map[int]runner.Result // cached results, by N
}

func (p *Planner) newTrial(r Row, side, cpu int) *trial {
	return &trial{Planner: p, row: r, side: side, cpu: cpu, runs: map[int]runner.Result{}}
}

// run returns the result of n iterations, after any warm-up. Its Took covers the whole process.
func (t *trial) run(ctx context.Context, n int) (runner.Result, error) {
	if result, ok := t.runs[n]; ok {
		return result, nil
	}
	job := t.row.Job(t.side)
	job.Length = runner.Length{N: n}
	job.CPU = t.cpu
	if t.row.Method.SharesCPU() {
		job.Probe.Mode = probe.Trial
	}
	result, report, err := t.row.Sides[t.side].Run(ctx, t.Runner, job)
	if err == nil {
		result.Took = report.Elapsed
		t.runs[n] = result
	}
	return result, err
}

// totalNs returns the time of all of a result's ops.
func totalNs(r runner.Result) float64 { return r.Ns() * float64(r.N) }

// A growth models how a benchmark's time depends on N. Times are in nanoseconds.
type growth struct {
	perOp float64
	fixed float64 // set-up that is timed, because the timer is not reset after it
	setUp float64 // untimed set-up per call, including its share of process start-up
	maxN  float64 // above this, the untimed work takes too long
	bytes float64 // allocated per op
}

// measureGrowth raises N until the ops clearly dominate the measured time.
func (t *trial) measureGrowth(ctx context.Context) (growth, error) {
	const maxFactor = 1000 // by which N rises in one step
	first, err := t.run(ctx, 1)
	firstNs := totalNs(first)
	singleOp := growth{perOp: firstNs, maxN: 1}
	if err != nil || firstNs >= float64(GoTestTime) {
		return singleOp, err
	}
	calls := float64(t.row.Method.Calls)
	targetNs := max(float64(t.Length.Time), 2*firstNs)
	enoughNs := min(0.75*targetNs, max(targetNs/4, 20*firstNs))
	// Stopping the timer in every op can take a thousand times as long as the op.
	maxUntimed := float64(max(10*t.Length.Time, first.Took))

	last := first
	n := 1.0
	untimed := 0.0
	for n == 1 || (totalNs(last) < enoughNs && untimed < maxUntimed && n < maxN) {
		toTarget := targetNs / max(totalNs(last), 1)
		toUntimedLimit := max(4, maxUntimed/max(untimed, 1))
		factor := min(toTarget, toUntimedLimit, maxFactor)
		n = math.Ceil(min(n*factor, maxN))
		last, err = t.run(ctx, int(n))
		if err != nil {
			return growth{}, err
		}
		untimed = float64(last.Took-first.Took) - calls*(totalNs(last)-firstNs)
	}
	g := growth{
		perOp: max(totalNs(last)-firstNs, 0) / (n - 1),
		setUp: float64(first.Took)/calls - firstNs,
		maxN:  maxN,
		bytes: last.Values["B/op"],
	}
	if untimed > maxUntimed {
		g.maxN = n * maxUntimed / untimed
	}
	if g.perOp < minPerOp { // the benchmark ignores N
		return singleOp, nil
	}
	g.fixed, err = t.fixedCost(ctx, g.perOp)
	return g, err
}

// fixedCost returns by how much a run of one op exceeds perOp, or 0 if that is negligible.
// A fixed cost makes samples longer, and noise can look like one, so the minimum of a few runs counts.
func (t *trial) fixedCost(ctx context.Context, perOp float64) (float64, error) {
	const tries = 3
	fixed := math.Inf(1)
	for range tries {
		run, err := t.run(ctx, 1)
		if err != nil {
			return 0, err
		}
		fixed = min(fixed, totalNs(run)-perOp)
		if fixed < 2*perOp || 100*fixed < float64(t.Length.Time) {
			return 0, nil
		}
		delete(t.runs, 1) // so that the next try runs again
	}
	return fixed, nil
}

// commonN returns the N for both sides. A sample lasts for the benchtime, or longer
// if a fixed cost would otherwise weigh far more than it does in go test's one second.
func commonN(benchtime time.Duration, old, current growth) int {
	larger, smaller := max(old.fixed, current.fixed), min(old.fixed, current.fixed)
	toAmortize := 10 * larger
	if larger > 2*smaller {
		toAmortize = 100 * (larger - smaller) // otherwise the difference would look like a change
	}
	toAmortize = min(toAmortize, float64(GoTestTime))
	// If set-up takes long anyway, a longer sample is almost free.
	setUp := min(old.setUp, current.setUp)
	almostFree := min(setUp/2, 5*float64(benchtime))

	perOp := max(old.perOp, current.perOp, minPerOp)
	n := max(float64(benchtime), almostFree, toAmortize) / perOp
	// In a sample with only a few garbage collections, one more or fewer has too much weight.
	if n*max(old.bytes, current.bytes) >= gcTriggerBytes {
		n = max(n, 3*float64(benchtime)/perOp)
	}
	n = min(n, old.maxN, current.maxN)
	return int(max(math.Round(n), 1))
}
