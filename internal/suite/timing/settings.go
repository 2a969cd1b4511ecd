package timing

import (
	"cmp"
	"slices"
	"time"

	"golang.org/x/perf/benchfmt"

	"github.com/boardbench/boardbench/internal/suite"
	"github.com/boardbench/boardbench/internal/suite/collector"
	"github.com/boardbench/boardbench/internal/suite/heap"
	"github.com/boardbench/boardbench/internal/suite/resultfile"
)

// MeasureSettings is like Measure, with each live heap size and each GOGC. It keeps one size at a time.
// If o.Budget runs out there are fewer samples, and cutShort counts those that lack their collections.
func MeasureSettings(
	rows []suite.Row, heaps []collector.Size, gogcs []collector.GOGC, o Options,
) (results []*benchfmt.Result, cutShort int, err error) {
	limits := limitsOf(o, len(heaps)*len(gogcs), slices.ContainsFunc(gogcs, neverCollects))
	limits.budget = o.Budget
	if err := limits.check(rows, suite.Row.EstimatePass); err != nil {
		return nil, 0, err
	}
	// Each benchmark name has its own GOGC, which the process's value would contradict.
	config := slices.DeleteFunc(resultfile.Config(rows), func(c benchfmt.Config) bool { return c.Key == "gogc" })
	deadline := time.Now().Add(o.Budget)
	batches := inMemory(heaps, gogcs)
	for i, settings := range batches {
		var targets []Target
		for _, setting := range settings {
			for _, row := range rows {
				targets = append(targets, Target{Row: setting.Row(row), Setting: setting})
			}
		}
		r := run{Options: o, config: config, endsWithBudget: true}
		r.Budget = time.Until(deadline) / time.Duration(len(batches)-i)
		measured, err := r.measure(targets)
		if err != nil {
			return nil, 0, err
		}
		results = append(results, measured...)
		for _, s := range r.series() {
			cutShort += len(s.cutShort)
		}
	}
	return results, cutShort, nil
}

// inMemory divides all settings, in order, into batches of one size whose heaps fit within the limit together.
func inMemory(heaps []collector.Size, gogcs []collector.GOGC) (batches [][]collector.Setting) {
	var total uint64
	for _, size := range heaps {
		for i, gogc := range gogcs {
			setting := collector.Setting{GOGC: gogc, LiveHeap: size}
			if total += setting.HeapGoal(); i == 0 || total > collector.MaxHeap {
				batches, total = append(batches, nil), setting.HeapGoal()
			}
			batches[len(batches)-1] = append(batches[len(batches)-1], setting)
		}
	}
	return batches
}

// neverCollects reports whether the heap grows without limit under gogc, or under the environment's if that is 0.
func neverCollects(gogc collector.GOGC) bool {
	return cmp.Or(int(gogc), heap.GOGC()) == heap.Off && !collector.HasMemoryLimit()
}

// waitForCollections returns how long a burst under a Setting may wait, so that one round fits the budget.
func (r *run) waitForCollections() time.Duration {
	collecting := 0
	for _, s := range r.series() {
		if s.Allocated.Objects > 0 && !neverCollects(s.Setting.GOGC) {
			collecting++
		}
	}
	return r.Budget / time.Duration(max(collecting, 1))
}
