package report

import (
	"fmt"
	"math"
	"slices"
	"strconv"

	"github.com/boardbench/boardbench/internal/cli/ui"
	"github.com/boardbench/boardbench/internal/report/chart"
	"github.com/boardbench/boardbench/internal/suite"
	"github.com/boardbench/boardbench/internal/suite/rank"
	"github.com/boardbench/boardbench/internal/suite/sweep"
)

func (b *builder) curves(m *machine, d sweep.Dimension) []sweep.Curve {
	return d.Curves(m.of(family(d.Family)), b.impls[0])
}

func (b *builder) sweepSections() (sections []Section) {
	for _, d := range sweep.Dimensions() {
		cards := b.cards(d.Key, func(m *machine) (cards []Card) {
			for _, c := range b.curves(m, d) {
				frame := chart.Frame{Title: c.Title(), Subtitle: joinWords(m.label, "time per case, by "+d.About)}
				cards = append(cards, Card{Title: c.Title(), Table: c.Times(), Notes: c.Sentences(), svg: b.drawCurve(frame, c)})
			}
			return cards
		})
		intro := "Time per case, on a logarithmic scale, against the " + d.About + ". Lower is faster."
		sections = append(sections, Section{Title: d.Title, Intro: intro, Cards: cards, Width: halfPage})
	}
	return sections
}

// drawCurve gives each size the same room, so that the small ones, where lines cross, stay apart.
func (b *builder) drawCurve(frame chart.Frame, c sweep.Curve) string {
	var ticks []chart.Tick
	for i, p := range c.Points {
		ticks = append(ticks, chart.Tick{X: math.Pow(2, float64(i)/float64(max(len(c.Points)-1, 1))), Label: sizeLabel(p.Size)})
	}
	var lines []chart.Line
	for _, label := range c.Labels {
		line := chart.Line{Label: label}
		for i, p := range c.Points {
			if e := p.Entry(label); e != nil {
				line.Points, line.Look = append(line.Points, chart.Point{X: ticks[i].X, Y: e.Time.Median}), b.look(e.Impl)
			}
		}
		lines = append(lines, line)
	}
	return chart.Lines(frame, lines, ticks, ui.RoundTime)
}

func sizeLabel(size int) string {
	if size%1024 == 0 {
		return strconv.Itoa(size/1024) + "K"
	}
	return strconv.Itoa(size)
}

func (b *builder) sweepFindings(m *machine) (sentences []string) {
	for _, d := range sweep.Dimensions() {
		for _, c := range b.curves(m, d) {
			switch d.Key {
			case "batch":
				sentences = append(sentences, vectorsWin(c))
			case "cases":
				sentences = append(sentences, learning(c))
			default:
				sentences = append(sentences, overtakings(d, c))
			}
		}
	}
	return sentences
}

// vectorsWin finds the batch size from which pure vector code stays ahead of all scalar code.
func vectorsWin(c sweep.Curve) string {
	from, compared := 0, false
	for _, p := range c.Points {
		vector := slices.IndexFunc(p.Entries, func(e rank.Entry) bool { return suite.IsVector(e.Impl) })
		scalar := slices.IndexFunc(p.Entries, func(e rank.Entry) bool { return !suite.IsVector(e.Impl) && e.Impl != "hybrid" })
		if vector < 0 || scalar < 0 {
			continue
		}
		compared = true
		if !p.Entries[vector].Beats(p.Entries[scalar]) {
			from = 0
		} else if from == 0 {
			from = p.Size
		}
	}
	switch {
	case from > 0:
		return fmt.Sprintf("On %s, vectors beat scalar code from a batch of %d on.", c.Title(), from)
	case compared:
		return fmt.Sprintf("On %s, vectors do not beat scalar code at the largest batch.", c.Title())
	}
	return ""
}

// learning sets arena, which branches most, against bitpack on the fewest and the most distinct cases.
func learning(c sweep.Curve) string {
	var figures []string
	for _, p := range []sweep.Point{c.Points[0], c.Points[len(c.Points)-1]} {
		if p.Entry("bitpack") == nil || p.Entry("arena") == nil || len(c.Points) == 1 {
			return ""
		}
		figures = append(figures, fmt.Sprintf("%s on %d", p.Entry("bitpack").Over(*p.Entry("arena")).Times(), p.Size))
	}
	const sentence = "A branch predictor learns a small input: on %s, bitpack's speed over arena's is %s distinct cases and %s."
	return fmt.Sprintf(sentence, c.Title(), figures[0], figures[1])
}

func overtakings(d sweep.Dimension, c sweep.Curve) string {
	if len(c.Labels) < 2 || len(c.Points) < 2 {
		return ""
	}
	if len(c.Crossovers) == 0 {
		return fmt.Sprintf("On %s, the ranking does not change with the %s.", c.Title(), d.About)
	}
	return fmt.Sprintf("On %s, by %s: %s.", c.Title(), d.About, c.Overtakings())
}
