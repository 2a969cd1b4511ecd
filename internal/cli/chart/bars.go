package chart

import (
	"cmp"
	"html/template"
	"math"
	"strconv"

	"github.com/boardbench/boardbench/internal/cli/ui"
)

// A Bar is one labelled value. Low and High are both 0 if it has no interval.
type Bar struct {
	Label, Text      string
	Value, Low, High float64
	From             float64 // where it starts, if not at the chart's origin
	Style            Style
	IsLoss           bool // drawn hollow, with an arrowhead that points left
}

// RatioBars draws positive values as bars that grow from 1, on a logarithmic axis.
func RatioBars(f Frame, bars []Bar) template.HTML {
	least, most := 1.0, 1.0
	for _, b := range bars {
		least, most = min(least, b.Value), max(most, b.Value, b.High)
	}
	label := func(x float64) string { return strconv.FormatFloat(x, 'g', 6, 64) + "×" }
	return drawBars(f, bars, logScale(least, most), 1, label)
}

// LinearBars draws bars that grow from zero.
func LinearBars(f Frame, bars []Bar) template.HTML {
	most := math.SmallestNonzeroFloat64
	for _, b := range bars {
		most = max(most, b.Value)
	}
	x := scale{high: most, ticks: []float64{0}, linear: true}
	return drawBars(f, bars, x, 0, func(float64) string { return "0" })
}

func drawBars(f Frame, bars []Bar, x scale, origin float64, tickLabel func(float64) string) template.HTML {
	const pitch, maxChars, margin = 22, 24, 18
	x.from, x.to = margin, width-margin
	for _, b := range bars {
		x.from = max(x.from, margin+textWidth(ui.Shorten(b.Label, maxChars)))
		x.to = min(x.to, width-margin-textWidth(ui.Shorten(b.Text, maxChars)))
	}
	bottom := float64(top + pitch*len(bars))
	c := newCanvas(f, bottom+24)
	for _, tick := range x.ticks {
		c.rule(x.at(tick), top, x.at(tick), bottom)
		c.tickLabel(x.at(tick), bottom+14, tickLabel(tick))
	}
	for i, b := range bars {
		y := top + pitch*(float64(i)+0.5)
		start, end := x.at(cmp.Or(b.From, origin)), x.at(b.Value)
		left, right := min(start, end), max(start, end)
		c.text(x.from-8, y+4, "end", "label", ui.Shorten(b.Label, maxChars))
		if b.IsLoss {
			c.element(`<path class="loss" fill="none" stroke="%s" d="M%.1f %.1fv14H%.1fl-7-7l7-7z"/>`,
				b.Style.color(), right, y-7, min(left+7, right))
		} else {
			c.element(`<rect fill="%s" x="%.1f" y="%.1f" width="%.1f" height="14"/>`,
				b.Style.color(), left, y-7, max(right-left, 2))
		}
		if b.High > b.Low {
			c.element(`<path class="whisker" d="M%.1f %.1fv6m0-3H%.1fm0-3v6"/>`, x.at(b.Low), y-3, x.at(b.High))
		}
		c.text(width-10, y+4, "end", "value", ui.Shorten(b.Text, maxChars))
	}
	return c.finish()
}
