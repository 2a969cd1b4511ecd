// Package suite selects, verifies and times rows: an implementation on a
// workload. It hides which puzzle a row belongs to, so that the benchmarks and
// every command share one way of doing each.
package suite

import (
	"io"

	"github.com/boardbench/boardbench/impl"
	"github.com/boardbench/boardbench/puzzle"
	"github.com/boardbench/boardbench/puzzle/shark"
	"github.com/boardbench/boardbench/puzzle/stacks"
	"github.com/boardbench/boardbench/workload"
)

// A Puzzle gathers what generic code needs to know about one puzzle.
type Puzzle[C puzzle.Case] struct {
	Name      puzzle.Name
	WorkUnit  string
	Workloads []workload.Workload[C]
	NewReader func(r io.Reader, file string) puzzle.Reader[C]
	Oracle    func(C) (answer, work int)
	NewSolver func(impl.Implementation) func(dst []int, src []C)
}

// Shark describes the shark puzzle.
func Shark() Puzzle[shark.Board] {
	return Puzzle[shark.Board]{
		Name:      puzzle.Shark,
		WorkUnit:  "states",
		Workloads: workload.Shark(),
		NewReader: shark.NewReader,
		Oracle: func(b shark.Board) (int, int) {
			outcome := shark.Solve(b)
			return outcome.Answer, outcome.States
		},
		NewSolver: func(im impl.Implementation) func([]int, []shark.Board) { return im.NewShark().Shark },
	}
}

// Stacks describes the stacks puzzle.
func Stacks() Puzzle[stacks.Game] {
	return Puzzle[stacks.Game]{
		Name:      puzzle.Stacks,
		WorkUnit:  "turns",
		Workloads: workload.Stacks(),
		NewReader: stacks.NewReader,
		Oracle: func(g stacks.Game) (int, int) {
			outcome := stacks.Solve(g)
			return outcome.Answer, outcome.Turns
		},
		NewSolver: func(im impl.Implementation) func([]int, []stacks.Game) { return im.NewStacks().Stacks },
	}
}
