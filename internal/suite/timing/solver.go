package timing

import (
	"runtime"
	"time"

	"github.com/boardbench/boardbench/internal/benchfile"
	"github.com/boardbench/boardbench/internal/suite"
	"github.com/boardbench/boardbench/internal/suite/heap"
	"github.com/boardbench/boardbench/internal/sys/monotonic"
)

// A span is some of a workload's cases, to be solved a number of times.
type span struct{ first, end, repeats int }

// forcedCollection is the span that has a solver collect its garbage.
var forcedCollection = span{}

// A cost is what solving a span took.
type cost struct {
	time      time.Duration
	collector heap.Work
}

// A solver times a span and checks its answers.
type solver interface {
	solve(span) (cost, error)
}

// A local is a solver in this process.
type local struct {
	*suite.Runner
	allocated heap.Allocated    // in a pass
	figures   benchfile.Figures // the runner's own, of whole passes
	meter     heap.Meter
}

func newLocal(row suite.Row) (*local, error) {
	runner, err := row.Verify()
	if err != nil {
		return nil, err
	}
	l := &local{Runner: runner, allocated: heap.AllocatedBy(runner.Pass), figures: benchfile.Figures{}, meter: heap.NewMeter()}
	runner.Report(l.figures.Set)
	return l, runner.Check()
}

func (l *local) allocates() bool { return l.allocated.Objects > 0 }

func (l *local) solve(s span) (cost, error) {
	c := l.time(s)
	return c, l.CheckAnswers(l.Answers()[s.first:s.end], s.first)
}

func (l *local) time(s span) cost {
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

// collectorWork is none for a row that does not allocate.
func (l *local) collectorWork() heap.Work {
	if !l.allocates() {
		return heap.Work{}
	}
	return l.meter.Read()
}
