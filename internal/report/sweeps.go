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
				frame := chart.Frame{Title: c.Title(), Subtitle: joinLabels(m.label, "time per case, by "+d.About)}
				cards = append(cards, Card{
					Title: c.Title(),
					Table: c.Times(),
					Notes: c.CrossoverSentences(),
					svg:   b.drawCurve(frame, c),
				})
			}
			return cards
		})
		intro := "Time per case, on a logarithmic scale, by the number of " + d.About + ". Lower is faster."
		sections = append(sections, Section{Title: d.Title, Intro: intro, Cards: cards, Width: halfPage})
	}
	return sections
}

// drawCurve spaces the sizes evenly, so that the small ones, where lines cross, are easy to tell apart.
func (b *builder) drawCurve(frame chart.Frame, c sweep.Curve) string {
	var ticks []chart.Tick
	gaps := float64(max(len(c.Points)-1, 1))
	for i, p := range c.Points {
		x := math.Pow(2, float64(i)/gaps) // the axis is logarithmic
		ticks = append(ticks, chart.Tick{X: x, Label: sizeLabel(p.Size)})
	}
	var lines []chart.Line
	for _, label := range c.Labels {
		line := chart.Line{Label: label}
		for i, p := range c.Points {
			if e := p.Entry(label); e != nil {
				line.Points = append(line.Points, chart.Point{X: ticks[i].X, Y: e.Time.Median})
				line.Style = b.styleOf(e.Impl)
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
				sentences = append(sentences, batchSizeFinding(c))
			case "cases":
				sentences = append(sentences, branchPredictionFinding(c))
			default:
				sentences = append(sentences, crossoverFinding(d, c))
			}
		}
	}
	return sentences
}

// batchSizeFinding gives the batch size from which pure vector code stays faster than all scalar code.
func batchSizeFinding(c sweep.Curve) string {
	isVector := func(e rank.Entry) bool { return suite.IsVector(e.Impl) }
	isScalar := func(e rank.Entry) bool { return !isVector(e) && e.Impl != "hybrid" }
	from, compared := 0, false
	for _, p := range c.Points {
		vector := slices.IndexFunc(p.Entries, isVector)
		scalar := slices.IndexFunc(p.Entries, isScalar)
		if vector < 0 || scalar < 0 {
			continue
		}
		compared = true
		if !p.Entries[vector].IsFasterThan(p.Entries[scalar]) {
			from = 0
		} else if from == 0 {
			from = p.Size
		}
	}
	switch {
	case from > 0:
		return fmt.Sprintf("On %s, vector code is faster than scalar code for batches of %d or more.", c.Title(), from)
	case compared:
		return fmt.Sprintf("On %s, vector code is not faster than scalar code at the largest batch size.", c.Title())
	}
	return ""
}

// branchPredictionFinding compares bitpack with arena, which branches most, on
// the smallest and the largest number of distinct cases.
func branchPredictionFinding(c sweep.Curve) string {
	if len(c.Points) == 1 {
		return ""
	}
	small, large := c.Points[0], c.Points[len(c.Points)-1]
	var speedups []string
	for _, p := range []sweep.Point{small, large} {
		bitpack, arena := p.Entry("bitpack"), p.Entry("arena")
		if bitpack == nil || arena == nil {
			return ""
		}
		speedups = append(speedups, bitpack.SpeedupOver(*arena).Times())
	}
	const sentence = "The branch predictor learns small inputs: " +
		"on %s, bitpack runs at %s the speed of arena with %d distinct cases, and at %s with %d."
	return fmt.Sprintf(sentence, c.Title(), speedups[0], small.Size, speedups[1], large.Size)
}

// crossoverFinding says at which sizes the ranking changes.
func crossoverFinding(d sweep.Dimension, c sweep.Curve) string {
	if len(c.Labels) < 2 || len(c.Points) < 2 {
		return ""
	}
	if len(c.Crossovers) == 0 {
		return fmt.Sprintf("On %s, the ranking does not change with the number of %s.", c.Title(), d.About)
	}
	return fmt.Sprintf("On %s, by the number of %s: %s.", c.Title(), d.About, c.CrossoverSummary())
}
