package report

import (
	"fmt"

	"github.com/boardbench/boardbench/internal/cli/chart"
	"github.com/boardbench/boardbench/internal/cli/ui"
	"github.com/boardbench/boardbench/internal/suite/profile"
)

const (
	profilesIntro = "Each solver's time by kind of code, from its CPU profile. " +
		"A stage is a function together with its specialised variants. " +
		"GC here includes sweeping and write barriers."
	flameIntro = "Each box is a function. Its width is its share of the time, including the functions that it calls. " +
		"Hover over a box for its figures."
)

func titleOfProfile(p profile.Summary) string { return p.Impl + " on " + p.Workload }

func (b *builder) profileCards() (cards []Card) {
	const maxStages = 8
	for _, p := range b.profiles {
		var bars []chart.Bar
		for kind, share := range p.Shares {
			bars = append(bars, chart.Bar{
				Label: profile.Kind(kind).String(),
				Text:  ui.Percent(share),
				Value: share,
				Style: b.styleOf(p.Impl),
			})
		}
		t := ui.NewTable("stage", "kind", "share>")
		for _, stage := range p.Stages[:min(maxStages, len(p.Stages))] {
			t.Add(stage.Name, stage.Kind.String(), ui.Percent(stage.Share))
		}
		title := titleOfProfile(p)
		frame := chart.Frame{Title: title, Subtitle: "share of the time, from " + ui.Count(p.Samples, "sample")}
		cards = append(cards, Card{
			Title: title,
			Table: t,
			svg:   chart.LinearBars(frame, bars),
			file:  b.fileName("profile-" + title),
		})
	}
	return cards
}

func (b *builder) flameCards() (cards []Card) {
	for _, p := range b.profiles {
		title := titleOfProfile(p)
		cards = append(cards, Card{Title: title, svg: p.FlameGraph, file: b.fileName("flame-" + title)})
	}
	return cards
}

// profileFindings says how hybrid's time divides between assembly kernels and Go code.
func (b *builder) profileFindings() (sentences []string) {
	for _, p := range b.profiles {
		if p.Impl == "hybrid" && p.Shares[profile.Assembly] > 0 {
			const sentence = "On %s, hybrid spends %s of its time in assembly and %s in Go code."
			inAssembly := ui.Percent(p.Shares[profile.Assembly])
			inGo := ui.Percent(p.Shares[profile.Go])
			sentences = append(sentences, fmt.Sprintf(sentence, p.Workload, inAssembly, inGo))
		}
	}
	return sentences
}
