package report

import (
	"cmp"
	"fmt"
	"html/template"
	"slices"

	"github.com/boardbench/boardbench/internal/cli/chart"
	"github.com/boardbench/boardbench/internal/cli/ui"
	"github.com/boardbench/boardbench/internal/suite/profile"
)

// profiles has a chart and a flame graph for each profile. It opens with the baseline's.
func (b *builder) profiles(all []profile.Summary) Section {
	s := Section{
		Question: "Where does the time go?",
		Caption:  "A solver's time by kind of code, from its CPU profile. GC includes sweeping and write barriers.",
		Notes: []string{"A stage is a function with its specialised variants, and its share excludes the stages that " +
			"it calls. In a flame graph, callees are above callers, and recursion is folded. " +
			"Hover over a box for its figures."},
	}
	all = slices.SortedStableFunc(slices.Values(all), func(x, y profile.Summary) int {
		return cmp.Or(cmp.Compare(x.Workload, y.Workload), cmp.Compare(b.styleOf(x.Impl), b.styleOf(y.Impl)))
	})
	var flames []Card
	var largest []string
	for _, p := range all {
		var bars []chart.Bar
		for kind, share := range p.Shares {
			label, text := profile.Kind(kind).String(), ui.Percent(share)
			bars = append(bars, chart.Bar{Label: label, Text: text, Value: share, Style: b.styleOf(p.Impl)})
		}
		if p.Workload == all[0].Workload && (len(largest) == 0 || p.Impl == "hybrid") {
			top := slices.MaxFunc(bars, func(x, y chart.Bar) int { return cmp.Compare(x.Value, y.Value) })
			largest = append(largest, fmt.Sprintf("%s (%s) for %s", top.Label, top.Text, p.Impl))
		}
		const maxStages = 8
		t := ui.NewTable("stage", "kind", "share, without callees>")
		for _, stage := range p.Stages[:min(maxStages, len(p.Stages))] {
			t.Add(stage.Name, stage.Kind.String(), ui.Percent(stage.Share))
		}
		title := p.Impl + " on " + p.Workload
		frame := chart.Frame{Title: title, Subtitle: "share of the time, from " + ui.Count(p.Samples, "sample")}
		card := Card{Title: title, Table: t, SVG: chart.LinearBars(frame, bars)}
		s.Cards = append(s.Cards, b.withFile("profile", card))
		flame := b.withFile("flame", Card{Title: title, SVG: template.HTML(p.FlameGraph), IsWide: true})
		flame.Title += ", by call stack"
		flames = append(flames, flame)
	}
	if s.Cards = append(s.Cards, flames...); len(all) > 0 {
		s.Answers = []string{"On " + all[0].Workload + sentence(", the largest part is %s.", largest)}
	}
	return s
}
