package report

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/boardbench/boardbench/internal/cli/chart"
	"github.com/boardbench/boardbench/internal/cli/ui"
	"github.com/boardbench/boardbench/internal/suite/collector"
	"github.com/boardbench/boardbench/internal/sys/seq"
)

// collector has a card for each row that allocates. The collector's settings do not affect other rows.
func (b *builder) collector() Section {
	s := Section{
		Question: "What does garbage collection cost?",
		Caption: "GOGC is how far the heap may grow between collections, in percent. A live heap is other data " +
			"that each collection must mark, such as a server has. With GOGC=off, no memory is reused.",
		Notes: []string{collector.Note},
	}
	return b.fill(s, "gc", func(m *machine) (answer string, cards []Card) {
		for _, costs := range collector.GroupCosts(m.of(collection)) {
			firsts := seq.Filter(costs.Rows, func(c collector.Cost) bool { return c.IsFirst && c.Allocates() })
			for _, first := range firsts {
				own := costs
				own.Rows = seq.Filter(costs.Rows, func(c collector.Cost) bool { return c.Label() == first.Label() })
				bars := seq.Map(own.Rows, func(c collector.Cost) chart.Bar {
					return ratioBar(settingOf(c), *c.Speedup, 1, b.styleOf(c.Impl))
				})
				title := first.Label() + " on " + own.Title()
				answer = cmp.Or(answer, collectorFinding(title, own.Rows))
				cards = append(cards, m.ratioCard(title, "speed-up over "+settingOf(first), bars, own.RelativeTable()))
			}
		}
		return answer, cards
	})
}

func settingOf(c collector.Cost) string {
	if c.LiveHeap == "0" {
		return "GOGC=" + c.GOGC
	}
	return fmt.Sprintf("GOGC=%s, %s live", c.GOGC, c.LiveHeap)
}

// collectorFinding gives the collector's share of a row's time, under the first setting and where it is largest.
func collectorFinding(title string, rows []collector.Cost) string {
	rows = seq.Filter(rows, func(c collector.Cost) bool { return c.GCShare != nil })
	if len(rows) == 0 {
		return ""
	}
	share := func(c collector.Cost) string { return ui.Percent(*c.GCShare) + " at " + settingOf(c) }
	worst := slices.MaxFunc(rows, func(a, b collector.Cost) int { return cmp.Compare(*a.GCShare, *b.GCShare) })
	shares := slices.Compact([]string{share(rows[0]), share(worst)})
	return fmt.Sprintf("The collector's share of the time of %s is %s.", title, strings.Join(shares, ", and "))
}
