package flamegraph

import (
	"encoding/xml"
	"fmt"
	"slices"
	"strings"

	"github.com/boardbench/boardbench/internal/cli/ui"
)

// Sizes in pixels.
const (
	width        = 960
	margin       = 12
	headerHeight = 72
	rowHeight    = 18
	labelPadding = 3
	charWidth    = 6.7 // of the monospaced font, so that a label's width is known without a script
)

// style scopes every rule to the class .flame, because an inline SVG's styles apply to the whole page.
const style = `.flame{--paper:#fff;--ink:#1f2328;--faint:#59636e;font:11px ui-monospace,Menlo,Consolas,monospace}` +
	`@media(prefers-color-scheme:dark){.flame{--paper:#161b22;--ink:#e6edf3;--faint:#9da7b1}}` +
	`.flame .paper{fill:var(--paper)}` +
	`.flame .title{fill:var(--ink);font:600 14px system-ui,sans-serif}` +
	`.flame .faint{fill:var(--faint);font:12px system-ui,sans-serif}` +
	`.flame g text{fill:#14171a}` +
	`.flame g rect{stroke:var(--paper)}` +
	`.flame g:hover rect{stroke:var(--ink)}`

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
	fmt.Fprintf(&out, ` viewBox="0 0 %[1]d %[2]d" width="%[1]d" height="%[2]d">`+"\n", width, bottom+margin)
	fmt.Fprintf(&out, "<title>%s</title>\n<style>%s</style>\n", escape(g.Title), style)
	fmt.Fprintln(&out, `<rect class="paper" width="100%" height="100%" rx="6"/>`)
	fmt.Fprintf(&out, `<text class="title" x="%d" y="21">%s</text>`+"\n", margin, escape(g.Title))
	fmt.Fprintf(&out, `<text class="faint" x="%d" y="39">%s</text>`+"\n", margin, escape(g.Subtitle))
	g.drawLegend(&out, boxes)
	for _, b := range boxes {
		g.drawBox(&out, b, bottom-(b.depth+1)*rowHeight)
	}
	fmt.Fprintln(&out, "</svg>")
	return out.String()
}

// drawLegend draws the categories that have a box.
func (g *Graph) drawLegend(out *strings.Builder, boxes []box) {
	const entryWidth = 96
	x := margin
	for i, category := range g.Categories {
		if !slices.ContainsFunc(boxes, func(b box) bool { return b.Category == i }) {
			continue
		}
		fmt.Fprintf(out, `<rect x="%d" y="49" width="11" height="11" fill="%s"/>`, x, escape(category.Color))
		fmt.Fprintf(out, `<text class="faint" x="%d" y="59">%s</text>`+"\n", x+16, escape(category.Name))
		x += entryWidth
	}
}

func (g *Graph) drawBox(out *strings.Builder, b box, y int) {
	const span = width - 2*margin
	x := margin + span*g.share(b.start)
	boxWidth := span * g.share(b.value)
	category := g.Categories[b.Category]
	tooltip := fmt.Sprintf("%s (%s): %s, %.1f%%", b.Name, category.Name, g.FormatValue(b.value), 100*g.share(b.value))

	fmt.Fprintf(out, "<g><title>%s</title>", escape(tooltip))
	fmt.Fprintf(out, `<rect x="%.1f" y="%d" width="%.1f" height="%d" fill="%s"/>`,
		x, y, boxWidth, rowHeight, escape(category.Color))
	maxChars := int((boxWidth - 2*labelPadding) / charWidth)
	if text := label(b.Name, maxChars); text != "" {
		fmt.Fprintf(out, `<text x="%.1f" y="%d">%s</text>`, x+labelPadding, y+13, escape(text))
	}
	fmt.Fprintln(out, "</g>")
}

// label shortens name to at most maxChars characters.
// It drops the package and then the receiver before it truncates, as they are the least informative.
func label(name string, maxChars int) string {
	const minUsefulChars = 4
	for {
		runes := []rune(name)
		_, rest, qualified := strings.Cut(name, ".")
		switch {
		case len(runes) <= maxChars:
			return name
		case qualified && !strings.HasPrefix(rest, "func"): // "func1" alone would not identify a closure
			name = rest
		case maxChars < minUsefulChars:
			return ""
		default:
			return string(runes[:maxChars-1]) + "…"
		}
	}
}

// escape escapes text for XML, and replaces what XML cannot hold, such as invalid UTF-8.
func escape(text string) string {
	var out strings.Builder
	_ = xml.EscapeText(&out, []byte(ui.Clean(text))) // a Builder never fails
	return out.String()
}
