package gatetest

import (
	"cmp"
	"context"
	"maps"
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
	fake    *Fake
	job     runner.Job
	pairing probe.Pairing
	id      int
	state   map[string]int
	report  runner.Report
}

// run runs the selected benchmarks, until one fails.
func (p *process) run(ctx context.Context) error {
	const startUp = time.Millisecond
	if err := sleep(ctx, startUp); err != nil {
		return err
	}
	for _, b := range p.fake.benchmarks {
		b.Name = "Benchmark" + strings.ReplaceAll(b.Name, "#", strconv.Itoa(p.id))
		length, isRow := p.job.Rows[b.Name]
		if !isRow && (!slices.Contains(p.job.Funcs, runner.Function(b.Name)) || slices.Contains(p.job.Omit, b.Name)) {
			continue
		}
		for range max(p.job.Count, 1) {
			if err := p.runBenchmark(ctx, b, cmp.Or(length, p.job.Length)); err != nil {
				return err
			}
		}
	}
	return nil
}

// runBenchmark calls b with increasing N, as go test does, and reports the last call.
func (p *process) runBenchmark(ctx context.Context, b Benchmark, length runner.Length) error {
	var took time.Duration
	timeout := cmp.Or(p.job.Timeout, time.Minute)
	for n := cmp.Or(length.N, 1); ; {
		c, values := p.call(b, n)
		elapsed := min(c.Work+c.Wait+c.Untimed, timeout-took)
		took += elapsed
		if p.pairing != probe.Apart {
			elapsed *= 2 // the other side runs for as long
		}
		if c.Skips && slices.Contains(p.job.Flags, runner.Verbose) {
			p.report.Skips[b.Name] = "not today"
		}
		switch timed := c.Work + c.Wait + 1; {
		case sleep(ctx, elapsed) != nil || c.Skips || c.Absent:
			return context.Cause(ctx)
		case c.Fails || took == timeout:
			name := p.job.Package.Side.Name
			return &runner.Failure{Benchmark: b.Name, Side: name, Message: "it went wrong", Hung: took == timeout}
		case length.N == 0 && timed < length.Time && n < maxN:
			n = nextN(n, timed, length.Time)
			continue
		case p.pairing == probe.OneCPU:
			took *= 2
		}
		p.report.Results = append(p.report.Results, runner.Result{Name: b.Name, N: n, Values: values, Took: took})
		return nil
	}
}

// call calls b once and logs its activity. It returns the figures of its result line, but does not sleep.
func (p *process) call(b Benchmark, n int) (Call, map[string]float64) {
	others, noise := p.fake.conditions()
	isNew := p.job.Package == p.fake.Package.Sides[side.New]
	c := Call{New: isNew, N: n, State: p.state, Pairing: p.pairing, Others: others}
	b.Run(&c)

	if p.job.Watch != nil {
		activity := probe.Activity{Benchmark: b.Name, Wrote: c.Writes}
		if c.Hits && len(p.job.Watch.Functions) > 0 {
			activity.Trap = Changed
		}
		p.report.Activities = append(p.report.Activities, activity)
	}
	values := map[string]float64{"B/op": c.Bytes, probe.Heap: c.Heap, probe.Live: c.Heap}
	timed := c.Work + c.Wait
	switch p.pairing {
	case probe.OneCPU:
		timed, noise = c.Work, noise/10
		values[probe.Missed] = float64(c.Wait) / float64(n)
	case probe.Turns:
		noise /= 5
		if c.Stalls {
			values[probe.Stalled] = 1
		}
	case probe.Apart:
	}
	values["ns/op"] = float64(timed+1) / float64(n) * math.Exp(noise) // never zero
	maps.Copy(values, c.Units)
	return c, values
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
