package flamegraph

import (
	"fmt"
	"slices"
	"strings"

	"github.com/boardbench/boardbench/internal/cli/chart"
)

// Sizes in pixels. Boxes are placed in percent, so a page may give the graph another width without scaling its text.
const (
	width        = 960
	margin       = 12
	headerHeight = 72
	rowHeight    = 18
)

// style scopes every rule to the class .flame, because an inline SVG's styles apply to the whole page.
const style = `.flame{--paper:#fff;--ink:#1f2328;--faint:#59636e;font:11px ui-monospace,Menlo,Consolas,monospace}` +
	`@media(prefers-color-scheme:dark){.flame{--paper:#161b22;--ink:#e6edf3;--faint:#9da7b1}}` +
	`.flame .paper{fill:var(--paper)}` +
	`.flame .title{fill:var(--ink);font:600 14px system-ui,sans-serif}` +
	`.flame .faint{fill:var(--faint);font:12px system-ui,sans-serif}` +
	`.flame svg text{fill:#14171a}` +
	`.flame svg rect{stroke:var(--paper)}` +
	`.flame svg:hover rect{stroke:var(--ink)}`

// SVG draws g. The result does not depend on the order in which the stacks were added.
func (g *Graph) SVG() string {
	boxes := g.appendCallees(nil, &g.root, 0, 0)
	rows := 0
	for _, b := range boxes {
		rows = max(rows, b.depth+1)
	}
	bottom := headerHeight + rows*rowHeight

	var out strings.Builder
	out.WriteString(`<svg xmlns="http://www.w3.org/2000/svg" class="flame" role="img"`)
	fmt.Fprintf(&out, ` width="%d" height="%d">`+"\n", width, bottom+margin)
	fmt.Fprintf(&out, "<title>%s</title>\n<style>%s</style>\n", chart.Escape(g.Title), style)
	fmt.Fprintln(&out, `<rect class="paper" width="100%" height="100%" rx="6"/>`)
	fmt.Fprintf(&out, `<text class="title" x="%d" y="21">%s</text>`+"\n", margin, chart.Escape(g.Title))
	fmt.Fprintf(&out, `<text class="faint" x="%d" y="39">%s</text>`+"\n", margin, chart.Escape(g.Subtitle))
	g.drawLegend(&out, boxes)
	for _, b := range boxes {
		g.drawBox(&out, b, bottom-(b.depth+1)*rowHeight)
	}
	fmt.Fprintln(&out, "</svg>")
	return out.String()
}

// drawLegend draws the categories that have a box.
func (g *Graph) drawLegend(out *strings.Builder, boxes []box) {
	fmt.Fprintf(out, `<text class="faint" x="%d" y="59">`, margin)
	for i, c := range g.Categories {
		if slices.ContainsFunc(boxes, func(b box) bool { return b.Category == i }) {
			fmt.Fprintf(out, `<tspan fill="%s">■</tspan> %s&#8194;`, chart.Escape(c.Color), chart.Escape(c.Name))
		}
	}
	fmt.Fprintln(out, "</text>")
}

// drawBox draws an SVG of its own, which clips the label.
func (g *Graph) drawBox(out *strings.Builder, b box, y int) {
	const margin, span = 1, 98 // in percent
	category := g.Categories[b.Category]
	tooltip := fmt.Sprintf("%s (%s): %s, %.1f%% with callees",
		b.Name, category.Name, g.FormatValue(b.value), 100*g.share(b.value))
	fmt.Fprintf(out, `<svg x="%.2f%%" y="%d" width="%.2f%%" height="%d"><title>%s</title>`,
		margin+span*g.share(b.start), y, span*g.share(b.value), rowHeight, chart.Escape(tooltip))
	fmt.Fprintf(out, `<rect width="100%%" height="100%%" fill="%s"/><text x="3" y="13">%s</text></svg>`+"\n",
		chart.Escape(category.Color), chart.Escape(label(b.Name)))
}

// label drops the package and the receiver from a name, as they are the least informative.
func label(name string) string {
	for {
		_, rest, qualified := strings.Cut(name, ".")
		if !qualified || strings.HasPrefix(rest, "func") { // "func1" alone would not identify a closure
			return name
		}
		name = rest
	}
}
