package timing

import (
	"cmp"
	"math/rand/v2"
	"runtime"
	"runtime/debug"
	"slices"
	"time"

	"golang.org/x/perf/benchfmt"

	"github.com/boardbench/boardbench/internal/benchfile"
	"github.com/boardbench/boardbench/internal/suite"
	"github.com/boardbench/boardbench/internal/suite/collector"
	"github.com/boardbench/boardbench/internal/suite/heap"
)

// MeasureCollector verifies rows and samples them on one thread, with each live heap size and each GOGC.
//
// A sample spans whole collection cycles, which can take seconds, so it is not made of slices. For each row,
// the samples with the least contention are kept. If o.Budget runs out, there are fewer than o.Samples,
// and cutShort counts those that ended before collector.MinCollections cycles.
func MeasureCollector(
	rows []suite.Row, heaps []collector.Size, gogcs []collector.GOGC, o Options,
) (results []*benchfmt.Result, cutShort int, err error) {
	defer o.Progress.Clear()
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(1))
	r := collectorRun{Options: o, began: time.Now(), pacer: heap.NewPacer()}
	defer r.pacer.Restore()
	// The passes before the samples run with the collector on, whatever was set last.
	const usualGOGC = 100
	r.pacer.PaceAs(usualGOGC, 0)
	if err := collectorLimitsOf(heaps, gogcs, o).check(rows, suite.Row.EstimatePass); err != nil {
		return nil, 0, err
	}
	runners, err := suite.VerifyAll(rows, o.Progress.Show)
	if err != nil {
		return nil, 0, err
	}

	var all []*settingSeries
	for i, size := range heaps {
		r.pacer.PaceAs(usualGOGC, 0)
		var withHeap []*settingSeries
		for _, gogc := range gogcs {
			setting := collector.Setting{GOGC: gogc, LiveHeap: size}
			for _, runner := range runners {
				withHeap = append(withHeap, &settingSeries{Sampler: collector.NewSampler(runner, setting)})
			}
		}
		if err := r.sampleWithHeap(size, withHeap, r.budgetFor(heaps[i:])); err != nil {
			return nil, 0, err
		}
		all = append(all, withHeap...)
	}

	level := idleLevel(r.readings)
	config := suite.Config(rows)
	// Each benchmark name has its own GOGC, which the process's value would contradict.
	config = slices.DeleteFunc(config, func(c benchfmt.Config) bool { return c.Key == "gogc" })
	for _, s := range all {
		kept, idleShare := s.leastContended(level, o.Samples)
		kept[0].figures[suite.IdleShareUnit] = idleShare
		for _, sample := range kept {
			results = append(results, sample.figures.Result(s.Row().Benchmark(), sample.Passes, config))
			if s.Collects() && sample.Work.Collections < collector.MinCollections {
				cutShort++
			}
		}
	}
	return results, cutShort, nil
}

// A collectorRun is the state of one MeasureCollector call.
type collectorRun struct {
	Options
	began    time.Time
	pacer    heap.Pacer
	readings []contention // of all samples
}

// A settingSeries is a row under one setting, and its samples.
type settingSeries struct {
	*collector.Sampler
	samples []settingSample
}

// A settingSample is one sample, with the contention readings taken during it.
type settingSample struct {
	collector.Sample
	figures  benchfile.Figures
	readings []contention
}

// budgetFor returns the part of the remaining budget that goes to heaps[0]. A larger heap gets more time.
func (r *collectorRun) budgetFor(heaps []collector.Size) time.Duration {
	const overhead = 64 << 20 // the cost of a run without a live heap, as an equivalent heap size
	total := 0.0
	for _, size := range heaps {
		total += float64(size + overhead)
	}
	remaining := r.Budget - time.Since(r.began)
	return time.Duration(float64(remaining) * float64(heaps[0]+overhead) / total)
}

// sampleWithHeap allocates a live heap and takes rounds of samples, until every series has
// enough samples on an idle core or another round would exceed the budget.
func (r *collectorRun) sampleWithHeap(size collector.Size, all []*settingSeries, budget time.Duration) error {
	const maxRoundsPerSample = 3
	deadline := time.Now().Add(budget)
	debug.SetGCPercent(heap.Off) // building the live heap would otherwise trigger many collections
	live := collector.NewLiveHeap(size)
	defer runtime.KeepAlive(live)

	collecting := 0
	for _, s := range all {
		if s.Collects() {
			collecting++
		}
	}
	limits := collector.Limits{
		MinPasses: r.Length.Passes,
		MinTime:   r.Length.Time,
		MaxTime:   budget / time.Duration(max(collecting, 1)),
	}
	pending := slices.Clone(all)
	for round := 1; round <= maxRoundsPerSample*r.Samples && len(pending) > 0; round++ {
		began := time.Now()
		for _, i := range rand.Perm(len(pending)) {
			budgetUsed := float64(time.Since(r.began)) / float64(r.Budget)
			r.Progress.Show(budgetUsed, "sampling "+pending[i].Row().String())
			if err := r.take(pending[i], limits); err != nil {
				return err
			}
		}
		if time.Until(deadline) < time.Since(began) {
			break
		}
		level := idleLevel(r.readings)
		pending = slices.DeleteFunc(pending, func(s *settingSeries) bool { return s.countIdle(level) >= r.Samples })
	}
	return nil
}

func (r *collectorRun) take(s *settingSeries, limits collector.Limits) error {
	sample := settingSample{figures: benchfile.Figures{}, readings: make([]contention, 0, 1<<10)}
	s.Prepare(r.pacer)
	last := readContention()
	sample.Sample = s.Take(limits, func() {
		next := readContention()
		sample.readings = append(sample.readings, max(last, next))
		last = next
	})
	s.samples = append(s.samples, sample)
	r.readings = append(r.readings, sample.readings...)
	return s.Report(sample.figures.Set, sample.Sample)
}

// mostlyIdle is the share of a sample's readings that must be idle for the sample to count as idle.
const mostlyIdle = 0.75

// idleShare returns the share of s's readings that show an idle core.
func (s settingSample) idleShare(level contention) float64 {
	idle := 0
	for _, reading := range s.readings {
		if reading <= idleThreshold*level {
			idle++
		}
	}
	return float64(idle) / float64(len(s.readings))
}

func (s *settingSeries) countIdle(level contention) (count int) {
	for _, sample := range s.samples {
		if sample.idleShare(level) >= mostlyIdle {
			count++
		}
	}
	return count
}

// leastContended returns up to count samples with the highest idle shares, and the row's value in suite.IdleShareUnit.
func (s *settingSeries) leastContended(level contention, count int) (kept []settingSample, idleShare float64) {
	kept = slices.SortedStableFunc(slices.Values(s.samples), func(a, b settingSample) int {
		return cmp.Compare(b.idleShare(level), a.idleShare(level))
	})
	kept = kept[:min(count, len(kept))]
	// Ratios pair samples by index. Sorted order would pair the rows' worst samples and make intervals too narrow.
	rand.Shuffle(len(kept), func(i, j int) { kept[i], kept[j] = kept[j], kept[i] })
	if idle := s.countIdle(level); idle > len(kept)/2 {
		idleShare = float64(idle) / float64(len(s.samples))
	}
	return kept, idleShare
}
