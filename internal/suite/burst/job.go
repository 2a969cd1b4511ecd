package burst

import (
	"runtime"
	"time"

	"github.com/boardbench/boardbench/internal/suite"
	"github.com/boardbench/boardbench/internal/suite/heap"
)

// A Length is the length of one sample: a time, or else a number of passes.
type Length struct {
	Time   time.Duration
	Passes int
}

// A Job says how to time a row, in whichever process.
type Job struct {
	Length     Length
	LongWarmUp bool
	// Cycles, if not 0, makes the collector the subject: a burst has that many collections, or ends after MaxWait.
	Cycles  int
	MaxWait time.Duration

	// Prepared is nil the first time. A row keeps its preparation when it moves to another process.
	Prepared *Preparation
}

// A Preparation is what is found out about a row before its first burst.
type Preparation struct {
	Plan      Plan
	Schedule  Schedule
	Allocated heap.Allocated     // per pass
	Figures   map[string]float64 // by unit: those that no sample changes
}

// Start verifies row, and returns a timer for it in this process.
func (j Job) Start(row suite.Row) (*Timer, error) {
	runner, err := row.Verify()
	if err != nil {
		return nil, err
	}
	p := j.Prepared
	if p == nil {
		if p, err = j.describe(runner); err != nil {
			return nil, err
		}
	}
	var w stopwatch
	if p.Allocated.Objects > 0 {
		w.meter = new(heap.NewMeter(max(row.Threads, 1)))
	}
	t := NewTimer(goSolver{runner, w}, *p)
	if j.Prepared == nil {
		if err := j.Plan(t, row, heap.Headroom()); err != nil {
			return nil, err
		}
	}
	if row.Threads > 0 {
		t.solver = newThreadedSolver(row, len(runner.Answers()), t.Plan.Pass, w)
	}
	if t.Schedule.Cycles > 0 && !t.Schedule.AwaitsCollection {
		runtime.GC() // the first burst starts with a cycle, as the others do
	}
	// In a new process, the first cycles are slow: the heap is not yet mapped, and the pacer has no history.
	const coldWarmUps = 8
	for i := 0; i < coldWarmUps && err == nil && j.Cycles == 0 && t.Schedule.AwaitsCollection; i++ {
		err = t.warmUp()
	}
	return t, err
}

// describe returns a preparation with the figures of a verified runner that need no timing.
func (j Job) describe(runner *suite.Runner) (*Preparation, error) {
	p := &Preparation{Allocated: heap.AllocatedBy(runner.Pass), Figures: map[string]float64{}}
	metric := func(value float64, unit string) { p.Figures[unit] = value }
	runner.Report(metric)
	suite.ReportAllocations(metric, p.Allocated, 1, len(runner.Answers()))
	// A footprint takes several collections, and is that of one solver in a small heap.
	if err := runner.Check(); err != nil || j.Cycles > 0 || runner.Threads > 0 {
		return p, err
	}
	footprint, err := runner.Footprint()
	suite.ReportFootprint(metric, footprint)
	return p, err
}

// Plan sets the plan and the schedule of t, a timer of row. headroom is as heap.Headroom returns it.
func (j Job) Plan(t *Timer, row suite.Row, headroom uint64) (err error) {
	cases := len(row.Workload.Load().Answers)
	pass := time.Duration(1)
	if j.Length.Passes == 0 || row.Threads > 0 {
		if pass, err = timePass(t.solver, cases); err != nil {
			return err
		}
	}
	period := never
	if t.Allocated.Bytes > 0 && headroom < heap.Unlimited {
		period = time.Duration(min(float64(pass)*float64(headroom)/float64(t.Allocated.Bytes), float64(never-1)))
	}
	t.Schedule = newSchedule(j, period, j.Length.Passes > 0 || row.Threads > 0)
	switch {
	case row.Threads > 0:
		t.Plan = planThreads(cases, row.Threads, pass, j.Length)
	case j.Length.Passes > 0:
		t.Plan = planPasses(cases, j.Length.Passes)
	default:
		t.Plan, err = planSlices(t.solver, row, cases, pass, t.Schedule)
	}
	t.Plan.Pass = pass
	return err
}
