package report

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/boardbench/boardbench/internal/cli/chart"
	"github.com/boardbench/boardbench/internal/cli/ui"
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
		return sentence("Nothing but %s allocates.", seq.Union(allocating)), []Card{card}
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
				bars := seq.Map(r.Entries, func(e rank.Entry) chart.Bar {
					held := max(*e.Held, 0)
					return chart.Bar{Label: e.Label(), Text: ui.Bytes(held), Value: held, Style: b.styleOf(e.Impl)}
				})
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
	text := fmt.Sprintf("On %s, %s holds the most between calls (%s)",
		r.Title(), holder.Label(), ui.Bytes(*holder.Held))
	if entries := seq.Filter(r.Entries, func(e rank.Entry) bool { return e.Peak != nil }); len(entries) > 0 {
		top := slices.MaxFunc(entries, func(a, b rank.Entry) int { return cmp.Compare(*a.Peak, *b.Peak) })
		text += fmt.Sprintf(", and %s has the largest peak heap (%s)", top.Label(), ui.Bytes(*top.Peak))
	}
	return text + "."
}
