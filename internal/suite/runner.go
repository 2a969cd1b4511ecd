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

	solver SetSolver
	got    []int
}

// NewRunner returns a runner whose answers the caller must Check.
func (r Row) NewRunner() *Runner {
	set := r.Workload.Load()
	return &Runner{Row: r, Set: set, solver: set.NewSolver(r.Impl), got: make([]int, len(set.Answers))}
}

// Verify returns a runner that is warm and has answered every case rightly, or the finding that it has not.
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
		var err error
		if runners[i], err = row.Verify(); err != nil {
			return nil, err
		}
	}
	return runners, nil
}

// Renew replaces the solver by a new one, which is cold and lies elsewhere in memory.
func (r *Runner) Renew() { r.solver = r.Set.NewSolver(r.Impl) }

// Pass solves every case once. It is one op of a benchmark, so that all
// implementations and all samples do the same work.
func (r *Runner) Pass() { r.Solve(0, len(r.got)) }

// Solve solves the cases from first up to end, in the row's batches.
func (r *Runner) Solve(first, end int) {
	batch := end - first
	if r.Batch > 0 {
		batch = r.Batch
	}
	for ; first < end; first += batch {
		r.solver.Solve(r.got[first:min(first+batch, end)], first)
	}
}

// SolveOne solves case i alone.
func (r *Runner) SolveOne(i int) { r.solver.Solve(r.got[i:i+1], i) }

// Answers returns the latest answers, until they are checked.
func (r *Runner) Answers() []int { return r.got }

// Check compares the latest answers with the oracle's, and then wipes them, so
// that a solver that stops writing cannot pass on old ones.
func (r *Runner) Check() error { return r.CheckAnswers(r.got, 0) }

// CheckAnswers is Runner.Check for answers to the cases from first on.
func (r Row) CheckAnswers(got []int, first int) error {
	defer clear(got)
	set := r.Workload.Load()
	for i, answer := range got {
		if want := set.Answers[first+i]; answer != want {
			return exit.Findingf("%s answers %d, not %d, to case %d of %s:\n%s",
				r.Impl.Name, answer, want, first+i+1, r.Workload, strings.TrimSpace(set.Text(first+i)))
		}
	}
	return nil
}

// Report calls metric with the figures that need no clock: the work in a case, and the solver's own.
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
	of := func(im impl.Implementation) heap.Footprint {
		return heap.FootprintOf(func() (pass func()) {
			fresh := Runner{Row: r, Set: runner.Set, solver: runner.Set.NewSolver(im), got: runner.got}
			return fresh.Pass
		})
	}
	ofRunner := of(impl.Both("empty", "", func() impl.Solver { return emptySolver{} }))
	return of(r.Impl).Minus(ofRunner), runner.Check()
}

// An emptySolver has no memory and does nothing.
type emptySolver struct{}

func (emptySolver) Shark([]int, []shark.Board)  {}
func (emptySolver) Stacks([]int, []stacks.Game) {}
