package collector

import (
	"os"
	"runtime"
	"runtime/debug"
	"time"

	"github.com/boardbench/boardbench/internal/suite"
	"github.com/boardbench/boardbench/internal/suite/heap"
)

// Collections is how many a sample holds at least, if its row causes any.
const Collections = 3

// mostGarbage ends a sample in which nothing is collected.
const mostGarbage = 1 << 30

// A Sampler takes samples of one row under one setting. The caller provides the live heap.
type Sampler struct {
	Setting
	runner    *suite.Runner
	allocated heap.Allocated // in a pass
	meter     heap.Meter
}

// NewSampler returns the sampler of a verified runner.
func NewSampler(runner *suite.Runner, s Setting) *Sampler {
	runner.Pass() // refills any sync.Pool that collections have emptied
	return &Sampler{Setting: s, runner: runner, allocated: heap.AllocatedBy(runner.Pass), meter: heap.NewMeter()}
}

// Row returns the row under its setting's name.
func (s *Sampler) Row() suite.Row { return s.Setting.Row(s.runner.Row) }

// Collects reports whether s's row makes the collector run.
func (s *Sampler) Collects() bool {
	hasMemoryLimit := debug.SetMemoryLimit(-1) <= mostHeap
	return s.allocated.Objects > 0 && (s.GOGC != heap.Off || hasMemoryLimit)
}

// Prepare sets the collector, and leaves the heap as it is just after a collection in a long run.
func (s *Sampler) Prepare(pacer heap.Pacer) {
	if s.allocated.Objects == 0 { // no setting matters, and a collection of a large heap is slow
		debug.SetGCPercent(heap.Off) // waits for one that is under way
		s.runner.Pass()
		return
	}
	pacer.PaceAs(int(s.GOGC), uint64(s.LiveHeap))
	if s.Collects() { // then the heap has had its pages for long
		touchPages(min(heap.Room(), mostHeap))
		runtime.GC()
	}
}

func touchPages(size uint64) {
	defer debug.SetGCPercent(debug.SetGCPercent(heap.Off))
	memory := make([]byte, size)
	for i := 0; i < len(memory); i += os.Getpagesize() {
		memory[i] = 1
	}
}

// A Sample is some passes, from the end of one collection to the end of a later one.
type Sample struct {
	Passes int
	Time   time.Duration
	Work   heap.Work
}

// Plus returns the sum of s and other.
func (s Sample) Plus(other Sample) Sample {
	return Sample{s.Passes + other.Passes, s.Time + other.Time, s.Work.Plus(other.Work)}
}

// Limits bound a sample. Most wins over the others, and over Collections.
type Limits struct {
	Passes      int
	Least, Most time.Duration
}

// Take takes a sample, after Prepare. It calls between about every millisecond or pass.
func (s *Sampler) Take(limits Limits, between func()) (sample Sample) {
	collects := s.Collects()
	before, start := s.meter.Read(), time.Now()
	for passes := 1; ; {
		began := sample.Time
		for range passes {
			s.runner.Pass()
		}
		between()
		work := s.meter.Read().Minus(before)
		justCollected := work.Collections > sample.Work.Collections
		sample = Sample{sample.Passes + passes, time.Since(start), work}
		isLong := sample.Passes >= limits.Passes && sample.Time >= limits.Least
		isWhole := isLong || uint64(sample.Passes)*s.allocated.Bytes >= mostGarbage
		if collects {
			isWhole = isLong && justCollected && work.Collections >= Collections
		}
		if isWhole || sample.Time >= limits.Most {
			return sample
		}
		if sample.Time-began < time.Millisecond/2 {
			passes *= 2 // or reading the clock would show in a small workload's time
		}
	}
}

// Report checks the answers of the latest pass, and reports a sample's figures.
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
