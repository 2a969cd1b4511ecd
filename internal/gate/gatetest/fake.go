// Package gatetest provides a fake runner, for tests of planning, sampling and
// bisecting. Its benchmarks take time by sleeping, so use it in a synctest bubble.
package gatetest

import (
	"context"
	"math/rand/v2"
	"slices"
	"sync"
	"time"

	"github.com/boardbench/boardbench/internal/gate/build"
	"github.com/boardbench/boardbench/internal/gate/plan"
	"github.com/boardbench/boardbench/internal/gate/probe"
	"github.com/boardbench/boardbench/internal/gate/reach"
	"github.com/boardbench/boardbench/internal/gate/runner"
	"github.com/boardbench/boardbench/internal/gate/side"
)

// A Benchmark is a row of the fake package.
type Benchmark struct {
	Name string // without "Benchmark"; a # is replaced by a number that differs in each process
	Run  func(*Call)
}

// A Call is one call of a benchmark. The benchmark reads the inputs, and sets the outputs to describe what it does.
type Call struct {
	// Inputs.
	New     bool           // whether this is the new side
	N       int            // the number of ops
	State   map[string]int // shared by all calls in one process
	Pairing probe.Pairing
	Others  int // the number of other running processes

	// Outputs. The durations are totals for all N ops.
	Work    time.Duration // timed, on a CPU
	Wait    time.Duration // timed, but blocked
	Untimed time.Duration // with the timer stopped
	Bytes   float64       // allocated per op
	Hits    bool          // it calls the changed function
	Writes  bool          // it writes shared files
	Heap    float64       // in use, in bytes
	Units   map[string]float64
	Stalls  bool // it waits for long, if it takes turns
	Fails   bool
	Skips   bool
	Absent  bool // this side does not have the benchmark
}

// Ops sets Work to N times the duration of an op on this side.
func (c *Call) Ops(old, current time.Duration) {
	c.Work = time.Duration(c.N) * old
	if c.New {
		c.Work = time.Duration(c.N) * current
	}
}

// Changed is the name of the changed function.
const Changed = "m.changed"

// A Fake is a runner.Runner for one package, in which one function has changed.
type Fake struct {
	Package plan.Package
	Noise   float64 // the relative standard deviation of times that are taken apart; others have less
	NoClock bool    // the sides can only run apart

	benchmarks []Benchmark

	mu      sync.Mutex // guards random, running and jobs
	random  *rand.Rand
	running int // the number of live processes
	jobs    []runner.Job
}

// New returns a fake whose sides both have these benchmarks.
func New(benchmarks ...Benchmark) *Fake {
	var funcs []build.Func
	for _, b := range benchmarks {
		funcs = append(funcs, build.Func{Name: "Benchmark" + runner.Function(b.Name)})
	}
	funcs = slices.Compact(funcs)
	newSide := func(name string) *build.Package {
		return &build.Package{
			ImportPath: "m",
			Funcs:      funcs,
			Side:       &build.Side{Name: name},
			Toolchain:  &build.Toolchain{Version: "go1.26"},
			Link:       new(build.Link),
		}
	}
	traps := probe.Traps{Functions: map[uint64]string{1: Changed}}
	return &Fake{
		Package: plan.Package{
			Sides:  [2]*build.Package{side.Old: newSide("the base"), side.New: newSide("the working tree")},
			Funcs:  [2][]build.Func{funcs, funcs},
			Change: &reach.Change{CrashingBinary: "crashing", Traps: traps},
			Whole:  func(build.Func) bool { return true },
		},
		Noise:      0.03,
		benchmarks: benchmarks,
		random:     rand.New(rand.NewPCG(1, 1)),
	}
}

// Planner returns a planner that runs on f, with the default settings and two CPUs.
func (f *Fake) Planner() *plan.Planner {
	return &plan.Planner{
		Runner:   f,
		CPUs:     runner.CPUs{0, 1},
		Length:   runner.Length{Time: 10 * time.Millisecond},
		Progress: func(string) {},
	}
}

// Jobs returns the jobs that have been started.
func (f *Fake) Jobs() []runner.Job {
	f.mu.Lock()
	defer f.mu.Unlock()
	return slices.Clone(f.jobs)
}

// Link implements runner.Runner.
func (*Fake) Link(ctx context.Context, _ *build.Package, _ int32, _ string) error {
	return sleep(ctx, 100*time.Millisecond)
}

// RunPair implements runner.Runner.
func (f *Fake) RunPair(
	ctx context.Context, jobs [2]runner.Job, pairing probe.Pairing,
) (reports [2]runner.Report, errs [2]error) {
	if f.NoClock && pairing != probe.Apart {
		return reports, [2]error{runner.ErrNoClock}
	}
	var group sync.WaitGroup
	for s, job := range jobs {
		group.Go(func() { reports[s], errs[s] = f.run(ctx, job, pairing) })
		if pairing == probe.Apart {
			group.Wait()
		}
	}
	group.Wait()
	return reports, errs
}

// Run implements runner.Runner.
func (f *Fake) Run(ctx context.Context, job runner.Job) (runner.Report, error) {
	return f.run(ctx, job, probe.Apart)
}

func (f *Fake) run(ctx context.Context, job runner.Job, pairing probe.Pairing) (runner.Report, error) {
	f.mu.Lock()
	f.jobs = append(f.jobs, job)
	f.running++
	p := &process{fake: f, job: job, pairing: pairing, id: len(f.jobs), state: map[string]int{}}
	f.mu.Unlock()
	defer f.exit()
	p.report = runner.Report{Watched: job.Watch != nil, Skips: map[string]string{}}
	err := p.run(ctx)
	return p.report, err
}

// exit records that a process has ended.
func (f *Fake) exit() {
	f.mu.Lock()
	defer f.mu.Unlock()
	f.running--
}

// conditions returns the number of other running processes, and the noise for one call, as a logarithm.
func (f *Fake) conditions() (others int, noise float64) {
	f.mu.Lock()
	defer f.mu.Unlock()
	return f.running - 1, f.Noise * f.random.NormFloat64()
}
