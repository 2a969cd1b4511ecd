package timing

import (
	"fmt"
	"time"

	"github.com/dustin/go-humanize"

	"github.com/boardbench/boardbench/internal/suite"
	"github.com/boardbench/boardbench/internal/suite/burst"
	"github.com/boardbench/boardbench/internal/suite/collector"
)

// A pass cannot be interrupted, so a row whose passes do not fit the limits is refused before the first.

// passLimits say what the passes of every row must fit in. Zero is no limit.
type passLimits struct {
	passes      int           // how many each row needs at least
	budget      time.Duration // for those of all rows
	uncollected *burst.Length // of a sample, if the collector is off
}

// check returns an error unless rows fit l. estimate is suite.Row.EstimatePass, except in tests.
func (l passLimits) check(rows []suite.Row, estimate func(suite.Row) suite.PassCost) error {
	if l.budget == 0 && l.uncollected == nil {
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
		if bytes := l.uncollectedBytes(pass); bytes > collector.MaxHeap {
			return fmt.Errorf("a sample of %s would allocate about %s, "+
				"which is over the heap limit of %s with the collector off: %s, or a shorter --benchtime",
				row, humanize.IBytes(uint64(bytes)), humanize.IBytes(collector.MaxHeap), advice)
		}
	}
	if l.budget > 0 && needed > l.budget {
		return fmt.Errorf("one sample of each row would take about %v, which is over the budget of %v: "+
			"raise --budget, or %s", needed.Round(time.Second), l.budget, advice)
	}
	return nil
}

// uncollectedBytes returns how large a worker's heap gets in one round, or 0 if the collector is on.
func (l passLimits) uncollectedBytes(pass suite.PassCost) float64 {
	if l.uncollected == nil {
		return 0
	}
	const untimedPasses = 3
	passes := max(float64(l.uncollected.Passes), float64(l.uncollected.Time)/float64(max(pass.Time, 1)), 1)
	return (untimedPasses + passes) * float64(pass.Bytes)
}

// limitsOf returns the limits for rows that are each measured under a number of settings.
func limitsOf(o Options, settings int, neverCollects bool) passLimits {
	const passesToPrepare = 7 // to verify a row and count its allocations in two processes, and to plan it
	l := passLimits{passes: passesToPrepare * settings}
	if o.IsPrecise != nil {
		l.budget = o.Budget
	}
	if neverCollects {
		l.uncollected = &o.Length
	}
	return l
}
