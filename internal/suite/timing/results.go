package timing

import (
	"maps"
	"math"
	"slices"

	"golang.org/x/perf/benchfmt"

	"github.com/boardbench/boardbench/internal/benchfile"
	"github.com/boardbench/boardbench/internal/suite"
)

// results returns the samples of the group's rows: on an idle core, if they met one for long enough.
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

		common := s.figures(samples)
		common[suite.IdleShareUnit] = idleShare
		cases := float64(len(s.Workload.Load().Answers))
		for i, sample := range samples {
			common["ns/op"], common["ns/case"] = sample.nsPerPass(), sample.nsPerPass()/cases
			if withBusy {
				common[suite.BusyTimeUnit] = busy[i].nsPerPass() / cases
			}
			all = append(all, common.Result(s.Benchmark(), max(int(math.Round(sample.passes)), 1), s.config(config)))
		}
	}
	return all
}

// figures returns those that all of a row's samples share.
func (s *series) figures(samples []sample) benchfile.Figures {
	l, ok := s.solver.(*local)
	if !ok {
		return benchfile.Figures{}
	}
	f, cases := maps.Clone(l.figures), float64(len(l.Set.Answers))
	suite.ReportAllocations(f.Set, l.allocated, 1, len(l.Set.Answers))
	suite.ReportFootprint(f.Set, s.footprint)
	work, passes := collectorWork(samples)
	suite.ReportCollector(f.Set, work, passes*cases)
	return f
}

func (s *series) config(common []benchfmt.Config) []benchfmt.Config {
	if s.Remote == nil {
		return common
	}
	return append(slices.Clip(common), s.Remote.Setting)
}
