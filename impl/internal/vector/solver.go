package vector

import (
	"github.com/boardbench/boardbench/puzzle/shark"
	"github.com/boardbench/boardbench/puzzle/stacks"
)

// A Solver uses vectors for every batch, however small, and has no cycle
// detection. It is avx2 on amd64, and neon on arm64.
type Solver struct {
	frontier Frontier // first, so that the vectors are aligned
	lanes    GameLanes
}

// Shark implements impl.SharkSolver.
func (s *Solver) Shark(dst []int, src []shark.Board) { s.frontier.Search(dst, src) }

// Stacks implements impl.StacksSolver.
func (s *Solver) Stacks(dst []int, src []stacks.Game) {
	for next := 0; next < len(src) || s.lanes.Playing() > 0; {
		next += s.lanes.LoadInOrder(src, next)
		s.lanes.PlayRound(dst)
	}
}
