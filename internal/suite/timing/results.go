package timing

import (
	"maps"
	"math"
	"slices"

	"golang.org/x/perf/benchfmt"

	"github.com/boardbench/boardbench/internal/benchfile"
	"github.com/boardbench/boardbench/internal/suite"
)

// results returns the samples of the group's rows. They are made of the slices
// on an idle core if there are enough of those, and of all slices otherwise.
func (g *group) results(level contention, config []benchfmt.Config, withBusy bool) (all []*benchfmt.Result) {
	idleShare := g.share(idleAt(level))
	withBusy = withBusy && idleShare > 0 && g.share(busyAt(level)) > 0
	for _, s := range g.rows {
		chosen := s.slices
		if idleShare > 0 {
			chosen = s.slicesIn(idleAt(level), g.rounds)
		}
		samples := s.samples(chosen, g.rounds)
		var busy []sample
		if withBusy {
			busy = s.samples(s.slicesIn(busyAt(level), g.rounds), g.rounds)
		}

		cases := float64(len(s.Workload.Load().Answers))
		for i, sample := range samples {
			f := s.figures(sample)
			f["ns/op"] = sample.nsPerPass()
			f["ns/case"] = sample.nsPerPass() / cases
			if withBusy {
				f[suite.BusyTimeUnit] = busy[i].nsPerPass() / cases
			}
			if i == 0 {
				f[suite.IdleShareUnit] = idleShare
			}
			iterations := max(int(math.Round(sample.passes)), 1)
			all = append(all, f.Result(s.Benchmark(), iterations, s.config(config)))
		}
	}
	return all
}

// figures returns a sample's metrics other than its times. A remote row has none.
func (s *series) figures(sample sample) benchfile.Figures {
	l, ok := s.solver.(*localSolver)
	if !ok {
		return benchfile.Figures{}
	}
	f := maps.Clone(l.figures)
	cases := len(l.Set.Answers)
	suite.ReportAllocations(f.Set, l.allocated, 1, cases)
	suite.ReportFootprint(f.Set, s.footprint)
	suite.ReportCollector(f.Set, sample.collector, sample.passes*float64(cases))
	return f
}

func (s *series) config(common []benchfmt.Config) []benchfmt.Config {
	if s.Remote == nil {
		return common
	}
	return append(slices.Clip(common), s.Remote.Setting)
}
