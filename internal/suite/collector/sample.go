package collector

import (
	"os"
	"runtime"
	"runtime/debug"
	"time"

	"github.com/boardbench/boardbench/internal/suite"
	"github.com/boardbench/boardbench/internal/suite/heap"
)

// MinCollections is the minimum number of collections in a sample of a row that causes any.
const MinCollections = 3

// MaxUncollectedBytes is how much a sample may allocate while the collector is off.
const MaxUncollectedBytes = 1 << 30

// A Sampler takes samples of one row under one setting. The caller provides the live heap.
type Sampler struct {
	Setting
	runner    *suite.Runner
	allocated heap.Allocated // per pass
	meter     heap.Meter
}

// NewSampler returns a Sampler for runner, which must already be verified.
func NewSampler(runner *suite.Runner, s Setting) *Sampler {
	runner.Pass() // refills any sync.Pool that collections have emptied
	allocated := heap.AllocatedBy(runner.Pass)
	return &Sampler{Setting: s, runner: runner, allocated: allocated, meter: heap.NewMeter()}
}

// Row returns the sampled row, with the setting in its benchmark name.
func (s *Sampler) Row() suite.Row { return s.Setting.Row(s.runner.Row) }

// Collects reports whether s's row makes the collector run.
func (s *Sampler) Collects() bool {
	return s.allocated.Objects > 0 && (s.GOGC != heap.Off || HasMemoryLimit())
}

// HasMemoryLimit reports whether GOMEMLIMIT keeps the heap within MaxHeap even with the collector off.
func HasMemoryLimit() bool { return debug.SetMemoryLimit(-1) <= MaxHeap }

// Prepare configures the collector, and leaves the heap as it would be just after a collection in a long run.
func (s *Sampler) Prepare(pacer heap.Pacer) {
	if s.allocated.Objects == 0 {
		// The setting cannot affect this row, so skip the slow collection of a large heap.
		debug.SetGCPercent(heap.Off) // waits for any collection in progress
		s.runner.Pass()
		return
	}
	pacer.PaceAs(int(s.GOGC), uint64(s.LiveHeap))
	if s.Collects() {
		// A long-running program that collects reuses its pages, so take their page faults before timing.
		touchPages(min(heap.Headroom(), MaxHeap))
		runtime.GC()
	}
}

// touchPages allocates size bytes and writes to each page, with the collector off.
func touchPages(size uint64) {
	defer debug.SetGCPercent(debug.SetGCPercent(heap.Off))
	memory := make([]byte, size)
	for i := 0; i < len(memory); i += os.Getpagesize() {
		memory[i] = 1
	}
}

// A Sample is a run of passes. If the row causes collections, it starts and ends just after one.
type Sample struct {
	Passes int
	Time   time.Duration
	Work   heap.Work
}

// Plus returns the sum of s and other.
func (s Sample) Plus(other Sample) Sample {
	return Sample{s.Passes + other.Passes, s.Time + other.Time, s.Work.Plus(other.Work)}
}

// Limits bound the length of a sample. The maximum time overrides every minimum, including that of collections.
type Limits struct {
	MinPasses int           // minimum number of passes
	MinTime   time.Duration // minimum time
	MaxTime   time.Duration // maximum time
}

// Take takes one sample. Call Prepare first.
// It calls afterBurst after each burst of passes, which lasts about a millisecond or one pass, whichever is longer.
func (s *Sampler) Take(limits Limits, afterBurst func()) Sample {
	var sample Sample
	collects := s.Collects()
	workAtStart := s.meter.Read()
	start := time.Now()
	burstPasses := 1
	for {
		burstStart := sample.Time
		for range burstPasses {
			s.runner.Pass()
		}
		afterBurst()
		work := s.meter.Read().Minus(workAtStart)
		justCollected := work.Collections > sample.Work.Collections
		sample = Sample{Passes: sample.Passes + burstPasses, Time: time.Since(start), Work: work}

		longEnough := sample.Passes >= limits.MinPasses && sample.Time >= limits.MinTime
		var complete bool
		if collects {
			complete = longEnough && justCollected && work.Collections >= MinCollections
		} else {
			complete = longEnough || uint64(sample.Passes)*s.allocated.Bytes >= MaxUncollectedBytes
		}
		if complete || sample.Time >= limits.MaxTime {
			return sample
		}
		if sample.Time-burstStart < time.Millisecond/2 {
			burstPasses *= 2 // keeps the cost of reading the clock out of a small workload's time
		}
	}
}

// Report reports the sample's metrics, and checks the answers of the latest pass.
func (s *Sampler) Report(metric suite.Metric, sample Sample) error {
	cases := len(s.runner.Set.Answers)
	perPass := float64(sample.Time) / float64(sample.Passes)
	metric(perPass, "ns/op")
	metric(perPass/float64(cases), "ns/case")
	suite.ReportAllocations(metric, s.allocated, 1, cases)
	suite.ReportCollector(metric, sample.Work, float64(sample.Passes)*float64(cases))
	s.runner.Report(metric)
	return s.runner.Check()
}
