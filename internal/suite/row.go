package suite

import (
	"fmt"
	"runtime"
	"strings"
	"testing"

	"github.com/boardbench/boardbench/impl"
	"github.com/boardbench/boardbench/internal/cli/exit"
)

// A Row is one thing to measure.
type Row struct {
	Workload Workload
	Impl     impl.Implementation
	Batch    int  // the cases in each call of the solver; 0 is all of them
	IsStep   bool // Impl is a step of the ladder
}

// Name returns the row's benchmark name, without "Benchmark". A family such as
// "Single" follows the puzzle.
func (r Row) Name(family string) string {
	name := string(r.Workload.Puzzle)
	return strings.ToUpper(name[:1]) + name[1:] + family + "/" + r.Path()
}

// Path returns the row's part of a benchmark name.
func (r Row) Path() string {
	path := "workload=" + r.Workload.Name
	if r.Batch > 0 {
		path += fmt.Sprint("/batch=", r.Batch)
	}
	if r.IsStep {
		return path + "/step=" + r.Impl.Name
	}
	return path + "/impl=" + r.Impl.Name
}

// String names the row for people.
func (r Row) String() string {
	return r.Impl.Name + " on " + r.Workload.String()
}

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

// Pass solves every case once. It is one op of a benchmark, so that all
// implementations and all samples do the same work.
func (r *Runner) Pass() {
	batch := len(r.got)
	if r.Batch > 0 {
		batch = r.Batch
	}
	for first := 0; first < len(r.got); first += batch {
		r.solver.Solve(r.got[first:min(first+batch, len(r.got))], first)
	}
}

// SolveOne solves case i alone.
func (r *Runner) SolveOne(i int) { r.solver.Solve(r.got[i:i+1], i) }

// Check compares the latest answers with the oracle's, and then wipes them, so
// that a solver that stops writing cannot pass on old ones.
func (r *Runner) Check() error {
	defer clear(r.got)
	for i, want := range r.Set.Answers {
		if r.got[i] != want {
			return exit.Findingf("%s answers %d, not %d, to case %d of %s:\n%s",
				r.Impl.Name, r.got[i], want, i+1, r.Workload, strings.TrimSpace(r.Set.Text(i)))
		}
	}
	return nil
}

// Bench is the body of the row's benchmark. It checks the last pass's answers
// after the clock has stopped.
func (r *Runner) Bench(b *testing.B) error {
	Loop(b, len(r.got), r.Pass)
	b.ReportMetric(r.Set.Work, r.Set.WorkUnit+"/case")
	if r.solver.Reporter != nil {
		r.solver.Reporter.Report(b.ReportMetric)
	}
	return r.Check()
}

// Loop times pass, which handles the given number of cases, and reports its
// cost for each. It counts allocations itself, as allocs/op is rounded down.
func Loop(b *testing.B, cases int, pass func()) {
	b.ReportAllocs()
	b.ResetTimer() // its first call allocates
	var before, after runtime.MemStats
	runtime.ReadMemStats(&before)
	for b.Loop() {
		pass()
	}
	runtime.ReadMemStats(&after)
	total := float64(b.N) * float64(cases)
	b.ReportMetric(float64(b.Elapsed().Nanoseconds())/total, "ns/case")
	b.ReportMetric(float64(after.Mallocs-before.Mallocs)/total, "allocs/case")
}
