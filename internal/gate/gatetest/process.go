package gatetest

import (
	"cmp"
	"context"
	"math"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/boardbench/boardbench/internal/gate/probe"
	"github.com/boardbench/boardbench/internal/gate/runner"
	"github.com/boardbench/boardbench/internal/gate/side"
)

// maxN is go test's limit on N.
const maxN = 1e9

// A process simulates one run of a test binary.
type process struct {
	fake   *Fake
	job    runner.Job
	id     int
	state  map[string]int
	report runner.Report
}

// A timing is how long one call takes.
type timing struct {
	elapsed time.Duration // by the wall clock, including untimed work
	timed   time.Duration // what the benchmark's timer reads
	queued  time.Duration // spent waiting for a CPU
	noise   float64       // the logarithm of the error in the reported time
}

// run runs the selected benchmarks, until one fails.
func (p *process) run(ctx context.Context) error {
	const startUp = time.Millisecond
	if err := sleep(ctx, startUp); err != nil {
		return err
	}
	for _, b := range p.fake.benchmarks {
		b.Name = "Benchmark" + strings.ReplaceAll(b.Name, "#", strconv.Itoa(p.id))
		if !p.selects(b.Name) {
			continue
		}
		for range max(p.job.Count, 1) {
			if err := p.runBenchmark(ctx, b); err != nil {
				return err
			}
		}
	}
	return nil
}

func (p *process) selects(name string) bool {
	named := slices.Contains(p.job.Names, name) || slices.Contains(p.job.Names, runner.Function(name))
	return named && !slices.Contains(p.job.Omit, name)
}

// runBenchmark calls b with increasing N, as go test does, and reports the last call.
func (p *process) runBenchmark(ctx context.Context, b Benchmark) error {
	job := p.job
	began := time.Now()
	timeoutCtx, cancel := context.WithTimeout(ctx, cmp.Or(job.Timeout, time.Minute))
	defer cancel()
	n := cmp.Or(job.Probe.N, job.Length.N, 1)
	for {
		c, t := p.call(b, n)
		hung := sleep(timeoutCtx, t.elapsed) != nil
		if c.Skips && slices.Contains(job.Flags, runner.Verbose) {
			p.report.Skips[b.Name] = "not today"
		}
		switch {
		case ctx.Err() != nil || c.Skips || c.Absent:
			return context.Cause(ctx)
		case c.Fails || hung:
			return &runner.Failure{
				Benchmark: b.Name,
				Side:      job.Package.Side.Name,
				Message:   "it went wrong",
				Hung:      hung,
				Length:    job.Length,
			}
		case job.Length.N == 0 && t.timed < job.Length.Time && n < maxN:
			n = nextN(n, t.timed, job.Length.Time)
			continue
		}
		result := runner.Result{Name: b.Name, N: n, Values: p.values(c, t), Took: time.Since(began)}
		p.report.Results = append(p.report.Results, result)
		return nil
	}
}

// call calls b once and logs its activity. It returns the call's timing, but does not sleep.
func (p *process) call(b Benchmark, n int) (Call, timing) {
	f := p.fake
	others, noise := f.conditions()
	c := Call{
		New:    p.job.Package == f.Package.Sides[side.New],
		N:      n,
		State:  p.state,
		Paired: p.job.Probe.Mode == probe.Paired,
		Others: others,
	}
	b.Run(&c)

	activity := probe.Activity{Benchmark: b.Name, Wrote: c.Writes}
	if c.Hits && len(p.job.Probe.Traps.Functions) > 0 {
		activity.Trap = Changed
	}
	p.report.Activities = append(p.report.Activities, activity)

	t := timing{noise: noise}
	t.queued = time.Duration(float64(c.Work) * f.Busy / (1 - f.Busy))
	t.timed = c.Work + t.queued + c.Wait
	t.elapsed = t.timed + c.Untimed
	if c.Paired || p.job.Probe.Mode == probe.Sliced {
		t.elapsed += c.Work // the other side runs for as long
		t.timed = c.Work
		t.noise /= 10
	}
	t.timed += time.Nanosecond // so that it is never zero
	return c, t
}

// values returns the figures of a call's result line.
func (p *process) values(c Call, t timing) map[string]float64 {
	share := func(d time.Duration) float64 { return float64(d) / float64(t.timed) }
	values := map[string]float64{
		"ns/op":       float64(t.timed) / float64(c.N) * math.Exp(t.noise),
		"B/op":        c.Bytes,
		probe.Waiting: share(c.Wait),
	}
	if p.report.Watched {
		values[probe.Queued] = share(t.queued)
		values[probe.Busy] = share(c.Work + t.queued)
	}
	if c.Parallel {
		values[probe.Parallel] = 1
	}
	return values
}

// nextN returns the N that go test tries after n ops have taken less than the benchtime.
func nextN(n int, timed, benchtime time.Duration) int {
	predicted := 1.2 * float64(n) * float64(benchtime) / float64(timed)
	next := max(predicted, float64(n+1))
	return int(min(next, 100*float64(n), maxN))
}

func sleep(ctx context.Context, d time.Duration) error {
	select {
	case <-ctx.Done():
	case <-time.After(d):
	}
	return context.Cause(ctx)
}
