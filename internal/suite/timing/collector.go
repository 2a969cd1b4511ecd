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

// MeasureCollector verifies rows and samples them on one thread, beside each live heap and under each GOGC.
//
// A sample is whole collections, which can take seconds, so it is not made of slices. Of a row's
// samples it keeps those in which the core was idle most. If o.Budget runs out, there are fewer
// than o.Samples, and it also returns how many ended before they had their collections.
func MeasureCollector(rows []suite.Row, heaps []collector.Size, gogcs []collector.GOGC, o Options) (results []*benchfmt.Result, cutShort int, err error) {
	defer o.Progress.Clear()
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(1))
	r := collectorRun{Options: o, began: time.Now(), pacer: heap.NewPacer()}
	defer r.pacer.Restore()
	runners, err := suite.VerifyAll(rows, o.Progress.Show)
	if err != nil {
		return nil, 0, err
	}

	var all []*settingSeries
	for i, size := range heaps {
		var beside []*settingSeries
		for _, gogc := range gogcs {
			for _, runner := range runners {
				beside = append(beside, &settingSeries{Sampler: collector.NewSampler(runner, collector.Setting{GOGC: gogc, LiveHeap: size})})
			}
		}
		if err := r.sampleBeside(size, beside, r.timeFor(heaps[i:])); err != nil {
			return nil, 0, err
		}
		all = append(all, beside...)
	}

	level, config := idleLevel(r.readings), suite.Config(rows)
	// The settings are in the names, and would contradict the environment's.
	config = slices.DeleteFunc(config, func(c benchfmt.Config) bool { return c.Key == "gogc" })
	for _, s := range all {
		kept, idleShare := s.idlest(level, o.Samples)
		kept[0].figures[suite.IdleShareUnit] = idleShare
		for _, sample := range kept {
			results = append(results, sample.figures.Result(s.Row().Benchmark(), sample.Passes, config))
			if s.Collects() && sample.Work.Collections < collector.Collections {
				cutShort++
			}
		}
	}
	return results, cutShort, nil
}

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

type settingSample struct {
	collector.Sample
	figures  benchfile.Figures
	readings []contention
}

// timeFor returns the first heap's part of what is left of the budget. A larger heap takes longer.
func (r *collectorRun) timeFor(heaps []collector.Size) time.Duration {
	const overhead = 64 << 20 // what a run without a live heap costs, in terms of one
	total := 0.0
	for _, size := range heaps {
		total += float64(size + overhead)
	}
	return time.Duration(float64(r.Budget-time.Since(r.began)) * float64(heaps[0]+overhead) / total)
}

// sampleBeside takes rounds of samples until all have enough on an idle core, or another round would overrun.
func (r *collectorRun) sampleBeside(size collector.Size, all []*settingSeries, budget time.Duration) error {
	const mostRoundsASample = 3
	deadline := time.Now().Add(budget)
	debug.SetGCPercent(heap.Off) // or building it would collect many times
	live := collector.NewLiveHeap(size)
	defer runtime.KeepAlive(live)

	collecting := len(slices.DeleteFunc(slices.Clone(all), func(s *settingSeries) bool { return !s.Collects() }))
	limits := collector.Limits{Passes: r.Length.Passes, Least: r.Length.Time, Most: budget / time.Duration(max(collecting, 1))}
	open := slices.Clone(all)
	for round := 1; round <= mostRoundsASample*r.Samples && len(open) > 0; round++ {
		began := time.Now()
		for _, i := range rand.Perm(len(open)) {
			r.Progress.Show(float64(time.Since(r.began))/float64(r.Budget), "sampling "+open[i].Row().String())
			if err := r.take(open[i], limits); err != nil {
				return err
			}
		}
		if time.Until(deadline) < time.Since(began) {
			break
		}
		level := idleLevel(r.readings)
		open = slices.DeleteFunc(open, func(s *settingSeries) bool { return s.countIdle(level) >= r.Samples })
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
	s.samples, r.readings = append(s.samples, sample), append(r.readings, sample.readings...)
	return s.Report(sample.figures.Set, sample.Sample)
}

// mostlyIdle is the share of its readings from which a long sample counts as idle.
const mostlyIdle = 0.75

func (s settingSample) idleShare(level contention) float64 {
	idle := 0
	for _, reading := range s.readings {
		if reading <= idleUpTo*level {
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

// idlest returns at most count samples, and their figure in suite.IdleShareUnit.
func (s *settingSeries) idlest(level contention, count int) (kept []settingSample, idleShare float64) {
	kept = slices.SortedStableFunc(slices.Values(s.samples), func(a, b settingSample) int {
		return cmp.Compare(b.idleShare(level), a.idleShare(level))
	})
	kept = kept[:min(count, len(kept))]
	// Left in this order, the rows' worst samples would be paired, and a ratio would seem surer than it is.
	rand.Shuffle(len(kept), func(i, j int) { kept[i], kept[j] = kept[j], kept[i] })
	if idle := s.countIdle(level); idle > len(kept)/2 {
		idleShare = float64(idle) / float64(len(s.samples))
	}
	return kept, idleShare
}
