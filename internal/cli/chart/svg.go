// Package chart draws small SVG charts that stand alone or inline in a page.
//
// They are written directly, rather than by a plotting library, so that one
// file can follow the reader's light or dark theme through CSS.
package chart

import (
	"fmt"
	"html"
	"html/template"
	"math"
	"strings"
	"unicode/utf8"

	"github.com/boardbench/boardbench/internal/cli/ui"
)

// width fits a phone, so that text is never scaled below its size.
const width = 360

const styleSheet = `.chart{--paper:#fff;--ink:#1f2328;--faint:#59636e;--rule:#d8dee4;font:12px system-ui,sans-serif}` +
	`@media(prefers-color-scheme:dark){.chart{--paper:#161b22;--ink:#e6edf3;--faint:#9da7b1;--rule:#363d46}}` +
	`.chart .paper{fill:var(--paper)}.chart text{fill:var(--ink)}.chart .faint{fill:var(--faint);font-size:11px}` +
	`.chart .title{font-size:14px;font-weight:600}.chart .rule{stroke:var(--rule)}` +
	`.chart .whisker{stroke:var(--ink);fill:none}`

// A Style is how one series is drawn wherever it appears.
type Style int

// The first colour is grey, the next six are from Okabe and Ito's set, and the rest
// are from Paul Tol's. Both sets are designed for colour-blind readers, and these
// colours show on light and dark backgrounds. A shape or a label always goes with a colour.
var colors = []string{
	"#8c8c8c", "#d55e00", "#e69f00", "#cc79a7", "#009e73", "#56b4e9", "#0072b2", "#999933", "#aa4499", "#44aa99",
}

// shapes are the SVG paths of the markers, relative to their centres.
var shapes = []string{
	"m-3-3h6v6h-6z", "m0-4.5l4 7.5h-8z", "m0 4.5l4-7.5h-8z", "m0-4.5l4.5 4.5l-4.5 4.5l-4.5-4.5z",
	"m4.5 0l-7.5 4v-8z", "m-3.5 0a3.5 3.5 0 1 0 7 0a3.5 3.5 0 1 0-7 0", "m-4.5 0l7.5 4v-8z",
	"m-4-4l8 8m0-8l-8 8", "m-5 0h10m-5-5v10", "m-4-4l8 8v-8l-8 8z",
}

// Dash patterns keep overlapping lines visible.
var dashes = []string{"none", "1 3", "8 3", "none", "2 3", "none", "5 3 1 3", "4 4"}

func (s Style) dashes() string { return dashes[int(s)%len(dashes)] }
func (s Style) color() string  { return colors[int(s)%len(colors)] }
func (s Style) shape() string  { return shapes[int(s)%len(shapes)] }

// A Frame is the text around a chart.
type Frame struct{ Title, Subtitle string }

// top is where a chart starts, below its frame's text.
const top = 48

type canvas struct {
	strings.Builder
	labelEnd float64 // of the latest tickLabel
}

func newCanvas(f Frame, height float64) *canvas {
	c := new(canvas)
	c.element(`<svg xmlns="http://www.w3.org/2000/svg" class="chart" role="img" `+
		`viewBox="0 0 %d %.0f" width="%[1]d" height="%.0[2]f">`, width, height)
	c.element(`<title>%s</title>`, Escape(f.Title+": "+f.Subtitle))
	c.element(`<style>%s</style>`, styleSheet)
	c.element(`<rect class="paper" width="100%%" height="100%%" rx="6"/>`)
	c.text(12, 21, "start", "title", ui.Shorten(f.Title, 42))
	c.text(12, 37, "start", "faint", ui.Shorten(f.Subtitle, 60))
	return c
}

// element writes one line of SVG.
func (c *canvas) element(format string, args ...any) {
	fmt.Fprintf(c, format, args...)
	c.WriteString("\n")
}

func (c *canvas) text(x, y float64, anchor, class, text string) {
	c.element(`<text x="%.1f" y="%.1f" text-anchor="%s" class="%s">%s</text>`, x, y, anchor, class, Escape(text))
}

// tickLabel labels the horizontal axis, from left to right. It skips a label that would overlap the previous one.
func (c *canvas) tickLabel(x, y float64, label string) {
	if half := textWidth(label) / 2; x-half > c.labelEnd {
		c.text(x, y, "middle", "faint", label)
		c.labelEnd = x + half
	}
}

// textWidth estimates the width of a label.
func textWidth(text string) float64 { return 7 * float64(utf8.RuneCountInString(text)) }

func (c *canvas) rule(x1, y1, x2, y2 float64) {
	c.element(`<path class="rule" d="M%.1f %.1fL%.1f %.1f"/>`, x1, y1, x2, y2)
}

// marker draws an outline, so that overlapping points stay visible.
func (c *canvas) marker(x, y float64, style Style) {
	c.element(`<path class="marker" fill="none" stroke-width="1.4" stroke="%s" d="M%.1f %.1f%s"/>`,
		style.color(), x, y, style.shape())
}

func (c *canvas) finish() template.HTML { return template.HTML(c.String() + "</svg>\n") }

// Escape makes text safe in SVG. It also replaces the two code points that XML forbids and Clean lets through.
func Escape(text string) string {
	return html.EscapeString(strings.NewReplacer("\ufffe", "\ufffd", "\uffff", "\ufffd").Replace(ui.Clean(text)))
}

// A scale maps values to positions.
type scale struct {
	low, high float64 // the range of values
	from, to  float64 // the positions of low and high
	ticks     []float64
	linear    bool // otherwise logarithmic
}

func (s scale) at(value float64) float64 {
	share := (value - s.low) / (s.high - s.low)
	if !s.linear {
		share = math.Log(max(value, s.low)/s.low) / math.Log(s.high/s.low)
	}
	return s.from + share*(s.to-s.from)
}

// logScale returns a scale that covers least to most, both positive, and starts and ends at round numbers.
func logScale(least, most float64) scale {
	multiples := []float64{1, 2, 5}
	if most/least < 1.5 && least <= 1 && most >= 1 { // ratios close to 1
		multiples = []float64{1, 1.1, 1.25, 1.5, 5, 8, 9}
	} else if most/least > 25 {
		multiples = []float64{1}
	}
	stride := math.Ceil((math.Log10(most) - math.Log10(least) + 1) / 7)
	var ticks []float64
	needsMore := func() bool { return len(ticks) < 2 || ticks[len(ticks)-1] < most }
	for power := math.Floor(math.Log10(least)); needsMore(); power += stride {
		for _, multiple := range multiples {
			switch tick := multiple * math.Pow(10, power); {
			case tick <= least:
				ticks = []float64{tick}
			case needsMore():
				ticks = append(ticks, tick)
			}
		}
	}
	return scale{low: ticks[0], high: ticks[len(ticks)-1], ticks: ticks}
}
