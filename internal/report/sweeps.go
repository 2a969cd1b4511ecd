package report

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strconv"

	"github.com/boardbench/boardbench/internal/cli/chart"
	"github.com/boardbench/boardbench/internal/cli/ui"
	"github.com/boardbench/boardbench/internal/suite"
	"github.com/boardbench/boardbench/internal/suite/rank"
	"github.com/boardbench/boardbench/internal/suite/sweep"
)

func (b *builder) curves(m *machine, d sweep.Dimension) []sweep.Curve {
	return d.Curves(m.of(family(d.Family)), b.impls[0])
}

func (b *builder) sweepSections() (sections []Section) {
	for _, d := range sweep.Dimensions() {
		view := curveView{
			subject: "time per case", note: "Lower is faster.", table: sweep.Curve.Times,
			value: func(e rank.Entry) float64 { return e.Time.Median }, label: ui.RoundTime,
		}
		if d.Key == sweep.ThreadsKey {
			view = curveView{
				subject: "cases per ms", note: "Higher is faster. " + sweep.ScalingNote, table: sweep.Curve.Scaling,
				value: sweep.CasesPerMs, label: func(x float64) string { return strconv.FormatFloat(x, 'f', -1, 32) },
			}
		}
		cards := b.cards(d.Key, func(m *machine) (cards []Card) {
			for _, c := range b.curves(m, d) {
				frame := chart.Frame{Title: c.Title(), Subtitle: joinLabels(m.label, view.subject+", by "+d.About)}
				cards = append(cards, Card{
					Title: c.Title(),
					Table: view.table(c),
					Notes: c.CrossoverSentences(),
					svg:   b.drawCurve(frame, c, view),
				})
			}
			return cards
		})
		intro := fmt.Sprintf("The %s, on a logarithmic scale, by the number of %s. %s",
			view.subject, d.About, view.note)
		sections = append(sections, Section{Title: d.Title, Intro: intro, Cards: cards, Width: halfPage})
	}
	return sections
}

// A curveView says which figure of a sweep is drawn, and how.
type curveView struct {
	subject, note string
	table         func(sweep.Curve) *ui.Table
	value         func(rank.Entry) float64
	label         func(float64) string
}

// drawCurve spaces the sizes evenly, so that the small ones, where lines cross, are easy to tell apart.
func (b *builder) drawCurve(frame chart.Frame, c sweep.Curve, view curveView) string {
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
				line.Points = append(line.Points, chart.Point{X: ticks[i].X, Y: view.value(*e)})
				line.Style = b.styleOf(e.Impl)
			}
		}
		lines = append(lines, line)
	}
	return chart.Lines(frame, lines, ticks, view.label)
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
			case sweep.ThreadsKey:
				sentences = append(sentences, threadsFinding(c))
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

// threadsFinding names the implementations that keep the least and the most of their speed with the most threads.
func threadsFinding(c sweep.Curve) string {
	last := c.Points[len(c.Points)-1]
	entries := filter(last.Entries, func(e rank.Entry) bool { return e.Efficiency != nil })
	if last.Size == 1 || len(entries) < 2 {
		return ""
	}
	byEfficiency := func(a, b rank.Entry) int { return cmp.Compare(a.Efficiency.Median, b.Efficiency.Median) }
	least, most := slices.MinFunc(entries, byEfficiency), slices.MaxFunc(entries, byEfficiency)
	return fmt.Sprintf("On %s, each of %d goroutines has from %s (%s) to %s (%s) of the throughput of one alone.",
		c.Title(), last.Size,
		ui.Percent(least.Efficiency.Median), least.Label(), ui.Percent(most.Efficiency.Median), most.Label())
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
