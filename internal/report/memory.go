package report

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/boardbench/boardbench/internal/cli/chart"
	"github.com/boardbench/boardbench/internal/cli/ui"
	"github.com/boardbench/boardbench/internal/suite/collector"
	"github.com/boardbench/boardbench/internal/suite/rank"
	"github.com/boardbench/boardbench/internal/sys/seq"
)

func (b *builder) allocations() Section {
	s := Section{Question: "What allocates?", Caption: "Heap allocations per case, after the solver has warmed up."}
	return b.fill(s, "allocs", func(m *machine) (string, []Card) {
		const noise = 0.01 // allocations per case that may be the runtime's own
		var bars []chart.Bar
		var allocating []string
		t := ui.NewTable("workload", "impl", "allocs/case>", "B/case>")
		for _, r := range m.rankings {
			for _, e := range seq.Filter(r.Entries, func(e rank.Entry) bool { return e.Allocs != nil }) {
				t.Add(r.Title(), e.Label(), rank.FormatAmount(e.Allocs), rank.FormatAmount(e.Bytes))
				if *e.Allocs >= noise {
					allocating = append(allocating, e.Label())
					label, text := e.Label()+", "+r.Title(), rank.FormatAmount(e.Allocs)
					bars = append(bars, chart.Bar{Label: label, Text: text, Value: *e.Allocs, Style: b.styleOf(e.Impl)})
				}
			}
		}
		card := Card{Title: "per case", Table: t}
		switch {
		case len(t.Rows) == 0:
			return "", nil
		case len(bars) == 0:
			return "No implementation allocates.", []Card{card}
		}
		card.SVG = chart.LinearBars(chart.Frame{Title: "allocations per case", Subtitle: m.label}, bars)
		slices.Sort(allocating)
		return sentence("Nothing but %s allocates.", slices.Compact(allocating)), []Card{card}
	})
}

// memory draws only the first workload, as a solver holds about as much on each.
// It prefers the results of boardbench run to those of the Memory benchmarks.
func (b *builder) memory() Section {
	s := Section{Question: "How much memory does each need?", Caption: rank.MemoryNote}
	return b.fill(s, "held", func(m *machine) (answer string, cards []Card) {
		for _, r := range slices.Concat(m.rankings, rank.Rank(m.of(memory), b.impls[0])) {
			r.Entries = seq.Filter(r.Entries, func(e rank.Entry) bool { return e.Held != nil })
			if len(r.Entries) == 0 || slices.ContainsFunc(cards, func(c Card) bool { return c.Title == r.Title() }) {
				continue
			}
			card := Card{Title: r.Title(), Table: r.MemoryTable()}
			if len(cards) == 0 {
				var bars []chart.Bar
				for _, e := range r.Entries {
					held := max(*e.Held, 0)
					bars = append(bars, chart.Bar{Label: e.Label(), Text: ui.Bytes(held), Value: held, Style: b.styleOf(e.Impl)})
				}
				frame := chart.Frame{Title: r.Title(), Subtitle: joinLabels(m.label, "memory held between calls")}
				answer, card.SVG = memoryFinding(r), chart.LinearBars(frame, bars)
			}
			cards = append(cards, card)
		}
		return answer, cards
	})
}

// memoryFinding names the implementations with the most retained memory and the largest peak heap.
func memoryFinding(r rank.Ranking) string {
	holder := slices.MaxFunc(r.Entries, func(a, b rank.Entry) int { return cmp.Compare(*a.Held, *b.Held) })
	text := fmt.Sprintf("On %s, %s holds the most between calls (%s)", r.Title(), holder.Label(), ui.Bytes(*holder.Held))
	if entries := seq.Filter(r.Entries, func(e rank.Entry) bool { return e.Peak != nil }); len(entries) > 0 {
		top := slices.MaxFunc(entries, func(a, b rank.Entry) int { return cmp.Compare(*a.Peak, *b.Peak) })
		text += fmt.Sprintf(", and %s has the largest peak heap (%s)", top.Label(), ui.Bytes(*top.Peak))
	}
	return text + "."
}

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
			for _, first := range seq.Filter(costs.Rows, func(c collector.Cost) bool { return c.IsFirst && c.Allocates() }) {
				own := costs
				own.Rows = seq.Filter(costs.Rows, func(c collector.Cost) bool { return c.Label() == first.Label() })
				var bars []chart.Bar
				for _, c := range own.Rows {
					bars = append(bars, ratioBar(settingOf(c), *c.Speedup, 1, b.styleOf(c.Impl)))
				}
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
