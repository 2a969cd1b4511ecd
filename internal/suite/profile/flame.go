package profile

import (
	"fmt"
	"slices"
	"strings"

	"github.com/google/pprof/profile"

	"github.com/boardbench/boardbench/internal/cli/ui"
	"github.com/boardbench/boardbench/internal/suite/profile/flamegraph"
)

// kindColors are light enough for dark labels, which both themes use.
var kindColors = [numKinds]string{
	Assembly:   "#f0b43c",
	Go:         "#7cc4ee",
	Allocation: "#e3a3c6",
	GC:         "#63c9a6",
	Other:      "#bfc5cc",
}

// flameGraph draws a scaled CPU profile.
func flameGraph(p *profile.Profile, o origin) string {
	graph := flamegraph.Graph{
		Title: o.impl + " on " + o.workload,
		Subtitle: fmt.Sprintf("%s ns/case, %s. Width includes callees.",
			perCase(total(p, 0)), ui.Count(o.samples, "sample")),
		FormatValue: func(ns int64) string { return perCase(ns) + " ns/case" },
	}
	for kind := range numKinds {
		graph.Categories = append(graph.Categories, flamegraph.Category{Name: kind.String(), Color: kindColors[kind]})
	}
	for _, sample := range p.Sample {
		graph.Add(flameFrames(stackOf(sample)), sample.Value[0])
	}
	return graph.SVG()
}

// flameFrames converts a stack for the flame graph. It omits the solver's callers, which are the same in every
// sample. It also folds recursion, so that a recursive search does not get a separate box at every depth.
func flameFrames(s stack) []flamegraph.Frame {
	passIndex := slices.IndexFunc(s, func(f frame) bool { return f.function == passFunction })
	first := max(passIndex, 0)
	for first < len(s)-1 && strings.HasPrefix(s[first].function, suitePrefix) {
		first++
	}

	var frames []flamegraph.Frame
	for i := first; i < len(s); i++ {
		f := flamegraph.Frame{Name: s[i].name(), Category: int(s[:i+1].kind())}
		if earlier := slices.Index(frames, f); earlier >= 0 {
			frames = frames[:earlier]
		}
		frames = append(frames, f)
	}
	return frames
}
