package report

import (
	"slices"

	"github.com/boardbench/boardbench/internal/cli/chart"
	"github.com/boardbench/boardbench/internal/cli/ui"
	"github.com/boardbench/boardbench/internal/suite/rank"
	"github.com/boardbench/boardbench/internal/suite/steps"
)

const (
	layoutStyle    chart.Style = 6 // blue
	algorithmStyle chart.Style = 2 // orange
)

const ladderIntro = "Each step adds one optimisation to an earlier step. Its bar runs from that step's speed " +
	"to its own, on a logarithmic scale; the error bar is the confidence interval. " +
	"Blue steps change the data layout. Orange steps change the algorithm, so that it does less work. " +
	"A hollow bar that points left is a slowdown. "

func (b *builder) ladderSection() Section {
	s := Section{
		Title: "What each optimisation gains",
		Intro: ladderIntro + steps.BranchNote,
		Cards: b.cards("ladder", ladderCards),
		Width: halfPage,
	}
	for _, m := range b.machines {
		for _, l := range steps.Ladders(m.of(ladders)) {
			if counts := l.Steps[0].Counts; counts != nil && !slices.Contains(s.Notes, counts.Source()) {
				s.Notes = append(s.Notes, counts.Source())
			}
		}
	}
	return s
}

// ladderCards returns a chart for each workload, and then a description of each puzzle's steps.
func ladderCards(m *machine) (cards []Card) {
	var descriptions []Card
	for _, l := range steps.Ladders(m.of(ladders)) {
		frame := chart.Frame{
			Title:    l.Title() + ": the gain of each step",
			Subtitle: joinLabels(m.label, "blue is data layout, orange is algorithm; log scale"),
		}
		svg := chart.LogBars(frame, ladderBars(l), 1, timesLabel)
		cards = append(cards, Card{Title: l.Title(), Table: l.Table(), svg: svg})

		title := "the steps of " + l.Puzzle
		if !slices.ContainsFunc(descriptions, func(c Card) bool { return c.Title == title }) {
			descriptions = append(descriptions, Card{Title: title, Table: l.IdeaTable()})
		}
	}
	return append(cards, descriptions...)
}

// ladderBars starts each step's bar where the bar of the step that it builds on
// ends, so that its length is the gain in its label.
func ladderBars(l steps.Ladder) (bars []chart.Bar) {
	ends := map[string]float64{}
	for _, s := range l.Steps {
		bar := chart.Bar{
			Label: s.Label(),
			Text:  ui.Time(s.Time.Median),
			Value: l.Steps[0].Time.Median / s.Time.Median,
			Style: layoutStyle,
		}
		if from, ok := ends[s.After]; ok {
			bar = ratioBar(s.Label(), *s.Gain, from, layoutStyle)
		}
		if s.Shortcut {
			bar.Style = algorithmStyle
		}
		bars = append(bars, bar)
		ends[s.Name] = bar.Value
	}
	return bars
}

// plainCCards splits hybrid's speed-up over plain C into the parts due to algorithm and to data layout.
func (b *builder) plainCCards(m *machine) []Card {
	t := ui.NewTable("workload", "hybrid vs c>", "interval>", "from algorithm>", "from data layout>")
	all := steps.Ladders(m.of(ladders))
	for _, r := range b.rankings(m) {
		plain, hybrid := r.Entry(rank.PlainC), r.Entry("hybrid")
		at := slices.IndexFunc(all, func(l steps.Ladder) bool { return l.Title() == r.Title() })
		if plain != nil && hybrid != nil && at >= 0 {
			speedup := hybrid.SpeedupOver(*plain)
			algorithm := all[at].ShortcutGain()
			layout := speedup.Median / algorithm
			t.Add(r.Title(), speedup.Times(), speedup.Range(), ui.Number(algorithm)+"×", ui.Number(layout)+"×")
		}
	}
	if len(t.Rows) == 0 {
		return nil
	}
	return []Card{{Table: t}}
}

// greatestGain returns the step that gained most on any workload, or nil.
func greatestGain(m *machine) (best *steps.Step, workload string) {
	for _, l := range steps.Ladders(m.of(ladders)) {
		for i, s := range l.Steps {
			if s.Gain != nil && (best == nil || s.Gain.Median > best.Gain.Median) {
				best, workload = &l.Steps[i], l.Title()
			}
		}
	}
	return best, workload
}
