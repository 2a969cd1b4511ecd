package timing

import (
	"fmt"
	"slices"
	"time"

	"github.com/dustin/go-humanize"

	"github.com/boardbench/boardbench/internal/suite"
	"github.com/boardbench/boardbench/internal/suite/collector"
	"github.com/boardbench/boardbench/internal/suite/heap"
)

// A pass cannot be interrupted, so a row whose passes do not fit the limits is refused before the first.

// passLimits say what the passes of every row must fit in.
type passLimits struct {
	passes      int            // how many each row needs at least
	budget      time.Duration  // for those of all rows; 0 for no limit
	uncollected int            // how many may run with no collection between them
	liveHeap    collector.Size // beside which they do
}

// check returns an error unless rows fit l. estimate is suite.Row.EstimatePass, except in tests.
func (l passLimits) check(rows []suite.Row, estimate func(suite.Row) suite.PassCost) error {
	if l.budget == 0 && l.uncollected == 0 {
		return nil
	}
	const advice = "give a smaller --batch or input"
	var needed time.Duration
	for _, row := range rows {
		pass := estimate(row)
		needed += time.Duration(l.passes) * pass.Time
		if size := uint64(l.liveHeap) + uint64(l.uncollected)*pass.Bytes; size > collector.MaxHeap {
			return fmt.Errorf("with the collector off, %s needs a heap of about %s, which is over the limit of %s: %s",
				row, humanize.IBytes(size), collector.Size(collector.MaxHeap), advice)
		}
	}
	const margin = 5 * time.Second // the estimate is rough, and a short delay is better than a refusal
	if l.budget > 0 && needed > l.budget+margin {
		return fmt.Errorf("one sample of each row would take about %v, which is over the budget of %v: "+
			"raise --budget, or %s", needed.Round(time.Second), l.budget, advice)
	}
	return nil
}

// limitsOf returns the limits of Measure.
func limitsOf(o Options) passLimits {
	l := passLimits{passes: 5} // to verify a row, count its allocations, find its footprint, and plan it
	if o.IsPrecise != nil {
		l.budget = o.Budget
	}
	if heap.GOGC() == heap.Off && !collector.HasMemoryLimit() {
		l.uncollected = l.passes
	}
	return l
}

// collectorLimitsOf returns the limits of MeasureCollector.
func collectorLimitsOf(heaps []collector.Size, gogcs []collector.GOGC, o Options) passLimits {
	const passesPerSetting = 3 // to warm up, to count allocations, and for one sample
	l := passLimits{passes: 1 + passesPerSetting*len(heaps)*len(gogcs), budget: o.Budget}
	if slices.Contains(gogcs, heap.Off) && !collector.HasMemoryLimit() {
		l.uncollected = 1
		l.liveHeap = slices.Max(heaps)
	}
	return l
}
