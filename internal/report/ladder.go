package report

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/boardbench/boardbench/internal/cli/chart"
	"github.com/boardbench/boardbench/internal/cli/ui"
	"github.com/boardbench/boardbench/internal/suite/steps"
	"github.com/boardbench/boardbench/internal/sys/seq"
)

const (
	layoutStyle    chart.Style = 6 // blue
	algorithmStyle chart.Style = 2 // orange
)

func (b *builder) ladder() Section {
	s := Section{
		Question: "What does each optimisation gain?",
		Caption: "Each step adds one idea to an earlier step, which its figure names, and its bar starts where that " +
			"one's ends. Blue steps change the data layout, and orange ones the algorithm. A hollow bar is a loss. " +
			steps.BranchNote,
	}
	var sources []string
	s = b.fill(s, "ladder", func(m *machine) (answer string, cards []Card) {
		described := map[string]bool{}
		for _, l := range m.ladders {
			answer = cmp.Or(answer, bestStepFinding(l))
			cards = append(cards, m.ratioCard(l.Title(), "speed-up over the step named", ladderBars(l), l.Table()))
			if !described[l.Puzzle] {
				described[l.Puzzle] = true
				cards = append(cards, Card{Title: "the steps of " + l.Puzzle, Table: l.IdeaTable()})
			}
			if counts := l.Steps[0].Counts; counts != nil {
				sources = append(sources, counts.Source())
			}
		}
		return answer, cards
	})
	s.Notes = slices.Compact(sources)
	return s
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
			bar.Text += " " + s.After
		}
		if s.Shortcut {
			bar.Style = algorithmStyle
		}
		bars = append(bars, bar)
		ends[s.Name] = bar.Value
	}
	return bars
}

func bestStepFinding(l steps.Ladder) string {
	gaining := seq.Filter(l.Steps, func(s steps.Step) bool { return s.Gain != nil })
	if len(gaining) == 0 {
		return ""
	}
	best := slices.MaxFunc(gaining, func(a, b steps.Step) int { return cmp.Compare(a.Gain.Median, b.Gain.Median) })
	const format = "On %s, the largest gain is from %s: %q is %s as fast as %q."
	return fmt.Sprintf(format, l.Title(), best.Idea, best.Name, best.Gain.Times(), best.After)
}
