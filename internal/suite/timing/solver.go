package timing

import (
	"runtime"
	"time"

	"github.com/boardbench/boardbench/internal/benchfile"
	"github.com/boardbench/boardbench/internal/suite"
	"github.com/boardbench/boardbench/internal/suite/heap"
	"github.com/boardbench/boardbench/internal/sys/monotonic"
)

// A span is a range of a workload's cases, to be solved a number of times.
type span struct{ first, end, repeats int }

// forcedCollection is a special span that makes the solver's process run a garbage collection.
var forcedCollection = span{}

// A cost is the time and the garbage collector's work that solving a span took.
type cost struct {
	time      time.Duration
	collector heap.Work
}

// A solver times a span and checks its answers.
type solver interface {
	solve(span) (cost, error)
}

// A localSolver is a solver in this process.
type localSolver struct {
	*suite.Runner
	allocated heap.Allocated    // per pass
	figures   benchfile.Figures // from Runner.Report, taken after whole passes
	meter     heap.Meter
}

func newLocalSolver(row suite.Row) (*localSolver, error) {
	runner, err := row.Verify()
	if err != nil {
		return nil, err
	}
	l := &localSolver{
		Runner:    runner,
		allocated: heap.AllocatedBy(runner.Pass),
		figures:   benchfile.Figures{},
		meter:     heap.NewMeter(),
	}
	runner.Report(l.figures.Set)
	return l, runner.Check()
}

func (l *localSolver) allocates() bool { return l.allocated.Objects > 0 }

func (l *localSolver) solve(s span) (cost, error) {
	c := l.measure(s)
	return c, l.CheckAnswers(l.Answers()[s.first:s.end], s.first)
}

// measure times s without checking its answers.
func (l *localSolver) measure(s span) cost {
	if s == forcedCollection {
		runtime.GC()
	}
	var c cost
	before := l.collectorWork()
	start := monotonic.Now()
	for range s.repeats {
		l.Solve(s.first, s.end)
	}
	c.time = monotonic.Now() - start
	c.collector = l.collectorWork().Minus(before)
	return c
}

// collectorWork returns the garbage collector's work so far, or zero for a row that does not allocate.
func (l *localSolver) collectorWork() heap.Work {
	if !l.allocates() {
		return heap.Work{}
	}
	return l.meter.Read()
}
