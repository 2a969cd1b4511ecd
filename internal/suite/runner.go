package suite

import (
	"strings"

	"github.com/boardbench/boardbench/impl"
	"github.com/boardbench/boardbench/internal/cli/exit"
	"github.com/boardbench/boardbench/internal/suite/heap"
	"github.com/boardbench/boardbench/puzzle/shark"
	"github.com/boardbench/boardbench/puzzle/stacks"
)

// A Runner is a row with its solver and its cases.
type Runner struct {
	Row
	Set *Set

	solver  SetSolver
	answers []int // written by the solver, cleared by Check
}

// NewRunner returns an unverified runner. The caller must Check its answers.
func (r Row) NewRunner() *Runner {
	set := r.Workload.Load()
	return &Runner{Row: r, Set: set, solver: set.NewSolver(r.Impl), answers: make([]int, len(set.Answers))}
}

// Verify returns a runner that has been warmed up by one pass. The error is a finding if any answer was wrong.
func (r Row) Verify() (*Runner, error) {
	runner := r.NewRunner()
	runner.Pass()
	return runner, runner.Check()
}

// VerifyAll verifies every row before any is measured, and calls progress before each.
func VerifyAll(rows []Row, progress func(share float64, doing string)) ([]*Runner, error) {
	runners := make([]*Runner, len(rows))
	for i, row := range rows {
		progress(0, "verifying "+row.String())
		runner, err := row.Verify()
		if err != nil {
			return nil, err
		}
		runners[i] = runner
	}
	return runners, nil
}

// Renew replaces the solver with a new one, which is cold and has a different address.
func (r *Runner) Renew() { r.solver = r.Set.NewSolver(r.Impl) }

// Pass solves every case once. It is one op of a benchmark, so that all
// implementations and all samples do the same work.
func (r *Runner) Pass() { r.Solve(0, len(r.answers)) }

// Solve solves the cases from first up to end, in the row's batches.
func (r *Runner) Solve(first, end int) {
	batch := end - first
	if r.Batch > 0 {
		batch = r.Batch
	}
	for ; first < end; first += batch {
		batchEnd := min(first+batch, end)
		r.solver.Solve(r.answers[first:batchEnd], first)
	}
}

// SolveOne solves case i alone.
func (r *Runner) SolveOne(i int) { r.solver.Solve(r.answers[i:i+1], i) }

// Answers returns the latest answers. They are valid until the next Check.
func (r *Runner) Answers() []int { return r.answers }

// Check compares the latest answers with the oracle's, and then clears them, so
// that stale answers cannot hide a solver that stops writing.
func (r *Runner) Check() error { return r.CheckAnswers(r.answers, 0) }

// CheckAnswers is like Runner.Check, for answers to the cases starting at index first.
func (r Row) CheckAnswers(answers []int, first int) error {
	defer clear(answers)
	set := r.Workload.Load()
	for i, answer := range answers {
		if want := set.Answers[first+i]; answer != want {
			return exit.Findingf("%s answers %d, not %d, to case %d of %s:\n%s",
				r.Impl.Name, answer, want, first+i+1, r.Workload, strings.TrimSpace(set.Text(first+i)))
		}
	}
	return nil
}

// Report calls metric with the metrics that need no timing: the work per case, and any of the solver's own.
func (r *Runner) Report(metric Metric) {
	metric(r.Set.Work, r.Set.WorkUnit+"/case")
	if r.solver.Reporter != nil {
		r.solver.Reporter.Report(metric)
	}
}

// Footprint measures the memory of a new solver in a verified pass.
func (r Row) Footprint() (heap.Footprint, error) {
	runner := r.NewRunner()
	runner.SolveOne(0) // builds any shared tables
	measure := func(im impl.Implementation) heap.Footprint {
		return heap.FootprintOf(func() (pass func()) {
			fresh := Runner{Row: r, Set: runner.Set, solver: runner.Set.NewSolver(im), answers: runner.answers}
			return fresh.Pass
		})
	}
	overhead := measure(impl.Both("empty", "", func() impl.Solver { return emptySolver{} })) // the Runner's own memory
	footprint := measure(r.Impl).Minus(overhead)
	return footprint, runner.Check()
}

// An emptySolver has no memory and does nothing.
type emptySolver struct{}

func (emptySolver) Shark([]int, []shark.Board)  {}
func (emptySolver) Stacks([]int, []stacks.Game) {}
