package chart

import (
	"cmp"
	"math"
)

// A Bar is one labelled value. Low and High are both 0 if it has no interval.
type Bar struct {
	Label, Text      string
	Value, Low, High float64
	From             float64 // where it starts, if not at the chart's origin
	Style            Style
	IsLoss           bool // drawn hollow, with an arrowhead that points left
}

const (
	barPitch = 22
	barsLeft = 82
	barsEnd  = width - 66
)

// LogBars draws positive values as bars that grow from origin, on a logarithmic axis.
func LogBars(f Frame, bars []Bar, origin float64, tickLabel func(float64) string) string {
	least, most := origin, origin
	for _, b := range bars {
		least = min(least, b.Value)
		most = max(most, b.Value, b.High)
	}
	return drawBars(f, bars, logScale(least, most, barsLeft, barsEnd), origin, tickLabel)
}

// LinearBars draws bars that grow from zero.
func LinearBars(f Frame, bars []Bar) string {
	most := math.SmallestNonzeroFloat64
	for _, b := range bars {
		most = max(most, b.Value)
	}
	x := scale{high: most, from: barsLeft, to: barsEnd, ticks: []float64{0}, linear: true}
	return drawBars(f, bars, x, 0, func(float64) string { return "0" })
}

func drawBars(f Frame, bars []Bar, x scale, origin float64, tickLabel func(float64) string) string {
	bottom := float64(top + barPitch*len(bars))
	c := newCanvas(f, bottom+24)
	for _, tick := range x.ticks {
		c.rule(x.at(tick), top, x.at(tick), bottom)
		c.text(x.at(tick), bottom+14, "middle", "faint", tickLabel(tick))
	}
	for i, b := range bars {
		y := top + barPitch*(float64(i)+0.5)
		start := x.at(cmp.Or(b.From, origin))
		end := x.at(b.Value)
		left, right := min(start, end), max(start, end)
		c.text(barsLeft-8, y+4, "end", "label", shorten(b.Label, 11))
		if b.IsLoss {
			c.element(`<path class="loss" fill="none" stroke="%s" d="M%.1f %.1fv14H%.1fl-7-7l7-7z"/>`,
				b.Style.color(), right, y-7, min(left+7, right))
			labelLoss(c, x, b, left, right, y)
		} else {
			c.element(`<rect fill="%s" x="%.1f" y="%.1f" width="%.1f" height="14"/>`,
				b.Style.color(), left, y-7, max(right-left, 2))
		}
		if b.High > b.Low {
			c.element(`<path class="whisker" d="M%.1f %.1fv6m0-3H%.1fm0-3v6"/>`, x.at(b.Low), y-3, x.at(b.High))
		}
		c.text(width-10, y+4, "end", "value", b.Text)
	}
	return c.finish()
}

// labelLoss writes "slower" after a bar, or before it if the word would run into the column of values.
func labelLoss(c *canvas, x scale, b Bar, left, right, y float64) {
	const gap, arrowhead, wordWidth = 6, 7, 42
	after := max(right, x.at(b.High)) + gap
	if after+wordWidth <= barsEnd {
		c.text(after, y+4, "start", "faint", "slower")
		return
	}
	before := left - arrowhead
	if b.High > b.Low {
		before = min(before, x.at(b.Low))
	}
	c.text(before-gap, y+4, "end", "faint", "slower")
}
