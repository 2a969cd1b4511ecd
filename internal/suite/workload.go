package suite

import (
	"sync"

	"github.com/boardbench/boardbench/impl"
	"github.com/boardbench/boardbench/internal/sys/seq"
	"github.com/boardbench/boardbench/puzzle"
	"github.com/boardbench/boardbench/workload"
)

// A Workload is a workload of either puzzle.
type Workload struct {
	Puzzle puzzle.Name
	Name   string
	About  string
	Size   int

	Parameters string // distinguish variants of the same name, as in "/cases=16"

	Hash func() string
	Load func() *Set // loads once

	draw func(size int) *Set // generates the first size cases; nil for a user's file
	// stored loads only the cases that need no generating, if Load has to generate more; otherwise it is nil.
	stored func() *Set
}

// A Set is a workload's cases and their answers.
type Set struct {
	Answers  []int
	Work     float64 // the mean per case, in WorkUnit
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
func Workloads() []Workload {
	return append(seq.Map(workload.Shark(), Shark().newWorkload), seq.Map(workload.Stacks(), Stacks().newWorkload)...)
}

func (w Workload) String() string { return string(w.Puzzle) + "/" + w.Name + w.Parameters }

// newWorkload wraps w in a Workload, which hides the type of its cases.
func (p Puzzle[C]) newWorkload(w workload.Workload[C]) Workload {
	return Workload{
		Puzzle: p.Name,
		Name:   w.Name,
		About:  w.About,
		Size:   w.Size,
		Hash:   w.Hash,
		Load:   sync.OnceValue(func() *Set { return p.newSet(w.Load()) }),
		draw:   func(size int) *Set { return p.draw(w, size, func(C) bool { return true }) },
	}
}

// newSet wraps set in a Set, which hides the type of its cases.
func (p Puzzle[C]) newSet(set workload.Set[C]) *Set {
	return &Set{
		Answers:  set.Answers,
		Work:     float64(set.Work) / float64(len(set.Cases)),
		WorkUnit: p.WorkUnit,
		Text:     func(i int) string { return set.Cases[i].String() },
		NewSolver: func(im impl.Implementation) SetSolver {
			solver := p.NewSolver(im)
			solve := solver.Solve
			return SetSolver{
				Solve:    func(dst []int, first int) { solve(dst, set.Cases[first:first+len(dst)]) },
				Reporter: solver.Reporter,
			}
		},
		prefix:   func(size int) *Set { return p.newSet(p.Oracle.Answered(set.Cases[:size])) },
		repeated: func(size int) *Set { return p.newSet(set.Repeat(size)) },
	}
}

// TypicalWorkload returns the name of the workload that represents a puzzle where only one is used.
func TypicalWorkload(p puzzle.Name) string {
	if p == puzzle.Shark {
		return "live"
	}
	return "mixed"
}

// ShortCaseWorkload returns the name of the workload for measuring the cost of a call or an allocation,
// which long cases would hide.
func ShortCaseWorkload(p puzzle.Name) string {
	if p == puzzle.Shark {
		return "live"
	}
	return "short"
}
