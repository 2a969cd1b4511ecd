package manual

import (
	"slices"

	"github.com/boardbench/boardbench/internal/suite/collector"
	"github.com/boardbench/boardbench/internal/suite/rank"
)

func (r recorded) memory() string {
	live := r.ranking("shark/live")
	live.Entries = slices.DeleteFunc(live.Entries, func(e rank.Entry) bool { return e.Held == nil || e.Variant != "" })
	return live.MemoryTable().Markdown()
}

func (r recorded) collector() string {
	costs := collector.GroupCosts(r.read("collector.txt"))[0]
	costs.Rows = slices.DeleteFunc(costs.Rows, func(c collector.Cost) bool { return !c.Allocates() })
	return costs.RelativeTable().Markdown()
}
