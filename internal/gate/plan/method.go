package plan

import (
	"time"

	"github.com/boardbench/boardbench/internal/gate/runner"
	"github.com/boardbench/boardbench/internal/gate/verdict"
)

// GoTestTime is go test's own benchtime. No sample needs to be longer to mean the same.
const GoTestTime = time.Second

// A Method is how a row is sampled.
type Method struct {
	// Alone is why the sides take turns with the machine to themselves, by the wall clock.
	// Without a reason they share a CPU, and each is timed by its CPU clock.
	Alone Reason
	// Sliced says that the sides are alive at once all the same, and that their turns are short.
	Sliced bool
	After  After
	// Length is zero until the row is sized. If it is a time, each sample finds its own N, as go test does.
	Length  runner.Length
	Calls   int  // of the benchmark in a process: the last is the sample, the others warm up
	OneProc bool // it allocates enough for the collector to run, whose threads would spin on a shared CPU

	N    int           // about how many iterations a sample has
	MaxN float64       // the iterations that one run can have without taking very long
	Cost time.Duration // about how long one pair of samples keeps a CPU busy
}

// Sized reports whether m says all that a sample needs.
func (m Method) Sized() bool { return m.Length != runner.Length{} }

// Simultaneous reports whether both sides of a sample are alive at once.
func (m Method) Simultaneous() bool { return m.Alone == Shares || m.Sliced }

// Clock returns the clock that times the samples.
func (m Method) Clock() verdict.Clock {
	if m.Alone == Shares {
		return verdict.CPUClock
	}
	return verdict.WallClock
}

// After says what runs before a row, in the same process.
type After int

// What may run before a row.
const (
	Nothing    After = iota
	Siblings         // the earlier rows of its function
	AllEarlier       // all that go test would have run
)

// A Reason is why a row cannot share a CPU.
type Reason int

// The reasons.
const (
	Shares Reason = iota // it can
	NoCPUClock
	Parallel
	OtherThreads
	Waits
	OwnTime
	GatedUnit
	WritesFiles
	FailedConcurrently
	FailsWhenRepeated
	FailsAlone
	Disagrees
)

func (r Reason) String() string {
	return [...]string{
		Shares:             "",
		NoCPUClock:         "the CPU clock is not to be had",
		Parallel:           "it runs in parallel",
		OtherThreads:       "it runs in parallel, or stops its timer very often",
		Waits:              "it sleeps or waits",
		OwnTime:            "it reports a time of its own",
		GatedUnit:          "it has a gated unit, which may be a time by the wall clock",
		WritesFiles:        "it writes files that other samples would see",
		FailedConcurrently: "it failed while other benchmarks were running",
		FailsWhenRepeated:  "it cannot be called twice",
		FailsAlone:         "it fails without the rows before it",
		Disagrees:          "other samples disagree with go test",
	}[r]
}

// Job returns the job that takes a sample of one side.
func (r Row) Job(side int) runner.Job {
	job := r.Sides[side].Job(r.Method.After, r.Method.Length)
	job.Count = r.Method.Calls
	return job
}
