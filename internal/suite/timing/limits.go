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

// passLimits say what the passes of every row must fit in. Zero is no limit.
type passLimits struct {
	passes   int           // how many each row needs at least
	budget   time.Duration // for those of all rows
	maxBytes uint64        // that one pass may allocate, as the collector is off
}

// check returns an error unless rows fit l. estimate is suite.Row.EstimatePass, except in tests.
func (l passLimits) check(rows []suite.Row, estimate func(suite.Row) suite.PassCost) error {
	if l.budget == 0 && l.maxBytes == 0 {
		return nil
	}
	const advice = "give a smaller --batch or input"
	// Shorter passes, such as the named workloads', still get one sample in any budget: a short delay is
	// better than a refusal.
	const longPass = 500 * time.Millisecond
	var needed time.Duration
	for _, row := range rows {
		pass := estimate(row)
		if pass.Time >= longPass {
			needed += time.Duration(l.passes) * pass.Time
		}
		if l.maxBytes > 0 && pass.Bytes > l.maxBytes {
			return fmt.Errorf("one pass of %s would allocate about %s, "+
				"which is over the heap limit of %s with the collector off: %s",
				row, humanize.IBytes(pass.Bytes), humanize.IBytes(l.maxBytes), advice)
		}
	}
	if l.budget > 0 && needed > l.budget {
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
		l.maxBytes = collector.MaxHeap / uint64(l.passes)
	}
	return l
}

// collectorLimitsOf returns the limits of MeasureCollector.
func collectorLimitsOf(heaps []collector.Size, gogcs []collector.GOGC, o Options) passLimits {
	const passesPerSetting = 3 // to warm up, to count allocations, and for one sample
	l := passLimits{passes: 1 + passesPerSetting*len(heaps)*len(gogcs), budget: o.Budget}
	if slices.Contains(gogcs, heap.Off) && !collector.HasMemoryLimit() {
		l.maxBytes = collector.MaxUncollectedBytes
	}
	return l
}
