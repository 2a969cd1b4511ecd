package manual

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"golang.org/x/perf/benchfmt"

	"github.com/boardbench/boardbench/internal/cli/ui"
	"github.com/boardbench/boardbench/internal/suite/collector"
	"github.com/boardbench/boardbench/internal/suite/profile"
	"github.com/boardbench/boardbench/internal/suite/rank"
	"github.com/boardbench/boardbench/internal/suite/sweep"
)

func (r recorded) memory() string {
	live := r.ranking("shark/live")
	live.Entries = slices.DeleteFunc(live.Entries, func(e rank.Entry) bool { return e.Held == nil })
	return live.MemoryTable().Markdown()
}

func (r recorded) collector() string {
	costs := collector.Arrange(r.read("collector.txt"))[0]
	costs.Rows = slices.DeleteFunc(costs.Rows, func(c collector.Cost) bool { return !c.Allocates() })
	return costs.RelativeTable().Markdown()
}

func (r recorded) crossovers() string {
	t := ui.NewTable("sweep", "workload", "crossovers")
	for _, d := range sweep.Dimensions() {
		isOfAnother := func(result *benchfmt.Result) bool { return !strings.HasSuffix(string(result.Name.Base()), d.Family) }
		for _, c := range d.Curves(slices.DeleteFunc(r.read("sweeps.txt"), isOfAnother), "structs") {
			t.Add(d.Key, c.Title(), cmp.Or(c.Overtakings(), "none"))
		}
	}
	return t.Markdown()
}

func (r recorded) profile() string {
	t := ui.NewTable("shark/live", "assembly>", "Go>", "allocation>", "GC>")
	for _, p := range r.profiles() {
		if p.Workload == "shark/live" {
			share := func(kind profile.Kind) string { return ui.Percent(p.Shares[kind]) }
			t.Add(p.Impl, share(profile.Assembly), share(profile.Go), share(profile.Allocation), share(profile.GC))
		}
	}
	return t.Markdown()
}

func (r recorded) assembly() string {
	t := ui.NewTable("hybrid on", "its largest stages")
	for _, p := range r.profiles() {
		if p.Impl != "hybrid" {
			continue
		}
		var stages []string
		for _, stage := range p.Stages[:4] {
			stages = append(stages, fmt.Sprintf("%s (%s) %s", stage.Name, stage.Kind, ui.Percent(stage.Share)))
		}
		t.Add(p.Workload, strings.Join(stages, ", "))
	}
	return t.Markdown()
}
