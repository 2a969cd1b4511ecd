package chart

import (
	"fmt"
	"html/template"
	"math"
	"strings"

	"github.com/boardbench/boardbench/internal/cli/ui"
)

// A Line is one series. It has a positive value for each tick, or 0 where it has no point.
type Line struct {
	Label  string
	Style  Style
	Values []float64
}

// Lines draws lines on a logarithmic axis. The ticks are evenly spaced, whatever they stand for.
func Lines(f Frame, lines []Line, ticks []string, yLabel func(float64) string) template.HTML {
	const (
		left          = 58
		right         = width - 26
		bottom        = top + 170
		legendColumns = 4
	)
	least, most := math.Inf(1), 0.0
	for _, line := range lines {
		for _, value := range line.Values {
			if value > 0 {
				least, most = min(least, value), max(most, value)
			}
		}
	}
	y := logScale(least, most)
	y.from, y.to = bottom, top+6
	x := scale{high: float64(max(len(ticks)-1, 1)), from: left + 8, to: right, linear: true}

	legendRows := (len(lines) + legendColumns - 1) / legendColumns
	c := newCanvas(f, float64(bottom+30+18*legendRows))
	for _, tick := range y.ticks {
		c.rule(left, y.at(tick), right, y.at(tick))
		c.text(left-6, y.at(tick)+4, "end", "faint", yLabel(tick))
	}
	for i, label := range ticks {
		at := x.at(float64(i))
		c.rule(at, top, at, bottom+3)
		c.tickLabel(at, bottom+15, label)
	}
	for i, line := range lines {
		var points []string
		for k, value := range line.Values {
			if value > 0 {
				points = append(points, fmt.Sprintf("%.1f,%.1f", x.at(float64(k)), y.at(value)))
				c.marker(x.at(float64(k)), y.at(value), line.Style)
			}
		}
		c.element(`<polyline fill="none" stroke="%s" stroke-width="1.6" stroke-dasharray="%s" points="%s"/>`,
			line.Style.color(), line.Style.dashes(), strings.Join(points, " "))
		keyX, keyY := float64(20+85*(i%legendColumns)), float64(bottom+34+18*(i/legendColumns))
		c.marker(keyX, keyY, line.Style)
		c.text(keyX+9, keyY+4, "start", "label", ui.Shorten(line.Label, 11))
	}
	return c.finish()
}
