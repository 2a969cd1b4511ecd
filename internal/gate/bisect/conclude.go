package bisect

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/boardbench/boardbench/internal/cli/ui"
	"github.com/boardbench/boardbench/internal/gate/compare"
	"github.com/boardbench/boardbench/internal/gate/runner"
	"github.com/boardbench/boardbench/internal/gate/verdict"
)

// conclude sets what the steps explain against each row's change in all.
func (s *search) conclude() {
	r := s.result
	slices.SortStableFunc(r.Steps, func(a, b Step) int { return cmp.Compare(a.index, b.index) })
	slices.SortStableFunc(r.Skipped, func(a, b Skip) int { return cmp.Compare(a.index, b.index) })
	for _, sp := range slices.SortedStableFunc(slices.Values(slices.Concat(s.moved, s.unfinished)), largestFirst) {
		commits := s.short(sp.from) + ".." + s.short(sp.to)
		row, change := sp.largest()
		r.Unfinished = append(r.Unfinished, commits)
		r.Spans = append(r.Spans, Span{Range: commits, Commits: sp.to - sp.from, Row: row, Change: change, Command: command(s.Options, commits)})
	}
	for i, row := range r.Rows {
		isUnfinished := slices.ContainsFunc(slices.Concat(s.moved, s.unfinished), func(sp span) bool { return sp.rows[row.ID] != 0 })
		if rest, noise := unexplained(row.Row, r.Steps); isUnfinished && rest != 0 || math.Abs(math.Log1p(rest)) > noise && math.Abs(rest) > s.Threshold {
			r.Rows[i].Creep = &rest
		}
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

// command returns the one that searches other commits as o does.
func command(o compare.Options, commits string) string {
	words := []string{"boardbench", "bisect", commits, "--bench", o.Bench}
	add := func(differs bool, more ...string) {
		if differs {
			words = append(words, more...)
		}
	}
	add(!slices.Equal(o.Packages, []string{"./..."}), "--pkg", strings.Join(o.Packages, ","))
	add(len(o.Exclude) > 0, "--exclude", strings.Join(o.Exclude, ","))
	add(o.Tags != "", "--tags", o.Tags)
	add(len(o.Procs) > 0, "--cpu", strings.ReplaceAll(strings.Trim(fmt.Sprint(o.Procs), "[]"), " ", ","))
	add(o.Threshold != compare.DefaultThreshold, "--threshold", fmt.Sprintf("%.6g", 100*o.Threshold))
	add(o.Iterations > 0 || o.Benchtime != compare.DefaultBenchtime, "--benchtime", runner.Length{N: o.Iterations, Time: o.Benchtime}.String())
	add(o.Quick, "--quick")
	add(len(o.Flags) > 0, append([]string{"--"}, o.Flags...)...)
	for i, word := range words {
		words[i] = ui.ShellWord(word)
	}
	return strings.Join(words, " ")
}

// unexplained returns the part of a row's change that no step explains, and how far noise could move its logarithm.
func unexplained(whole verdict.Row, steps []Step) (rest, noise float64) {
	if whole.Change == nil {
		return 0, 0
	}
	margin := func(r verdict.Row) float64 {
		if r.Interval == nil {
			return math.Inf(1)
		}
		return (math.Log1p(r.Interval.High) - math.Log1p(r.Interval.Low)) / 2
	}
	rest, noise = math.Log1p(*whole.Change), margin(whole)
	for _, step := range steps {
		if step.Row.ID == whole.ID && step.Row.Interval != nil {
			rest, noise = rest-math.Log1p(*step.Row.Change), math.Hypot(noise, margin(step.Row))
		}
	}
	return math.Expm1(rest), noise
}
