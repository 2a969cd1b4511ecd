// Package steps says what each step of the ladder gained over the one before.
package steps

import (
	"cmp"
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
	Puzzle    string   `json:"puzzle"`
	Workload  string   `json:"workload"`
	Hash      string   `json:"hash"`
	Baseline  string   `json:"baseline,omitempty"` // of the speed-ups, if one was chosen
	IdleShare *float64 `json:"idle_share,omitempty"`
	Steps     []Step   `json:"steps"`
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
	Speedup *benchfile.Summary `json:"speedup,omitempty"`
	Held    *float64           `json:"held_bytes"`
	Allocs  *float64           `json:"allocs_per_case"`
	Counts  *counts.PerCase    `json:"counts"`

	entry rank.Entry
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
		first := group[0]
		l := Ladder{
			Puzzle: rank.PuzzleOf(first), Workload: benchfile.Part(first.Name, "workload"), Hash: benchfile.WorkloadHash(first),
			IdleShare: benchfile.Median(group, suite.IdleShareUnit),
		}
		for _, samples := range benchfile.GroupBy(group, "/step") {
			l.Steps = append(l.Steps, newStep(samples, Of(puzzle.Name(l.Puzzle))))
		}
		for i, s := range l.Steps {
			if before := l.Step(s.After); before != nil {
				l.Steps[i].Gain = new(s.entry.Over(before.entry))
			}
		}
		ladders = append(ladders, l)
	}
	return ladders
}

// Of returns a puzzle's ladder.
func Of(name puzzle.Name) []ladder.Step {
	if name == puzzle.Stacks {
		return ladder.Stacks()
	}
	return ladder.Shark()
}

func newStep(samples []*benchfmt.Result, known []ladder.Step) Step {
	e := rank.NewEntry(samples)
	s := Step{Name: e.Impl, Samples: e.Samples, Time: e.Time, Allocs: e.Allocs, Held: e.Held, Counts: counts.Of(samples), entry: e}
	if i := slices.IndexFunc(known, func(k ladder.Step) bool { return k.Name == s.Name }); i >= 0 {
		s.Idea, s.After, s.Shortcut, s.Branch = known[i].Idea, known[i].After, known[i].Shortcut, known[i].Branch
	}
	return s
}

// compareWith gives each other step its Speedup over baseline. If l lacks that step, its first stands in.
func (l *Ladder) compareWith(baseline string) {
	if baseline == "" {
		return
	}
	base := cmp.Or(l.Step(baseline), &l.Steps[0])
	l.Baseline = base.Name
	for i, s := range l.Steps {
		if s.Name != base.Name {
			l.Steps[i].Speedup = new(s.entry.Over(base.entry))
		}
	}
}

// ratios returns all of l's gains and speed-ups.
func (l Ladder) ratios() (all []benchfile.Summary) {
	for _, s := range l.Steps {
		for _, ratio := range []*benchfile.Summary{s.Gain, s.Speedup} {
			if ratio != nil {
				all = append(all, *ratio)
			}
		}
	}
	return all
}
