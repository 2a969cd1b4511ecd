// Package steps says what each step of the ladder gained over the one before.
package steps

import (
	"slices"

	"golang.org/x/perf/benchfmt"

	"github.com/boardbench/boardbench/impl"
	"github.com/boardbench/boardbench/impl/ladder"
	"github.com/boardbench/boardbench/internal/benchfile"
	"github.com/boardbench/boardbench/internal/suite"
	"github.com/boardbench/boardbench/internal/suite/counts"
	"github.com/boardbench/boardbench/internal/suite/rank"
	"github.com/boardbench/boardbench/puzzle"
)

// Implementations returns the steps of both ladders. Each solves one puzzle.
func Implementations() (all []impl.Implementation) {
	for _, step := range slices.Concat(ladder.Shark(), ladder.Stacks()) {
		all = append(all, step.Implementation)
	}
	return all
}

// Rows returns each step on each of the workloads of its puzzle.
func Rows(workloads []suite.Workload) []suite.Row {
	rows := suite.Cross(workloads, Implementations())
	for i := range rows {
		rows[i].IsStep = true
	}
	return rows
}

// A Ladder is the steps on one workload, in order.
type Ladder struct {
	Puzzle   string `json:"puzzle"`
	Workload string `json:"workload"`
	Hash     string `json:"hash"`
	Steps    []Step `json:"steps"`
}

// A Step is one step's figures. Those that were not measured are nil.
type Step struct {
	Name     string `json:"name"`
	Idea     string `json:"idea"`
	After    string `json:"after,omitempty"`
	Shortcut bool   `json:"shortcut"`
	Branch   bool   `json:"branch"`

	Samples int                `json:"samples"`
	Time    benchfile.Summary  `json:"ns_per_case"`
	Gain    *benchfile.Summary `json:"gain"` // over the step that it is after
	Allocs  *float64           `json:"allocs_per_case"`
	Counts  *counts.PerCase    `json:"counts"`
}

// Title names l's puzzle and workload.
func (l Ladder) Title() string { return l.Puzzle + "/" + l.Workload }

// Step returns the step with that name, or nil.
func (l Ladder) Step(name string) *Step {
	if i := slices.IndexFunc(l.Steps, func(s Step) bool { return s.Name == name }); i >= 0 {
		return &l.Steps[i]
	}
	return nil
}

// ShortcutGain returns what the steps that leave work out gain together, branches aside.
// That part of a speed-up is algorithm, and the rest is data layout.
func (l Ladder) ShortcutGain() float64 {
	gain := 1.0
	for _, s := range l.Steps {
		if s.Shortcut && !s.Branch && s.Gain != nil {
			gain *= s.Gain.Median
		}
	}
	return gain
}

// Ladders arranges results, which must all have a positive ns/case and come from one machine.
func Ladders(results []*benchfmt.Result) (ladders []Ladder) {
	for _, group := range benchfile.GroupBy(results, ".name,/workload") {
		l := Ladder{Puzzle: rank.PuzzleOf(group[0]), Workload: benchfile.Part(group[0].Name, "workload"), Hash: benchfile.WorkloadHash(group[0])}
		known := ladder.Shark()
		if l.Puzzle == string(puzzle.Stacks) {
			known = ladder.Stacks()
		}
		times := map[string][]float64{}
		for _, samples := range benchfile.GroupBy(group, "/step") {
			s := newStep(samples, known)
			l.Steps, times[s.Name] = append(l.Steps, s), benchfile.Values(samples, "ns/case")
		}
		for i, s := range l.Steps {
			if before := times[s.After]; before != nil {
				l.Steps[i].Gain = new(benchfile.Ratio(before, times[s.Name]))
			}
		}
		ladders = append(ladders, l)
	}
	return ladders
}

func newStep(samples []*benchfmt.Result, known []ladder.Step) Step {
	s := Step{Name: benchfile.Part(samples[0].Name, "step"), Samples: len(samples), Allocs: benchfile.Median(samples, "allocs/case"), Counts: counts.Of(samples)}
	s.Time, _ = benchfile.Summarize(samples, "ns/case")
	if i := slices.IndexFunc(known, func(k ladder.Step) bool { return k.Name == s.Name }); i >= 0 {
		s.Idea, s.After, s.Shortcut, s.Branch = known[i].Idea, known[i].After, known[i].Shortcut, known[i].Branch
	}
	return s
}
