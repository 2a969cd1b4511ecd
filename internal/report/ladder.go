package report

import (
	"slices"

	"github.com/boardbench/boardbench/internal/cli/ui"
	"github.com/boardbench/boardbench/internal/report/chart"
	"github.com/boardbench/boardbench/internal/suite/rank"
	"github.com/boardbench/boardbench/internal/suite/steps"
)

const (
	layoutLook    chart.Look = 6 // blue
	algorithmLook chart.Look = 2 // orange
)

func (b *builder) ladderSection() Section {
	s := Section{
		Title: "What each idea buys",
		Intro: "Each step adds one idea to an earlier step. Its bar runs from that step's speed to its own, on a logarithmic scale, with the confidence interval as a whisker. " +
			"Blue steps change the data layout, and orange ones the algorithm: they leave work out. " +
			"A hollow bar that points left is a loss. " + steps.BranchNote,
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

func ladderCards(m *machine) (cards []Card) {
	var ideas []Card
	for _, l := range steps.Ladders(m.of(ladders)) {
		// A bar starts where its step's base ends, so that its length is the gain that it is labelled with.
		speeds := map[string]float64{}
		var bars []chart.Bar
		for _, s := range l.Steps {
			bar := chart.Bar{Label: s.Label(), Text: ui.Time(s.Time.Median), Value: l.Steps[0].Time.Median / s.Time.Median, Look: layoutLook}
			if from, ok := speeds[s.After]; ok {
				bar = ratioBar(s.Label(), *s.Gain, from, layoutLook)
			}
			if s.Shortcut {
				bar.Look = algorithmLook
			}
			bars, speeds[s.Name] = append(bars, bar), bar.Value
		}
		frame := chart.Frame{Title: l.Title() + ": what each idea buys", Subtitle: joinWords(m.label, "blue is data layout, orange is algorithm; log scale")}
		cards = append(cards, Card{Title: l.Title(), Table: l.Table(), svg: chart.LogBars(frame, bars, 1, timesLabel)})
		if title := "the steps of " + l.Puzzle; !slices.ContainsFunc(ideas, func(c Card) bool { return c.Title == title }) {
			ideas = append(ideas, Card{Title: title, Table: l.Ideas()})
		}
	}
	return append(cards, ideas...)
}

// againstC splits the fastest solver's lead over plain C, which takes no shortcut, into its two causes.
func (b *builder) againstC(m *machine) []Card {
	t := ui.NewTable("workload", "hybrid vs c>", "interval>", "from algorithm>", "from data layout>")
	all := steps.Ladders(m.of(ladders))
	for _, r := range b.rankings(m) {
		plain, hybrid := r.Entry(rank.PlainC), r.Entry("hybrid")
		at := slices.IndexFunc(all, func(l steps.Ladder) bool { return l.Title() == r.Title() })
		if plain != nil && hybrid != nil && at >= 0 {
			lead, algorithm := hybrid.Over(*plain), all[at].ShortcutGain()
			t.Add(r.Title(), ui.Number(lead.Median)+"×", lead.Range(), ui.Number(algorithm)+"×", ui.Number(lead.Median/algorithm)+"×")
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
