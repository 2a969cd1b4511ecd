// Package suite selects, verifies and times rows. A row is an implementation on a
// workload. Its type does not depend on the puzzle, so the benchmarks and all
// commands use the same code for both puzzles.
package suite

import (
	"io"

	"github.com/boardbench/boardbench/impl"
	"github.com/boardbench/boardbench/internal/cases/oracle"
	"github.com/boardbench/boardbench/puzzle"
	"github.com/boardbench/boardbench/puzzle/shark"
	"github.com/boardbench/boardbench/puzzle/stacks"
	"github.com/boardbench/boardbench/workload"
)

// A Puzzle holds what generic code needs to know about one puzzle.
type Puzzle[C puzzle.Case] struct {
	Name      puzzle.Name
	WorkUnit  string
	Workloads []workload.Workload[C]
	NewReader func(r io.Reader, file string) puzzle.Reader[C]
	Oracle    oracle.Func[C]
	NewSolver func(impl.Implementation) Solver[C]
}

// A Solver is an implementation's solver of one puzzle.
type Solver[C puzzle.Case] struct {
	Solve    func(dst []int, src []C)
	Reporter impl.Reporter // nil if the solver has no metrics of its own
}

// Shark describes the shark puzzle.
func Shark() Puzzle[shark.Board] {
	return Puzzle[shark.Board]{
		Name:      puzzle.Shark,
		WorkUnit:  "states",
		Workloads: workload.Shark(),
		NewReader: shark.NewReader,
		Oracle:    oracle.Shark,
		NewSolver: func(im impl.Implementation) Solver[shark.Board] {
			solver := im.NewShark()
			reporter, _ := solver.(impl.Reporter)
			return Solver[shark.Board]{solver.Shark, reporter}
		},
	}
}

// Stacks describes the stacks puzzle.
func Stacks() Puzzle[stacks.Game] {
	return Puzzle[stacks.Game]{
		Name:      puzzle.Stacks,
		WorkUnit:  "turns",
		Workloads: workload.Stacks(),
		NewReader: stacks.NewReader,
		Oracle:    oracle.Stacks,
		NewSolver: func(im impl.Implementation) Solver[stacks.Game] {
			solver := im.NewStacks()
			reporter, _ := solver.(impl.Reporter)
			return Solver[stacks.Game]{solver.Stacks, reporter}
		},
	}
}

// IsVector reports whether the named implementation uses only vector code.
func IsVector(name string) bool { return name == "avx2" || name == "neon" }
