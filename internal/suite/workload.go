package suite

import (
	"iter"
	"sync"

	"github.com/boardbench/boardbench/impl"
	"github.com/boardbench/boardbench/puzzle"
	"github.com/boardbench/boardbench/workload"
)

// A Workload is a workload of either puzzle.
type Workload struct {
	Puzzle puzzle.Name
	Name   string
	About  string
	Size   int
	Seed   uint64

	Parameters string // that set it apart from others of its name, as in "/cases=16"

	Hash     func() string
	Generate func(seed uint64) iter.Seq[string] // in judge format; nil for a user's file
	Load     func() *Set                        // loads once

	drawn func(size int) *Set // the first cases from its seed; nil for a user's file
}

// A Set is a workload's cases, answered.
type Set struct {
	Answers  []int
	Work     float64 // for each case
	WorkUnit string

	// Text returns case i in judge format.
	Text      func(i int) string
	NewSolver func(impl.Implementation) SetSolver

	prefix   func(size int) *Set
	repeated func(size int) *Set
}

// A SetSolver is a Solver that is bound to a Set.
type SetSolver struct {
	Solve    func(dst []int, first int) // answers len(dst) cases, starting at first
	Reporter impl.Reporter
}

// Workloads returns the named workloads of both puzzles.
func Workloads() []Workload { return append(Shark().named(), Stacks().named()...) }

func (w Workload) String() string { return string(w.Puzzle) + "/" + w.Name + w.Parameters }

func (p Puzzle[C]) named() []Workload {
	var all []Workload
	for _, w := range p.Workloads {
		all = append(all, Workload{
			Puzzle: p.Name, Name: w.Name, About: w.About, Size: w.Size, Seed: w.Seed,
			Hash: w.Hash,
			Load: sync.OnceValue(func() *Set { return p.erase(w.Load()) }),
			Generate: func(seed uint64) iter.Seq[string] {
				return func(yield func(string) bool) {
					w.Generate(seed)(func(c C) bool { return yield(c.String()) })
				}
			},
			drawn: func(size int) *Set { return p.erase(p.Draw(w, size, nil)) },
		})
	}
	return all
}

func (p Puzzle[C]) erase(set workload.Set[C]) *Set {
	return &Set{
		Answers:  set.Answers,
		Work:     float64(set.Work) / float64(len(set.Cases)),
		WorkUnit: p.WorkUnit,
		Text:     func(i int) string { return set.Cases[i].String() },
		NewSolver: func(im impl.Implementation) SetSolver {
			solver := p.NewSolver(im)
			solve := solver.Solve
			return SetSolver{func(dst []int, first int) { solve(dst, set.Cases[first:first+len(dst)]) }, solver.Reporter}
		},
		prefix:   func(size int) *Set { return p.erase(p.withAnswers(set.Cases[:size])) },
		repeated: func(size int) *Set { return p.erase(set.Repeat(size)) },
	}
}

// Typical names the workload that stands for a puzzle where only one can.
func Typical(p puzzle.Name) string {
	if p == puzzle.Shark {
		return "live"
	}
	return "mixed"
}

// Brief is Typical for questions about the cost of a call or an allocation, which long cases would hide.
func Brief(p puzzle.Name) string {
	if p == puzzle.Shark {
		return "live"
	}
	return "short"
}
