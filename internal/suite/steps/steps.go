// Package steps reports the speed-up of each ladder step over the step that it builds on.
package steps

import (
	"cmp"
	"slices"

	"golang.org/x/perf/benchfmt"

	"github.com/boardbench/boardbench/impl/ladder"
	"github.com/boardbench/boardbench/internal/benchfile"
	"github.com/boardbench/boardbench/internal/suite"
	"github.com/boardbench/boardbench/internal/suite/counts"
	"github.com/boardbench/boardbench/internal/suite/rank"
	"github.com/boardbench/boardbench/internal/sys/seq"
	"github.com/boardbench/boardbench/puzzle"
)

// Rows returns a row for each step on each workload of the step's puzzle.
func Rows(workloads []suite.Workload) []suite.Row {
	rows := suite.Cross(workloads, suite.Steps())
	for i := range rows {
		rows[i].IsStep = true
	}
	return rows
}

// A Ladder holds the results of the steps on one workload, in order.
type Ladder struct {
	rank.Subject
	Hash      string   `json:"hash"`
	Baseline  string   `json:"baseline,omitempty"` // the step that speed-ups are relative to, if any
	IdleShare *float64 `json:"idle_share,omitempty"`
	Steps     []Step   `json:"steps"`
}

// A Step holds one step's measurements. Those that were not taken are nil.
type Step struct {
	Name     string `json:"name"`
	Idea     string `json:"idea"`
	After    string `json:"after,omitempty"`
	Shortcut bool   `json:"shortcut"`
	Branch   bool   `json:"branch"`

	rank.Entry
	Gain   *benchfile.Summary `json:"gain"` // speed-up over the step named by After
	Counts *counts.PerCase    `json:"counts"`
}

// Step returns the step with that name, or nil.
func (l Ladder) Step(name string) *Step {
	if i := slices.IndexFunc(l.Steps, func(s Step) bool { return s.Name == name }); i >= 0 {
		return &l.Steps[i]
	}
	return nil
}

// ShortcutGain returns the combined gain of the steps that skip work, excluding side branches.
// This is the algorithmic part of the total speed-up; the rest comes from data layout.
func (l Ladder) ShortcutGain() float64 {
	gain := 1.0
	for _, s := range l.Steps {
		if s.Shortcut && !s.Branch && s.Gain != nil {
			gain *= s.Gain.Median
		}
	}
	return gain
}

// Ladders groups results by workload. They must all have a positive ns/case and come from one machine.
func Ladders(results []*benchfmt.Result) (ladders []Ladder) {
	for _, group := range rank.ByWorkload(results) {
		l := Ladder{
			Subject:   rank.SubjectOf(group[0]),
			Hash:      benchfile.WorkloadHash(group[0]),
			IdleShare: benchfile.Median(group, suite.IdleShareUnit),
			Steps:     seq.Map(benchfile.GroupBy(group, "/step"), newStep),
		}
		for i, s := range l.Steps {
			if before := l.Step(s.After); before != nil {
				l.Steps[i].Gain = new(s.SpeedupOver(before.Entry))
			}
		}
		ladders = append(ladders, l)
	}
	return ladders
}

// Definition returns the step of a puzzle's ladder that has a name, or else the zero Step.
func Definition(p puzzle.Name, name string) ladder.Step {
	steps := ladder.Shark()
	if p == puzzle.Stacks {
		steps = ladder.Stacks()
	}
	step, _ := seq.Find(steps, func(s ladder.Step) bool { return s.Name == name })
	return step
}

// newStep summarises one step's samples.
func newStep(samples []*benchfmt.Result) Step {
	entry := rank.NewEntry(samples)
	definition := Definition(puzzle.Name(rank.PuzzleOf(samples[0])), entry.Impl)
	return Step{
		Name:     entry.Impl,
		Idea:     definition.Idea,
		After:    definition.After,
		Shortcut: definition.Shortcut,
		Branch:   definition.Branch,
		Entry:    entry,
		Counts:   counts.Of(samples),
	}
}

// compareWith sets every other step's Speedup over baseline. If l has no such step, it uses l's first step.
func (l *Ladder) compareWith(baseline string) {
	if baseline == "" {
		return
	}
	base := cmp.Or(l.Step(baseline), &l.Steps[0])
	l.Baseline = base.Name
	for i, s := range l.Steps {
		if s.Name != base.Name {
			l.Steps[i].Speedup = new(s.SpeedupOver(base.Entry))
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
