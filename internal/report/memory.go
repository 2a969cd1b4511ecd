package report

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/boardbench/boardbench/internal/cli/ui"
	"github.com/boardbench/boardbench/internal/report/chart"
	"github.com/boardbench/boardbench/internal/suite/collector"
	"github.com/boardbench/boardbench/internal/suite/rank"
)

func (b *builder) allocations(m *machine) (cards []Card) {
	for _, r := range b.rankings(m) {
		var bars []chart.Bar
		t := ui.NewTable("impl", "allocs/case>", "B/case>")
		for _, e := range r.Entries {
			if e.Allocs != nil {
				bars = append(bars, chart.Bar{Label: e.Label(), Text: rank.Amount(e.Allocs), Value: max(*e.Allocs, 0), Look: b.look(e.Impl)})
				t.Add(e.Label(), rank.Amount(e.Allocs), rank.Amount(e.Bytes))
			}
		}
		if len(bars) > 0 {
			frame := chart.Frame{Title: r.Title(), Subtitle: joinWords(m.label, "allocations per case")}
			cards = append(cards, Card{Title: r.Title(), Table: t, svg: chart.LinearBars(frame, bars)})
		}
	}
	return cards
}

// memoryRankings returns the entries that have a footprint: those of run, or else of the Memory benchmarks.
func (b *builder) memoryRankings(m *machine) (rankings []rank.Ranking) {
	for _, r := range slices.Concat(b.rankings(m), rank.Rank(m.of(memory), b.impls[0])) {
		r.Entries = slices.DeleteFunc(slices.Clone(r.Entries), func(e rank.Entry) bool { return e.Held == nil })
		if len(r.Entries) > 0 && !slices.ContainsFunc(rankings, func(seen rank.Ranking) bool { return seen.Title() == r.Title() }) {
			rankings = append(rankings, r)
		}
	}
	return rankings
}

func (b *builder) footprints(m *machine) (cards []Card) {
	for _, r := range b.memoryRankings(m) {
		var bars []chart.Bar
		for _, e := range r.Entries {
			bars = append(bars, chart.Bar{Label: e.Label(), Text: ui.Bytes(*e.Held), Value: max(*e.Held, 0), Look: b.look(e.Impl)})
		}
		frame := chart.Frame{Title: r.Title(), Subtitle: joinWords(m.label, "memory held between calls")}
		cards = append(cards, Card{Title: r.Title(), Table: r.MemoryTable(), svg: chart.LinearBars(frame, bars)})
	}
	return cards
}

func whoHolds(rankings []rank.Ranking) string {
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
		text += fmt.Sprintf(" The peak heap of a pass is largest for %s: %s.", top.Label(), ui.Bytes(*top.Peak))
	}
	return text
}

const collectorIntro = "What allocating costs under each GOGC, and beside a live heap of pointers such as a server has. " + collector.Note

// allocatingRows returns the costs of each row that allocates. No setting matters to the others.
func allocatingRows(m *machine) (all []collector.Costs) {
	for _, costs := range collector.Arrange(m.of(collection)) {
		for _, c := range costs.Rows {
			if c.Allocates() && c.IsFirst {
				row := costs
				row.Rows = slices.DeleteFunc(slices.Clone(costs.Rows), func(other collector.Cost) bool { return other.Label() != c.Label() })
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
			bars = append(bars, ratioBar(c.LiveHeap+", "+c.GOGC, *c.Speedup, 1, b.look(c.Impl)))
		}
		title := costs.Rows[0].Label() + " on " + costs.Title()
		frame := chart.Frame{Title: title, Subtitle: joinWords(m.label, "speed by live heap and GOGC, log scale")}
		cards = append(cards, Card{Title: title, Table: costs.RelativeTable(), svg: chart.LogBars(frame, bars, 1, timesLabel)})
	}
	return cards
}

// collectorCost names the setting under which the collector takes the largest share of a row.
func collectorCost(m *machine) string {
	all := allocatingRows(m)
	if len(all) == 0 {
		return ""
	}
	rows := slices.DeleteFunc(all[0].Rows, func(c collector.Cost) bool { return c.Share() == nil })
	if len(rows) == 0 {
		return ""
	}
	describe := func(c collector.Cost) string {
		return fmt.Sprintf("%s at GOGC=%s with a live heap of %s", ui.Percent(*c.Share()), c.GOGC, c.LiveHeap)
	}
	text := fmt.Sprintf("The collector's share of %s on %s is %s", rows[0].Label(), all[0].Title(), describe(rows[0]))
	if most := slices.MaxFunc(rows, func(a, b collector.Cost) int { return cmp.Compare(*a.Share(), *b.Share()) }); !most.IsFirst {
		text += fmt.Sprintf(", and %s, where it runs at %s the speed", describe(most), most.Speedup.Times())
	}
	if at := slices.IndexFunc(rows, func(c collector.Cost) bool { return c.GOGC == "off" }); at > 0 {
		text += fmt.Sprintf(". With GOGC=off it runs at %s the speed, as all its memory is then new from the system", rows[at].Speedup.Times())
	}
	return text + "."
}
