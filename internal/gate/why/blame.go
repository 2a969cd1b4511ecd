package why

import (
	"path"
	"slices"
	"strings"

	"github.com/google/pprof/profile"
)

// A frame is a line of a function in a stack. Its function is nil in the standard library.
type frame struct {
	*function
	line   int
	symbol string // as the runtime names it
	host   string // the symbol that it was compiled into, which differs if it was inlined
}

// stack returns a sample's frames, the innermost first.
func (p *program) stack(s *profile.Sample) (frames []frame) {
	for _, location := range s.Location {
		for _, l := range location.Line {
			host := location.Line[len(location.Line)-1].Function.Name
			frames = append(frames, frame{p.functionAt(l.Function.Filename, int(l.Line)), int(l.Line), l.Function.Name, host})
		}
	}
	return frames
}

// blame returns the index of the frame that a stack's cost is attributed to, or -1
// if it is all in the standard library. That is the innermost function that the
// change altered, or else the innermost of the user's.
func (in *inquiry) blame(side int, frames []frame) int {
	for i, f := range frames {
		if f.function == nil || !in.onBoth(side, f.function) {
			continue
		}
		// Of the functions inlined into one, the source tells which was altered.
		inlinedWith := frames[i:]
		if end := slices.IndexFunc(inlinedWith, func(other frame) bool { return other.host != f.host }); end >= 0 {
			inlinedWith = inlinedWith[:end]
		}
		if at := slices.IndexFunc(inlinedWith, func(other frame) bool { return in.rewritten(side, other.function) }); at >= 0 {
			return i + at
		}
		if in.edited[f.host] {
			return i
		}
	}
	return slices.IndexFunc(frames, func(f frame) bool { return f.function != nil })
}

func (in *inquiry) onBoth(side int, f *function) bool {
	return in.programs[1-side].counterpart(f, in.programs[side]) != nil
}

// rewritten reports whether both sides have f, with different source.
func (in *inquiry) rewritten(side int, f *function) bool {
	if f == nil {
		return false
	}
	other := in.programs[1-side].counterpart(f, in.programs[side])
	return other != nil && other.code != f.code
}

// shortName drops the folders of a symbol's package, and its type arguments.
func shortName(symbol string) string {
	if start, end := strings.Index(symbol, "["), strings.LastIndex(symbol, "]"); start >= 0 && end > start {
		symbol = symbol[:start] + symbol[end+1:]
	}
	return path.Base(symbol)
}

// greatest returns the key with the greatest value, and of several the least key.
func greatest[K int | string](values map[K]float64) (best K) {
	first := true
	for key, value := range values {
		if first || value > values[best] || (value == values[best] && key < best) {
			best, first = key, false
		}
	}
	return best
}
