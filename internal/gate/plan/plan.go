// Package plan decides, from short runs, which rows each side has, which of them
// the change touches, and how each is to be sampled. A plan is a value: what
// learns more about a row makes a new one.
package plan

import (
	"context"
	"slices"
	"time"

	"github.com/boardbench/boardbench/internal/gate/build"
	"github.com/boardbench/boardbench/internal/gate/reach"
	"github.com/boardbench/boardbench/internal/gate/runner"
	"github.com/boardbench/boardbench/internal/gate/verdict"
)

// A Planner holds what all runs of one comparison have in common.
type Planner struct {
	Runner  runner.Runner
	CPUs    runner.CPUs
	Length  runner.Length // of a sample; its Time is set even if its N is
	Gates   []string      // the custom units that count as regressions
	NoClock error         // why this machine cannot time processes that share a CPU, or nil
	// TrapsUntil is when to leave the rows that have met no trap to the reference run, if it is not zero.
	TrapsUntil time.Time
	Progress   func(doing string)
}

// CPUsFor returns the CPUs on which different ones of rows may run at once.
func (p *Planner) CPUsFor(rows []Row) runner.CPUs {
	if slices.ContainsFunc(rows, func(r Row) bool { return r.Method.Alone == WritesFiles }) {
		return p.CPUs[:1]
	}
	return p.CPUs
}

// A Row is the plan for one benchmark.
type Row struct {
	verdict.ID
	Sides  [2]Benchmark
	Change *reach.Change // to its package, or nil if that cannot tell rows apart

	Status    Status
	TouchedBy string   // a changed function or file that it reaches, if one is known
	Files     []string // that have changed, and that it reads
	Note      string   // why it is not compared
	Failure   *verdict.Failure
	Method    Method
	// Backup says that the row is another shard's, and needs no more than the fewest samples.
	Backup bool
}

// A Status says whether a row is to be sampled.
type Status int

// The statuses.
const (
	Touched      Status = iota // the change may affect it, so it is sampled
	NotReached                 // short runs met no difference; a reference run is to confirm that
	Untouched                  // the change cannot affect it, or a reference run met no difference
	Added                      // only the new side has it
	Removed                    // only the old side has it
	NotCompared                // its sides cannot be compared
	UnstableName               // its name differs from run to run
	Failed                     // a side does not build, or the benchmark fails
)

// A Benchmark is a row on one side. Its Package is nil if that side lacks it.
type Benchmark struct {
	Package *build.Package
	Name    string   // as the binary knows it, with "Benchmark"
	Procs   int      // to ask for, or 0
	Failing []string // the benchmarks of its package that fail, and so are left out

	// Earlier is what go test runs before it: whole functions, and then the rows of its own.
	Earlier     []string
	EarlierRows int
	EarlierTook time.Duration // with one op each

	// What its first run showed.
	First    runner.Result
	Suffix   string
	Settings map[string]string
}

// Job returns the job that runs b for a length, after some of the earlier rows.
func (b Benchmark) Job(after After, length runner.Length) runner.Job {
	earlier := slices.DeleteFunc(slices.Clone(b.Earlier), func(name string) bool {
		return after == Nothing || after == Siblings && runner.Function(name) == name
	})
	return runner.Job{Package: b.Package, Names: append(earlier, b.Name), Omit: b.Failing, Procs: b.Procs, Length: length}
}

// Run runs a job of b, and returns its result.
func (b Benchmark) Run(ctx context.Context, r runner.Runner, job runner.Job) (runner.Result, runner.Report, error) {
	report, err := r.Run(ctx, job)
	if err != nil {
		return runner.Result{}, report, err
	}
	result, err := b.ResultIn(report)
	return result, report, err
}

// ResultIn returns b's result, or a failure if it has none or that has no time.
func (b Benchmark) ResultIn(report runner.Report) (runner.Result, error) {
	result, ok := report.Result(b.Name)
	if !ok {
		return result, b.Failure("It has no result when it runs alone.")
	}
	if result.Ns() <= 0 {
		return result, b.Failure("It reports no time per op.")
	}
	return result, nil
}

// Failure returns an error of b that its process did not report.
func (b Benchmark) Failure(sentence string) error {
	return &runner.Failure{Benchmark: b.Name, Side: b.Package.Side.Name, Message: "  " + sentence}
}
