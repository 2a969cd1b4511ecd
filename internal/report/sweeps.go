package report

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"

	"github.com/boardbench/boardbench/internal/cli/chart"
	"github.com/boardbench/boardbench/internal/cli/ui"
	"github.com/boardbench/boardbench/internal/suite/rank"
	"github.com/boardbench/boardbench/internal/suite/sweep"
	"github.com/boardbench/boardbench/internal/sys/seq"
)

// sweeps has a section for each question that the sweeps answer.
func (b *builder) sweeps() []Section {
	const lowerIsFaster = "Lower is faster, on a logarithmic scale."
	threads := Section{Question: "What do threads gain?", Caption: "Higher is faster."}
	threads.Notes = []string{sweep.ScalingNote}
	batch := Section{Question: "Does the batch size matter?", Caption: lowerIsFaster}
	cases := Section{Question: "Does the branch predictor learn the cases?", Caption: lowerIsFaster}
	size := Section{Question: "Does the size of a case change the ranking?", Caption: lowerIsFaster}
	for _, key := range []string{"depth", "size", "pieces"} {
		more := b.sweep(Section{}, key, crossoverFinding)
		size.Answers, size.Cards = append(size.Answers, more.Answers...), append(size.Cards, more.Cards...)
	}
	return []Section{
		b.sweep(threads, sweep.ThreadsKey, threadsFinding),
		b.sweep(batch, "batch", crossoverFinding),
		b.sweep(cases, "cases", branchPredictionFinding),
		size,
	}
}

func (b *builder) sweep(s Section, key string, finding func(sweep.Curve) string) Section {
	d := sweep.Named(key)
	subject, table, label := "time per case", sweep.Curve.Times, ui.RoundTime
	value := func(e rank.Entry) float64 { return e.Time.Median }
	if key == sweep.ThreadsKey {
		subject, table, value = "cases per ms", sweep.Curve.Scaling, sweep.CasesPerMs
		label = func(x float64) string { return strconv.FormatFloat(x, 'f', -1, 32) }
	}
	return b.fill(s, key, func(m *machine) (answer string, cards []Card) {
		for _, c := range d.Curves(m.of(family(d.Family)), b.impls[0]) {
			ticks := seq.Map(c.Points, func(p sweep.Point) string { return strconv.Itoa(p.Size) })
			var lines []chart.Line
			for _, name := range c.Labels {
				line := chart.Line{Label: name, Values: make([]float64, len(ticks))}
				for i, p := range c.Points {
					if e := p.Entry(name); e != nil {
						line.Values[i], line.Style = value(*e), b.styleOf(e.Impl)
					}
				}
				lines = append(lines, line)
			}
			frame := chart.Frame{Title: c.Title(), Subtitle: joinLabels(m.label, subject+", by "+d.About)}
			svg := chart.Lines(frame, lines, ticks, label)
			answer = cmp.Or(answer, finding(c))
			cards = append(cards, Card{Title: c.Title(), Table: table(c), Notes: c.CrossoverSentences(), SVG: svg})
		}
		return answer, cards
	})
}

// crossoverFinding says at which sizes the ranking changes.
func crossoverFinding(c sweep.Curve) string {
	if len(c.Labels) < 2 || len(c.Points) < 2 {
		return ""
	}
	changes := seq.Map(c.Crossovers, func(x sweep.Crossover) string {
		return fmt.Sprintf("%s overtakes %s at %d", x.Winner, x.Loser, x.WinsFrom)
	})
	return fmt.Sprintf("On %s, with more %s, %s.",
		c.Title(), sweep.Named(c.Dimension).About, cmp.Or(sentence("%s", changes), "the ranking stays the same"))
}

// branchPredictionFinding compares bitpack with arena, which branches most, on
// the smallest and the largest number of distinct cases.
func branchPredictionFinding(c sweep.Curve) string {
	var speedups []string
	for _, p := range []sweep.Point{c.Points[0], c.Points[len(c.Points)-1]} {
		if bitpack, arena := p.Entry("bitpack"), p.Entry("arena"); bitpack != nil && arena != nil {
			speedup := bitpack.SpeedupOver(*arena).Times()
			speedups = append(speedups, fmt.Sprintf("%s as fast as arena with %d distinct cases", speedup, p.Size))
		}
	}
	if len(speedups) == 0 {
		return crossoverFinding(c)
	}
	return "On " + c.Title() + sentence(", bitpack, which branches less, is %s.", slices.Compact(speedups))
}

// threadsFinding names the implementations that keep the least and the most of their speed with the most threads.
func threadsFinding(c sweep.Curve) string {
	last := c.Points[len(c.Points)-1]
	entries := seq.Filter(last.Entries, func(e rank.Entry) bool { return e.Efficiency != nil })
	if last.Size == 1 || len(entries) < 2 {
		return ""
	}
	byEfficiency := func(a, b rank.Entry) int { return cmp.Compare(a.Efficiency.Median, b.Efficiency.Median) }
	least, most := slices.MinFunc(entries, byEfficiency), slices.MaxFunc(entries, byEfficiency)
	return fmt.Sprintf("On %s, each of %d goroutines has from %s (%s) to %s (%s) of the throughput of one alone.",
		c.Title(), last.Size,
		ui.Percent(least.Efficiency.Median), least.Label(), ui.Percent(most.Efficiency.Median), most.Label())
}
