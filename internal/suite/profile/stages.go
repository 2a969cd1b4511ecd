package profile

import (
	"cmp"
	"slices"

	"github.com/google/pprof/profile"
)

// A Stage is a Go function, or a kernel with all its variants.
type Stage struct {
	Name  string // such as "vector.(*Frontier).step" or "vector.expand*"
	Kind  Kind
	Share float64 // of the profile's time, from 0 to 1, without the stages that it calls

	own, withCallees int64 // nanoseconds
}

// stagesOf returns the stages of a scaled CPU profile, the largest first.
func stagesOf(p *profile.Profile) []Stage {
	own := map[Stage]int64{}
	withCallees := map[string]int64{}
	for _, sample := range p.Sample {
		s := stackOf(sample)
		own[s.stage()] += sample.Value[0]
		counted := map[string]bool{} // a recursive function counts once
		for _, f := range s {
			if name := f.name(); !counted[name] {
				counted[name] = true
				withCallees[name] += sample.Value[0]
			}
		}
	}

	var stages []Stage
	all := total(p, 0)
	for stage, ns := range own {
		stage.Share = float64(ns) / float64(all)
		stage.own = ns
		stage.withCallees = withCallees[stage.Name]
		stages = append(stages, stage)
	}
	slices.SortFunc(stages, func(a, b Stage) int {
		return cmp.Or(cmp.Compare(b.own, a.own), cmp.Compare(a.Name, b.Name), cmp.Compare(a.Kind, b.Kind))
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
