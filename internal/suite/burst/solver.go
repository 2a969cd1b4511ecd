package burst

import (
	"time"

	"github.com/boardbench/boardbench/internal/suite"
	"github.com/boardbench/boardbench/internal/suite/heap"
	"github.com/boardbench/boardbench/internal/sys/monotonic"
)

// A Span is a range of a workload's cases, to be solved a number of times.
type Span struct{ First, End, Repeats int }

// A Cost is the time and the garbage collector's work that solving a span took.
type Cost struct {
	Time      time.Duration
	Collector heap.Work
}

// A Solver times a span and checks its answers.
type Solver interface {
	Solve(Span) (Cost, error)
	// Renew moves its memory. A solver's placement can change its time by several
	// percent, which would otherwise be a bias that no interval shows.
	Renew()
}

// A goSolver is a solver in this process, on the calling goroutine.
type goSolver struct {
	runner *suite.Runner
	stopwatch
}

func (g goSolver) Solve(s Span) (Cost, error) {
	c := g.time(func() {
		for range s.Repeats {
			g.runner.Solve(s.First, s.End)
		}
	})
	return c, g.runner.CheckAnswers(g.runner.Answers()[s.First:s.End], s.First)
}

func (g goSolver) Renew() { g.runner.Renew() }

// A stopwatch measures costs.
type stopwatch struct {
	meter *heap.Meter // nil for a row that does not allocate
}

func (w stopwatch) time(work func()) (c Cost) {
	before := w.collectorWork()
	start := monotonic.Now()
	work()
	c.Time = max(monotonic.Now()-start, 1) // a coarse clock may not have advanced
	c.Collector = w.collectorWork().Minus(before)
	return c
}

func (w stopwatch) collectorWork() heap.Work {
	if w.meter == nil {
		return heap.Work{}
	}
	return w.meter.Read()
}
