// Package sharktakeover is sharklone, except that a search with many waiting states goes
// on with a lane for each state. It is what hybrid does with a board on its own.
package sharktakeover

import (
	"github.com/boardbench/boardbench/impl"
	"github.com/boardbench/boardbench/impl/internal/vector"
	"github.com/boardbench/boardbench/puzzle/shark"
)

// New returns a solver.
func New() impl.SharkSolver { return new(solver) }

type solver struct {
	frontier vector.Frontier // first, so that the vectors are aligned
	lone     vector.FishLanes
}

func (s *solver) Shark(dst []int, src []shark.Board) {
	for i := range src {
		s.frontier.SearchSmallBatch(&s.lone, dst[i:], src[i:i+1])
	}
}
