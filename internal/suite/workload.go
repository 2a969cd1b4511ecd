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

	Hash     func() string
	Generate func(seed uint64) iter.Seq[string] // in judge format; nil for a user's file
	Load     func() *Set                        // loads once
}

// A Set is a workload's cases, answered.
type Set struct {
	Answers  []int
	Work     float64 // for each case
	WorkUnit string

	// Text returns case i in judge format.
	Text      func(i int) string
	NewSolver func(impl.Implementation) SetSolver

	repeated func(size int) *Set
}

// A SetSolver is a Solver that is bound to a Set.
type SetSolver struct {
	Solve    func(dst []int, first int) // answers len(dst) cases, starting at first
	Reporter impl.Reporter
}

// Workloads returns the named workloads of both puzzles.
func Workloads() []Workload { return append(Shark().named(), Stacks().named()...) }

func (w Workload) String() string { return string(w.Puzzle) + "/" + w.Name }

// Repeated returns w with its cases repeated until there are at least size.
func (w Workload) Repeated(size int) Workload {
	if load := w.Load; size > w.Size {
		w.Size, w.Load = size, sync.OnceValue(func() *Set { return load().repeated(size) })
	}
	return w
}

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
