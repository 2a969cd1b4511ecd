package chart

import (
	"math"
	"strconv"
)

// A Ratio is one of a sequence of ratios to a baseline. Low and High are both 0 if it has no interval.
type Ratio struct {
	Label            string
	Value, Low, High float64 // Value is 0 in a gap
	Step             string  // if not "", marks the line that leads to it
}

// Ratios draws a sequence of ratios as a line that is dotted across gaps, on a logarithmic axis that includes 1.
func Ratios(f Frame, ratios []Ratio) string {
	const (
		left, right           = 52, width - 14
		bottom                = top + 170
		labelPitch            = 13
		lineStyle, stepStyle  = Style(6), Style(1)
		leastRange, stepWidth = 1.05, 3 // a smaller range would make noise look like a change
	)
	least, most := 1/leastRange, leastRange
	for _, r := range ratios {
		if r.Value > 0 {
			least, most = min(least, r.Value), max(most, r.Value)
		}
	}
	y := scale{low: least / leastRange, high: most * leastRange, from: bottom, to: top + 12}
	pitch := (right - left) / float64(len(ratios))
	x := func(i int) float64 { return left + pitch*(float64(i)+0.5) }

	c := newCanvas(f, bottom+62)
	for _, tick := range ratioTicks(y) {
		c.rule(left, y.at(tick), right, y.at(tick))
		c.text(left-6, y.at(tick)+4, "end", "faint", strconv.FormatFloat(tick, 'g', 3, 64)+"×")
	}
	previous := -1
	for i, r := range ratios {
		if (len(ratios)-1-i)%int(math.Ceil(labelPitch/pitch)) == 0 {
			c.element(`<text class="faint" text-anchor="end" transform="translate(%.1f %d) rotate(-90)">%s</text>`,
				x(i)+4, bottom+6, Escape(r.Label))
		}
		if r.Value == 0 {
			c.text(x(i), bottom-4, "middle", "faint", "×")
			continue
		}
		if previous >= 0 {
			style, thickness, dashes := lineStyle, 1.6, "none"
			from := y.at(ratios[previous].Value)
			if r.Step != "" {
				style, thickness = stepStyle, stepWidth
				c.text((x(previous)+x(i))/2, min(from, y.at(r.Value))-8, "middle", "step", r.Step)
			}
			if previous < i-1 {
				dashes = "2 4"
			}
			c.element(`<path stroke="%s" stroke-width="%g" stroke-dasharray="%s" d="M%.1f %.1fL%.1f %.1f"/>`,
				style.color(), thickness, dashes, x(previous), from, x(i), y.at(r.Value))
		}
		if r.High > r.Low {
			c.element(`<path class="whisker" d="M%.1f %.1fh6m-3 0V%.1fm-3 0h6"/>`,
				x(i)-3, y.at(r.Low), y.at(min(r.High, y.high)))
		}
		c.element(`<circle fill="%s" cx="%.1f" cy="%.1f" r="2.5"/>`, lineStyle.color(), x(i), y.at(r.Value))
		previous = i
	}
	return string(c.finish())
}

// ratioTicks returns 1, and round ratios on both sides of it that are far enough apart on y for their labels.
func ratioTicks(y scale) []float64 {
	const minGap = 24
	ticks := []float64{1}
	for _, side := range [][]float64{
		{1.05, 1.1, 1.2, 1.3, 1.5, 2, 3, 5, 10, 30, 100, 1e3, 1e4, 1e6},
		{0.95, 0.9, 0.8, 0.7, 0.6, 0.5, 0.3, 0.2, 0.1, 0.03, 0.01, 1e-3, 1e-4, 1e-6},
	} {
		last := 1.0
		for _, tick := range side {
			if y.low <= tick && tick <= y.high && math.Abs(y.at(tick)-y.at(last)) >= minGap {
				ticks, last = append(ticks, tick), tick
			}
		}
	}
	return ticks
}
