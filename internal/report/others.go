package report

import (
	"maps"
	"slices"
	"strconv"
	"strings"

	"golang.org/x/perf/benchfmt"

	"github.com/boardbench/boardbench/internal/benchfile"
	"github.com/boardbench/boardbench/internal/cli/ui"
)

// others lists the results that belong to no other section, with a card for each package.
func (b *builder) others() Section {
	s := b.fill(Section{Question: "What else was measured?"}, "", func(m *machine) (answer string, cards []Card) {
		rows := 0
		for _, pkg := range benchfile.GroupBy(m.of(other), "pkg") {
			t := ui.NewTable("benchmark", "time/op>", ">", "B/op>", "allocs/op>", "samples>", "other units")
			for _, samples := range benchfile.GroupBy(pkg, ".fullname,variant") {
				rounded := func(unit string) string { return ui.OrDash(benchfile.Median(samples, unit), ui.Whole) }
				time, spread := "-", ""
				if s, ok := benchfile.Summarize(samples, "ns/op"); ok {
					time, spread = ui.Time(s.Median), s.Spread()
				}
				name := joinLabels(samples[0].Name.String(), samples[0].GetConfig("variant"))
				count := strconv.Itoa(len(samples))
				t.Add(name, time, spread, rounded("B/op"), rounded("allocs/op"), count, otherUnits(samples))
			}
			rows += len(t.Rows)
			answer = "The files have " + ui.Count(rows, "benchmark") + " that no chart shows."
			cards = append(cards, Card{Title: pkg[0].GetConfig("pkg"), Table: t, IsWide: true})
		}
		return answer, cards
	})
	s.IsFolded = len(b.charts) > 0
	return s
}

// otherUnits formats the medians of the units that have no column of their own.
func otherUnits(samples []*benchfmt.Result) string {
	byUnit := map[string][]float64{}
	for _, r := range samples {
		for _, v := range r.Values {
			if !slices.Contains([]string{"ns/op", "sec/op", "B/op", "allocs/op"}, v.Unit) {
				byUnit[v.Unit] = append(byUnit[v.Unit], v.Value)
			}
		}
	}
	var figures []string
	for _, unit := range slices.Sorted(maps.Keys(byUnit)) {
		figures = append(figures, ui.Number(benchfile.SummaryOf(byUnit[unit]).Median)+"\u00a0"+unit)
	}
	return strings.Join(figures, ", ")
}
