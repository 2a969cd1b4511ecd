// Package plan decides, from short runs, which rows each side has, which of them
// the change touches, and how each is to be sampled. Plans are values: a function
// that learns more about a row returns a new plan.
package plan

import (
	"context"
	"slices"
	"time"

	"github.com/boardbench/boardbench/internal/gate/build"
	"github.com/boardbench/boardbench/internal/gate/probe"
	"github.com/boardbench/boardbench/internal/gate/reach"
	"github.com/boardbench/boardbench/internal/gate/runner"
	"github.com/boardbench/boardbench/internal/gate/verdict"
)

// A Planner holds the settings that all runs of one comparison share.
type Planner struct {
	Runner  runner.Runner
	CPUs    runner.CPUs
	Length  runner.Length // of a sample; its Time is set even if its N is
	Gates   []string      // the custom units that count as regressions
	NoClock error         // why this machine cannot time processes that share a CPU, or nil
	// TrapsUntil, if not zero, is the deadline for the longer runs with traps.
	// Rows that have hit no trap by then are left to the reference run.
	TrapsUntil time.Time
	Progress   func(doing string) // may be called concurrently
}

// CPUsFor returns the CPUs on which rows may run concurrently: only one, if any row writes shared files.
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
	Change *reach.Change // the change to its package, or nil if that touches every row

	Status      Status
	TouchedBy   string   // a changed function or file that it reaches, if one is known
	Files       []string // the changed files that it reads
	Note        string   // why it is not compared
	SkipMessage string   // what it logged when it skipped itself
	// Unprepared are the ignored files that it uses, and that may be generated from a changed file.
	Unprepared []string
	Failure    *verdict.Failure
	Method     Method
	// Backup says that another shard owns the row, so this shard takes only the minimum number of samples.
	Backup bool
}

// A Status says whether a row is to be sampled.
type Status int

// The statuses.
const (
	Touched      Status = iota // the change may affect it, so it is sampled
	NotReached                 // short runs did not reach the change; a reference run must confirm that
	Untouched                  // the change cannot affect it, or a reference run did not reach the change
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
	Procs   int      // GOMAXPROCS, or 0 for the default
	Failing []string // the benchmarks of its package that fail, and so are excluded from its jobs

	// Earlier is what go test runs before it: whole functions, and then the earlier rows of its own function.
	Earlier     []string
	EarlierRows int           // how many rows that is
	EarlierTook time.Duration // how long they took, with one op each

	// These come from its first run.
	First    runner.Result
	Suffix   string
	Settings map[string]string
	Accessed []probe.Access // by any benchmark of its package
}

// Job returns the job that runs b for length, after the earlier rows that after selects.
func (b Benchmark) Job(after After, length runner.Length) runner.Job {
	var names []string
	for _, name := range b.Earlier {
		isSibling := runner.Function(name) != name
		if after == AllEarlier || after == Siblings && isSibling {
			names = append(names, name)
		}
	}
	return runner.Job{
		Package: b.Package,
		Names:   append(names, b.Name),
		Omit:    b.Failing,
		Procs:   b.Procs,
		Length:  length,
	}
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

// ResultIn returns b's result, or a failure if the result is missing or has no time per op.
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

// Failure returns a *runner.Failure for a problem with b that its process did not report.
func (b Benchmark) Failure(sentence string) error {
	return &runner.Failure{Benchmark: b.Name, Side: b.Package.Side.Name, Message: "  " + sentence}
}
