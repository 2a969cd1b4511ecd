// Package sharklone is the step "lone": vectorise within one board, with a lane for each fish.
//
// One kernel call moves all fish of a search node. The nodes are taken from a stack
// two at a time, not searched recursively, so that the CPU can overlap their moves.
// vector.FishLanes implements both.
//
// Its base is package bitpack, which has a nibble of a word for each fish.
package sharklone

import (
	"github.com/boardbench/boardbench/impl"
	"github.com/boardbench/boardbench/impl/internal/vector"
	"github.com/boardbench/boardbench/puzzle/shark"
)

// New returns a solver.
func New() impl.SharkSolver { return new(solver) }

type solver struct{ fishLanes vector.FishLanes }

func (s *solver) Shark(dst []int, src []shark.Board) {
	for i := range src {
		dst[i] = s.fishLanes.Search(&src[i])
	}
}
