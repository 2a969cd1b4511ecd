// Package gatetest has a fake runner, for tests of planning, sampling and
// bisecting. Its benchmarks sleep for their cost, so use it in a synctest bubble.
package gatetest

import (
	"cmp"
	"context"
	"math"
	"math/rand/v2"
	"slices"
	"strconv"
	"strings"
	"sync"
	"time"

	"golang.org/x/sync/errgroup"

	"github.com/boardbench/boardbench/internal/gate/build"
	"github.com/boardbench/boardbench/internal/gate/plan"
	"github.com/boardbench/boardbench/internal/gate/probe"
	"github.com/boardbench/boardbench/internal/gate/reach"
	"github.com/boardbench/boardbench/internal/gate/runner"
	"github.com/boardbench/boardbench/internal/gate/side"
)

// A Benchmark is a row of the fake package. A # in its name stands for the number of the process.
type Benchmark struct {
	Name string // without "Benchmark"
	Run  func(*Call)
}

// A Call is one call of a benchmark, which fills in what it does.
type Call struct {
	New    bool // the side
	N      int
	State  map[string]int // of the process
	Paired bool
	Others int // processes that are running

	Work, Wait, Untimed time.Duration // for all N ops
	Bytes               float64       // for each
	Hits                bool          // the changed function
	Writes, Parallel    bool
	Fails, Skips        bool
	Absent              bool // this side does not have it
}

// Ops sets the work to N times what an op takes on this side.
func (c *Call) Ops(old, current time.Duration) {
	c.Work = time.Duration(c.N) * old
	if c.New {
		c.Work = time.Duration(c.N) * current
	}
}

// Changed is the name of the changed function.
const Changed = "m.changed"

// A Fake is a runner.Runner for one package, of which one function has changed.
type Fake struct {
	Package plan.Package
	Noise   float64 // by the wall clock, as a standard deviation; a tenth of that by the CPU clock
	Busy    float64 // the share of the time for which other programs have the CPU

	benchmarks []Benchmark

	mu      sync.Mutex // guards what follows
	random  *rand.Rand
	running int
	jobs    []runner.Job
}

// New returns a fake whose sides both have these benchmarks.
func New(benchmarks ...Benchmark) *Fake {
	f := &Fake{benchmarks: benchmarks, Noise: 0.03, random: rand.New(rand.NewPCG(1, 1))}
	var funcs []build.Func
	for _, b := range benchmarks {
		funcs = append(funcs, build.Func{Name: "Benchmark" + runner.Function(b.Name)})
	}
	funcs = slices.Compact(funcs)
	f.Package = plan.Package{Funcs: [2][]build.Func{funcs, funcs}, Whole: func(build.Func) bool { return true }}
	f.Package.Change = &reach.Change{Crashing: "crashing", Traps: probe.Traps{Functions: map[uint64]string{1: Changed}}}
	for s, name := range []string{"the base", "the working tree"} {
		f.Package.Sides[s] = &build.Package{ImportPath: "m", Funcs: funcs, Side: &build.Side{Name: name}, Toolchain: &build.Toolchain{Version: "go1.26"}, Link: new(build.Link)}
	}
	return f
}

// Planner returns one with the default settings, on two CPUs.
func (f *Fake) Planner() *plan.Planner {
	return &plan.Planner{Runner: f, CPUs: runner.CPUs{0, 1}, Length: runner.Length{Time: 10 * time.Millisecond}, Progress: func(string) {}}
}

// Jobs returns those that have been started.
func (f *Fake) Jobs() []runner.Job {
	f.mu.Lock()
	defer f.mu.Unlock()
	return slices.Clone(f.jobs)
}

// Link implements runner.Runner.
func (*Fake) Link(ctx context.Context, _ *build.Package, _ int32, _ string) error {
	return sleep(ctx, 100*time.Millisecond)
}

// RunPaired implements runner.Runner.
func (f *Fake) RunPaired(ctx context.Context, jobs [2]runner.Job) (reports [2]runner.Report, err error) {
	var group errgroup.Group
	for i, job := range jobs {
		group.Go(func() (err error) {
			reports[i], err = f.Run(ctx, job)
			return err
		})
	}
	err = group.Wait()
	return reports, err
}

// Run implements runner.Runner.
func (f *Fake) Run(ctx context.Context, job runner.Job) (report runner.Report, err error) {
	f.mu.Lock()
	f.jobs, f.running = append(f.jobs, job), f.running+1
	process := strconv.Itoa(len(f.jobs))
	f.mu.Unlock()
	began, state := time.Now(), map[string]int{}
	defer func() {
		f.mu.Lock()
		defer f.mu.Unlock()
		f.running, report.Elapsed = f.running-1, time.Since(began)
	}()
	report.Watched, report.Skips = job.Probe.Mode == probe.Watch, map[string]string{}
	err = sleep(ctx, time.Millisecond)
	for _, b := range f.benchmarks {
		b.Name = "Benchmark" + strings.ReplaceAll(b.Name, "#", process)
		selected := slices.Contains(job.Names, b.Name) || slices.Contains(job.Names, runner.Function(b.Name))
		selected = selected && !slices.Contains(job.Omit, b.Name)
		for i := 0; selected && i < max(job.Count, 1) && err == nil; i++ {
			err = f.runBenchmark(ctx, job, b, state, &report)
		}
	}
	return report, err
}

// runBenchmark raises N as go test does.
func (f *Fake) runBenchmark(ctx context.Context, job runner.Job, b Benchmark, state map[string]int, report *runner.Report) error {
	began := time.Now()
	failure := &runner.Failure{Benchmark: b.Name, Side: job.Package.Side.Name, Length: job.Length, Message: "it went wrong"}
	limited, cancel := context.WithTimeout(ctx, cmp.Or(job.Timeout, time.Minute))
	defer cancel()
	for n := cmp.Or(job.Probe.N, job.Length.N, 1); ; {
		f.mu.Lock()
		c := Call{New: job.Package == f.Package.Sides[side.New], N: n, State: state, Paired: job.Probe.Mode == probe.Paired, Others: f.running - 1}
		noise := f.Noise * f.random.NormFloat64()
		f.mu.Unlock()
		b.Run(&c)
		activity := probe.Activity{Benchmark: b.Name, Wrote: c.Writes}
		if c.Hits && len(job.Probe.Traps.Functions) > 0 {
			activity.Trap = Changed
		}
		report.Activities = append(report.Activities, activity)
		queued := time.Duration(float64(c.Work) * f.Busy / (1 - f.Busy))
		took, timed := c.Work+queued+c.Wait+c.Untimed, c.Work+queued+c.Wait+1
		if c.Paired || job.Probe.Mode == probe.Sliced {
			took, timed, noise = took+c.Work, c.Work+1, noise/10
		}
		failure.Hung = sleep(limited, took) != nil
		if c.Skips && slices.Contains(job.Flags, runner.Verbose) {
			report.Skips[b.Name] = "not today"
		}
		switch {
		case ctx.Err() != nil || c.Skips || c.Absent:
			return context.Cause(ctx)
		case c.Fails || failure.Hung:
			return failure
		case job.Length.N == 0 && timed < job.Length.Time && n < 1e9:
			n = int(min(max(1.2*float64(n)*float64(job.Length.Time)/float64(timed), float64(n+1)), 100*float64(n), 1e9))
			continue
		}
		values := map[string]float64{"ns/op": float64(timed) / float64(n) * math.Exp(noise), "B/op": c.Bytes, probe.Waiting: float64(c.Wait) / float64(timed)}
		if report.Watched {
			values[probe.Queued], values[probe.Busy] = float64(queued)/float64(timed), float64(c.Work+queued)/float64(timed)
		}
		if c.Parallel {
			values[probe.Parallel] = 1
		}
		report.Results = append(report.Results, runner.Result{Name: b.Name, N: n, Values: values, Took: time.Since(began)})
		return nil
	}
}

func sleep(ctx context.Context, d time.Duration) error {
	select {
	case <-ctx.Done():
	case <-time.After(d):
	}
	return context.Cause(ctx)
}
