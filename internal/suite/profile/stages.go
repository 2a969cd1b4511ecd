package profile

import (
	"cmp"
	"slices"

	"github.com/google/pprof/profile"

	"github.com/boardbench/boardbench/internal/sys/seq"
)

// A Stage is a Go function, or a kernel with all its variants.
type Stage struct {
	Name  string // such as "vector.(*Frontier).step" or "vector.expand*"
	Kind  Kind
	Share float64 // fraction of the profile's time, excluding the stages that it calls

	self, withCallees int64 // nanoseconds
}

// stagesOf returns the stages of a scaled CPU profile, the largest first.
func stagesOf(p *profile.Profile) []Stage {
	self := map[Stage]int64{}
	withCallees := map[string]int64{}
	for _, sample := range p.Sample {
		s := stackOf(sample)
		self[s.stage()] += sample.Value[0]
		for _, name := range seq.Union(seq.Map(s, frame.name)) { // a recursive function counts once
			withCallees[name] += sample.Value[0]
		}
	}

	var stages []Stage
	totalNs := total(p, 0)
	for stage, ns := range self {
		stage.Share = float64(ns) / float64(totalNs)
		stage.self = ns
		stage.withCallees = withCallees[stage.Name]
		stages = append(stages, stage)
	}
	slices.SortFunc(stages, func(a, b Stage) int {
		return cmp.Or(cmp.Compare(b.self, a.self), cmp.Compare(a.Name, b.Name), cmp.Compare(a.Kind, b.Kind))
	})
	return stages
}

// stage names the stage that a sample belongs to. A solver's calls of the standard
// library, such as bits.OnesCount8, are part of the stage that makes them.
func (s stack) stage() Stage {
	kind := s.kind()
	if kind == Assembly || kind == Go {
		return Stage{Name: s.innermost(frame.inModule).name(), Kind: kind}
	}
	return Stage{Name: s[len(s)-1].name(), Kind: kind}
}
