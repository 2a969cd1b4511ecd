package timing

import (
	"maps"
	"math"
	"slices"

	"golang.org/x/perf/benchfmt"

	"github.com/boardbench/boardbench/internal/benchfile"
	"github.com/boardbench/boardbench/internal/suite"
	"github.com/boardbench/boardbench/internal/suite/burst"
)

// results returns the samples of the group's rows. They are made of the segments
// on an idle core if there are enough of those, and of all segments otherwise.
func (g *group) results(level burst.Contention, config []benchfmt.Config, withBusy bool) (all []*benchfmt.Result) {
	// A row's own threads keep its siblings busy.
	hasThreads := g.rows[0].Threads > 0
	state, idleShare := coreState(anyState), g.share(idleAt(level))
	if idleShare > 0 && !hasThreads {
		state = idleAt(level)
	}
	withBusy = withBusy && idleShare > 0 && g.share(busyAt(level)) > 0
	for _, s := range g.rows {
		var busy []sample
		if withBusy {
			busy = g.samples(s, busyAt(level))
		}
		samples := g.samples(s, state)
		// Single slices that are chosen by the core's state have too many or too few of the collections.
		whole := samples
		if !s.Schedule.AwaitsCollection {
			whole = g.samples(s, anyState)
		}
		cases := float64(len(s.Workload.Load().Answers))
		rowConfig := slices.Concat(config, s.Config)
		for i, sample := range samples {
			f := benchfile.Figures{"ns/op": sample.nsPerPass(), "ns/case": sample.nsPerPass() / cases}
			if s.Figures != nil {
				maps.Copy(f, s.Figures)
				suite.ReportCollector(f.Set, whole[i].Collector, whole[i].passes*cases)
			}
			if withBusy {
				f[suite.BusyTimeUnit] = busy[i].nsPerPass() / cases
			}
			if i == 0 && !hasThreads {
				f[suite.IdleShareUnit] = idleShare
			}
			iterations := max(int(math.Round(sample.passes)), 1)
			all = append(all, f.Result(s.Benchmark(), iterations, rowConfig))
		}
	}
	return all
}
