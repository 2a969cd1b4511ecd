package bisect

import (
	"cmp"
	"fmt"
	"math"
	"slices"

	"github.com/boardbench/boardbench/internal/cli/ui"
	"github.com/boardbench/boardbench/internal/gate/verdict"
)

// conclude sets what the steps explain against each row's change in all.
func (s *search) conclude() {
	r := s.result
	slices.SortStableFunc(r.Steps, func(a, b Step) int { return cmp.Compare(a.index, b.index) })
	slices.SortStableFunc(r.Skipped, func(a, b Skip) int { return cmp.Compare(a.index, b.index) })
	for _, sp := range slices.Concat(s.moved, s.unfinished) {
		r.Unfinished = append(r.Unfinished, s.short(sp.from)+".."+s.short(sp.to))
	}
	for i, row := range r.Rows {
		r.Rows[i].Creep = creep(row.Row, r.Steps, s.Threshold)
		r.Regression = r.Regression || row.Worsened()
	}
	r.Regression = r.Regression || slices.ContainsFunc(r.Steps, func(step Step) bool { return step.Row.Worsened() })

	together := map[int]bool{}
	for _, sp := range s.still {
		for i := sp.from + 1; i <= sp.to; i++ {
			together[i] = true
		}
	}
	if len(together) > 0 {
		r.Warnings = append(r.Warnings, fmt.Sprintf("%s were measured only in spans that did not move. Changes that cancel out within such a span are not seen.", ui.Count(len(together), "commit")))
	}
}

// creep returns the part of a row's change that no step explains, if noise does not explain it either.
func creep(whole verdict.Row, steps []Step, threshold float64) *float64 {
	if whole.Interval == nil {
		return nil
	}
	margin := func(r verdict.Row) float64 { return (math.Log1p(r.Interval.High) - math.Log1p(r.Interval.Low)) / 2 }
	rest, noise := math.Log1p(*whole.Change), margin(whole)
	for _, step := range steps {
		if step.Row.ID == whole.ID && step.Row.Interval != nil {
			rest, noise = rest-math.Log1p(*step.Row.Change), math.Hypot(noise, margin(step.Row))
		}
	}
	if math.Abs(rest) <= noise || math.Abs(math.Expm1(rest)) <= threshold {
		return nil
	}
	return new(math.Expm1(rest))
}
