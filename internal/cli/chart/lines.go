package chart

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strings"
)

// A Line is one series of positive values.
type Line struct {
	Label  string
	Style  Style
	Points []Point
}

// A Point is a data point of a Line.
type Point struct{ X, Y float64 }

// A Tick labels a position on the horizontal axis.
type Tick struct {
	X     float64
	Label string
}

// Lines draws one or more lines, with both axes logarithmic.
// ticks must be in ascending order and cover all the points.
func Lines(f Frame, lines []Line, ticks []Tick, yLabel func(float64) string) string {
	const (
		left          = 58
		right         = width - 26
		bottom        = top + 170
		legendColumns = 4
	)
	least, most := math.Inf(1), 0.0
	for _, line := range lines {
		for _, p := range line.Points {
			least, most = min(least, p.Y), max(most, p.Y)
		}
	}
	y := logScale(least, most, bottom, top+6)
	x := scale{low: ticks[0].X, high: max(ticks[len(ticks)-1].X, 2*ticks[0].X), from: left + 8, to: right}

	legendRows := (len(lines) + legendColumns - 1) / legendColumns
	c := newCanvas(f, float64(bottom+30+18*legendRows))
	for _, tick := range y.ticks {
		c.rule(left, y.at(tick), right, y.at(tick))
		c.text(left-6, y.at(tick)+4, "end", "faint", yLabel(tick))
	}
	labelEnd := 0.0 // a tick is skipped if its label would overlap the previous one
	for _, tick := range ticks {
		at := x.at(tick.X)
		halfWidth := 3.3 * float64(len(tick.Label))
		if at-halfWidth > labelEnd {
			c.rule(at, top, at, bottom+3)
			c.text(at, bottom+15, "middle", "faint", tick.Label)
			labelEnd = at + halfWidth + 2
		}
	}
	positions := positionsOf(lines, x, y)
	for i, line := range lines {
		var points []string
		for _, p := range positions[i] {
			points = append(points, fmt.Sprintf("%.1f,%.1f", p.X, p.Y))
		}
		c.element(`<polyline fill="none" stroke="%s" stroke-width="1.6" stroke-dasharray="%s" points="%s"/>`,
			line.Style.color(), line.Style.dashes(), strings.Join(points, " "))
	}
	for i, line := range lines {
		for _, p := range positions[i] {
			c.marker(p.X, p.Y, line.Style)
		}
		keyX := float64(20 + 85*(i%legendColumns))
		keyY := float64(bottom + 34 + 18*(i/legendColumns))
		c.marker(keyX, keyY, line.Style)
		c.text(keyX+9, keyY+4, "start", "label", shorten(line.Label, 11))
	}
	return c.finish()
}

// positionsOf returns where each line's points are drawn, from left to right.
func positionsOf(lines []Line, x, y scale) [][]Point {
	byX := func(a, b Point) int { return cmp.Compare(a.X, b.X) }
	positions := make([][]Point, len(lines))
	for i, line := range lines {
		for _, p := range slices.SortedFunc(slices.Values(line.Points), byX) {
			positions[i] = append(positions[i], Point{x.at(p.X), y.at(p.Y)})
		}
	}
	return positions
}
