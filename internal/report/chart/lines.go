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
	Look   Look
	Points []Point
}

// A Point is a place on a Line.
type Point struct{ X, Y float64 }

// A Tick names a place on the horizontal axis.
type Tick struct {
	X     float64
	Label string
}

// Lines draws lines, of which there must be some, with both axes logarithmic.
// ticks are ascending and span the points.
func Lines(f Frame, lines []Line, ticks []Tick, yLabel func(float64) string) string {
	const left, right, bottom, perRow = 58, width - 26, top + 170, 4
	least, most := math.Inf(1), 0.0
	for _, line := range lines {
		for _, p := range line.Points {
			least, most = min(least, p.Y), max(most, p.Y)
		}
	}
	y := logScale(least, most, bottom, top+6)
	x := scale{low: ticks[0].X, high: max(ticks[len(ticks)-1].X, 2*ticks[0].X), from: left + 8, to: right}

	c := newCanvas(f, float64(bottom+30+18*((len(lines)+perRow-1)/perRow)))
	for _, tick := range y.ticks {
		c.rule(left, y.at(tick), right, y.at(tick))
		c.text(left-6, y.at(tick)+4, "end", "faint", yLabel(tick))
	}
	taken := 0.0
	for _, tick := range ticks {
		if half := 3.3 * float64(len(tick.Label)); x.at(tick.X)-half > taken {
			c.rule(x.at(tick.X), top, x.at(tick.X), bottom+3)
			c.text(x.at(tick.X), bottom+15, "middle", "faint", tick.Label)
			taken = x.at(tick.X) + half + 2
		}
	}
	places := placesOf(lines, x, y)
	for i, line := range lines {
		var points []string
		for _, p := range places[i] {
			points = append(points, fmt.Sprintf("%.1f,%.1f", p.X, p.Y))
		}
		fmt.Fprintf(c, `<polyline fill="none" stroke="%s" stroke-width="1.6" stroke-dasharray="%s" points="%s"/>`+"\n", line.Look.color(), line.Look.dashes(), strings.Join(points, " "))
	}
	for i, line := range lines {
		for _, p := range places[i] {
			c.marker(p.X, p.Y, line.Look)
		}
		keyX, keyY := float64(20+85*(i%perRow)), float64(bottom+34+18*(i/perRow))
		c.marker(keyX, keyY, line.Look)
		c.text(keyX+9, keyY+4, "start", "label", shorten(line.Label, 11))
	}
	return c.finish()
}

// placesOf returns where each line's points are drawn, from left to right.
func placesOf(lines []Line, x, y scale) [][]Point {
	places := make([][]Point, len(lines))
	for i, line := range lines {
		for _, p := range slices.SortedFunc(slices.Values(line.Points), func(a, b Point) int { return cmp.Compare(a.X, b.X) }) {
			places[i] = append(places[i], Point{x.at(p.X), y.at(p.Y)})
		}
	}
	return places
}
