package why

import (
	"path"
	"slices"
	"strings"

	"github.com/google/pprof/profile"
)

// A frame is one entry of a call stack. Its function is nil in the standard library.
type frame struct {
	*function
	line   int
	symbol string // the runtime's name for the function
	outer  string // the symbol that it was inlined into, or else symbol itself
}

// stack returns a sample's frames, innermost first.
func (p *program) stack(sample *profile.Sample) (frames []frame) {
	for _, location := range sample.Location {
		for _, l := range location.Line {
			outermost := location.Line[len(location.Line)-1]
			frames = append(frames, frame{
				function: p.functionAt(l.Function.Filename, int(l.Line)),
				line:     int(l.Line),
				symbol:   l.Function.Name,
				outer:    outermost.Function.Name,
			})
		}
	}
	return frames
}

// innermostUserFrame returns the index of the first frame outside the standard library, or -1.
func innermostUserFrame(frames []frame) int {
	return slices.IndexFunc(frames, func(f frame) bool { return f.function != nil })
}

// blame returns the index of the frame that a stack's cost is attributed to: the
// innermost changed function, or else the innermost one outside the standard
// library. It returns -1 if the whole stack is in the standard library.
func (a *analysis) blame(s int, frames []frame) int {
	for i, f := range frames {
		if f.function == nil || a.onOtherSide(s, f.function) == nil {
			continue
		}
		// Inlined functions share a symbol, so only their source shows which of them changed.
		for j := i; j < len(frames) && frames[j].outer == f.outer; j++ {
			if a.sourceChanged(s, frames[j].function) {
				return j
			}
		}
		if a.edited[f.outer] {
			return i
		}
	}
	return innermostUserFrame(frames)
}

// onOtherSide returns the other side's version of f, a function of side s, or nil.
func (a *analysis) onOtherSide(s int, f *function) *function {
	return a.programs[1-s].counterpart(f, a.programs[s])
}

// sourceChanged reports whether f, a function of side s, exists on the other side with different source.
func (a *analysis) sourceChanged(s int, f *function) bool {
	if f == nil {
		return false
	}
	other := a.onOtherSide(s, f)
	return other != nil && other.code != f.code
}

// shortName removes the type arguments from a symbol, and all but the last element of its import path.
func shortName(symbol string) string {
	start, end := strings.Index(symbol, "["), strings.LastIndex(symbol, "]")
	if start >= 0 && end > start {
		symbol = symbol[:start] + symbol[end+1:]
	}
	return path.Base(symbol)
}

// argMax returns the key with the greatest value. Ties go to the smallest key.
func argMax[K int | string](values map[K]float64) (best K) {
	first := true
	for key, value := range values {
		if first || value > values[best] || (value == values[best] && key < best) {
			best, first = key, false
		}
	}
	return best
}
