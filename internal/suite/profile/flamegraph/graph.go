// Package flamegraph draws call stacks as a flame graph in SVG.
//
// The picture has no script and refers to no other file, so it works alone, inline
// in a page and as an image in Markdown. It follows the reader's light or dark theme.
package flamegraph

import (
	"cmp"
	"maps"
	"slices"
)

// A Graph is a set of weighted call stacks, with a title and a legend.
type Graph struct {
	Title, Subtitle string
	Categories      []Category
	FormatValue     func(int64) string // for tooltips

	root node
}

// A Category is a colour and its meaning. Labels are dark in both themes, so the colour must be light.
type Category struct{ Name, Color string }

// A Frame is one call in a stack.
type Frame struct {
	Name     string
	Category int // an index of Graph.Categories
}

// A node is the sum of the stacks that begin with the same frames.
type node struct {
	value   int64
	callees map[Frame]*node
}

// Add adds a positive value to a stack, whose outermost frame is first.
func (g *Graph) Add(stack []Frame, value int64) {
	n := &g.root
	n.value += value
	for _, frame := range stack {
		if n.callees == nil {
			n.callees = map[Frame]*node{}
		}
		if n.callees[frame] == nil {
			n.callees[frame] = new(node)
		}
		n = n.callees[frame]
		n.value += value
	}
}

// A box is a frame's position in the graph. It spans the values from start to start+value.
type box struct {
	Frame
	depth        int
	start, value int64
}

// minShare is the share of the narrowest box, which is about two pixels wide.
const minShare = 0.002

// appendCallees appends the boxes above n, which starts at start. The widest callee is on the left.
func (g *Graph) appendCallees(boxes []box, n *node, depth int, start int64) []box {
	frames := slices.SortedFunc(maps.Keys(n.callees), func(a, b Frame) int {
		return cmp.Or(
			cmp.Compare(n.callees[b].value, n.callees[a].value),
			cmp.Compare(a.Name, b.Name),
			cmp.Compare(a.Category, b.Category))
	})
	for _, frame := range frames {
		callee := n.callees[frame]
		if g.share(callee.value) < minShare {
			break
		}
		boxes = append(boxes, box{frame, depth, start, callee.value})
		boxes = g.appendCallees(boxes, callee, depth+1, start)
		start += callee.value
	}
	return boxes
}

func (g *Graph) share(value int64) float64 { return float64(value) / float64(g.root.value) }
