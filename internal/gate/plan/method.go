package plan

import (
	"time"

	"github.com/boardbench/boardbench/internal/gate/runner"
	"github.com/boardbench/boardbench/internal/gate/verdict"
)

// GoTestTime is go test's default benchtime. A sample never needs to be longer to measure the same thing.
const GoTestTime = time.Second

// A Method is how a row is sampled.
type Method struct {
	// Alone is why the sides must alternate, with nothing else running, and be timed by the wall clock.
	// If it is the zero Reason, they share a CPU and each is timed by its CPU clock.
	Alone Reason
	// Sliced says that the sides, though they cannot share a CPU, are both alive and alternate in time slices.
	Sliced bool
	After  After
	// Length is zero until the row is sized. If it is a time, each sample finds its own N, as go test does.
	Length runner.Length
	// Calls is how often one process calls the benchmark. The last call is the sample; the others warm up.
	Calls int
	// OneProc says that a sample allocates enough to start the garbage collector,
	// whose threads would spin on a shared CPU unless GOMAXPROCS is 1.
	OneProc bool

	N    int           // about how many iterations a sample has
	MaxN float64       // the most iterations that one run can have without taking very long
	Cost time.Duration // about how long one pair of samples keeps a CPU busy
}

// Sized reports whether m is complete enough to take a sample.
func (m Method) Sized() bool { return m.Length != runner.Length{} }

// SharesCPU reports whether both sides of a sample run on one CPU, each timed by its CPU clock.
func (m Method) SharesCPU() bool { return m.Alone == NoReason }

// Simultaneous reports whether both sides of a sample are alive at once.
func (m Method) Simultaneous() bool { return m.SharesCPU() || m.Sliced }

// multithreaded reports whether the row was found to do its work on several threads.
func (m Method) multithreaded() bool { return m.Alone == Parallel || m.Alone == OtherThreads }

// Clock returns the clock that times the samples.
func (m Method) Clock() verdict.Clock {
	if m.SharesCPU() {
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
	AllEarlier       // every row that go test would run before it
)

// A Reason is why a row cannot share a CPU.
type Reason int

// The reasons. String describes each.
const (
	NoReason Reason = iota // the row can share a CPU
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
		NoReason:           "",
		NoCPUClock:         "the CPU clock is unavailable",
		Parallel:           "it runs in parallel",
		OtherThreads:       "it runs in parallel, or stops its timer very often",
		Waits:              "it sleeps or waits",
		OwnTime:            "it reports its own time",
		GatedUnit:          "it has a gated unit, which may be a wall-clock time",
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
