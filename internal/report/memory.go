package report

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/boardbench/boardbench/internal/cli/chart"
	"github.com/boardbench/boardbench/internal/cli/ui"
	"github.com/boardbench/boardbench/internal/suite/collector"
	"github.com/boardbench/boardbench/internal/suite/rank"
)

func (b *builder) allocationCards(m *machine) (cards []Card) {
	for _, r := range b.rankings(m) {
		var bars []chart.Bar
		t := ui.NewTable("impl", "allocs/case>", "B/case>")
		for _, e := range r.Entries {
			if e.Allocs != nil {
				bars = append(bars, chart.Bar{
					Label: e.Label(),
					Text:  rank.FormatAmount(e.Allocs),
					Value: max(*e.Allocs, 0),
					Style: b.styleOf(e.Impl),
				})
				t.Add(e.Label(), rank.FormatAmount(e.Allocs), rank.FormatAmount(e.Bytes))
			}
		}
		if len(bars) > 0 {
			frame := chart.Frame{Title: r.Title(), Subtitle: joinLabels(m.label, "allocations per case")}
			cards = append(cards, Card{Title: r.Title(), Table: t, svg: chart.LinearBars(frame, bars)})
		}
	}
	return cards
}

// memoryRankings returns the entries whose retained memory was measured. For each
// workload it prefers the results of boardbench run to those of the Memory benchmarks.
func (b *builder) memoryRankings(m *machine) (rankings []rank.Ranking) {
	for _, r := range slices.Concat(b.rankings(m), rank.Rank(m.of(memory), b.impls[0])) {
		r.Entries = filter(r.Entries, func(e rank.Entry) bool { return e.Held != nil })
		seen := slices.ContainsFunc(rankings, func(earlier rank.Ranking) bool { return earlier.Title() == r.Title() })
		if len(r.Entries) > 0 && !seen {
			rankings = append(rankings, r)
		}
	}
	return rankings
}

func (b *builder) memoryCards(m *machine) (cards []Card) {
	for _, r := range b.memoryRankings(m) {
		var bars []chart.Bar
		for _, e := range r.Entries {
			bars = append(bars, chart.Bar{
				Label: e.Label(),
				Text:  ui.Bytes(*e.Held),
				Value: max(*e.Held, 0),
				Style: b.styleOf(e.Impl),
			})
		}
		frame := chart.Frame{Title: r.Title(), Subtitle: joinLabels(m.label, "memory held between calls")}
		cards = append(cards, Card{Title: r.Title(), Table: r.MemoryTable(), svg: chart.LinearBars(frame, bars)})
	}
	return cards
}

// memoryFinding names the implementations with the most retained memory and the largest peak heap.
func memoryFinding(rankings []rank.Ranking) string {
	var entries []rank.Entry
	for _, r := range rankings {
		entries = append(entries, r.Entries...)
	}
	if len(entries) == 0 {
		return ""
	}
	holder := slices.MaxFunc(entries, func(a, b rank.Entry) int { return cmp.Compare(*a.Held, *b.Held) })
	text := fmt.Sprintf("%s holds the most memory between calls: %s.", holder.Label(), ui.Bytes(*holder.Held))
	entries = slices.DeleteFunc(entries, func(e rank.Entry) bool { return e.Peak == nil })
	if len(entries) > 0 {
		top := slices.MaxFunc(entries, func(a, b rank.Entry) int { return cmp.Compare(*a.Peak, *b.Peak) })
		text += fmt.Sprintf(" %s has the largest peak heap during a pass: %s.", top.Label(), ui.Bytes(*top.Peak))
	}
	return text
}

const collectorIntro = "The cost of allocating at each GOGC setting, with and without a large live heap " +
	"of pointers, such as a server has. " + collector.Note

// allocatingRows returns the costs of each row that allocates. The collector's settings do not affect other rows.
func allocatingRows(m *machine) (all []collector.Costs) {
	for _, costs := range collector.GroupCosts(m.of(collection)) {
		for _, c := range costs.Rows {
			if c.Allocates() && c.IsFirst {
				row := costs
				row.Rows = filter(costs.Rows, func(other collector.Cost) bool { return other.Label() == c.Label() })
				all = append(all, row)
			}
		}
	}
	return all
}

func (b *builder) collectorCards(m *machine) (cards []Card) {
	for _, costs := range allocatingRows(m) {
		var bars []chart.Bar
		for _, c := range costs.Rows {
			bars = append(bars, ratioBar(c.LiveHeap+", "+c.GOGC, *c.Speedup, 1, b.styleOf(c.Impl)))
		}
		title := costs.Rows[0].Label() + " on " + costs.Title()
		frame := chart.Frame{Title: title, Subtitle: joinLabels(m.label, "speed by live heap and GOGC, log scale")}
		svg := chart.LogBars(frame, bars, 1, timesLabel)
		cards = append(cards, Card{Title: title, Table: costs.RelativeTable(), svg: svg})
	}
	return cards
}

// collectorFinding gives the collector's share of the first allocating row's time,
// under the first setting and under the setting where it is largest.
func collectorFinding(m *machine) string {
	all := allocatingRows(m)
	if len(all) == 0 {
		return ""
	}
	rows := filter(all[0].Rows, func(c collector.Cost) bool { return c.GCShare != nil })
	if len(rows) == 0 {
		return ""
	}
	setting := func(c collector.Cost) string {
		return fmt.Sprintf("GOGC=%s with a live heap of %s", c.GOGC, c.LiveHeap)
	}
	first := rows[0]
	text := fmt.Sprintf("On %s, %s spends %s of its time in garbage collection at %s.",
		all[0].Title(), first.Label(), ui.Percent(*first.GCShare), setting(first))

	worst := slices.MaxFunc(rows, func(a, b collector.Cost) int { return cmp.Compare(*a.GCShare, *b.GCShare) })
	if !worst.IsFirst {
		text += fmt.Sprintf(" At %s it spends %s, and runs at %s the speed.",
			setting(worst), ui.Percent(*worst.GCShare), worst.Speedup.Times())
	}
	if off := slices.IndexFunc(rows, func(c collector.Cost) bool { return c.GOGC == "off" }); off > 0 {
		text += fmt.Sprintf(" With GOGC=off it runs at %s the speed, because it cannot reuse memory "+
			"and every page comes from the operating system.", rows[off].Speedup.Times())
	}
	return text
}
