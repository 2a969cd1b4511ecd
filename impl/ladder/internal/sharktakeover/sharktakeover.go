// Package sharktakeover is the step "takeover": choose the vector layout by the width of the search.
//
// A search starts with a lane for each fish (vector.FishLanes), as in sharklone. Once
// a level has many nodes, it switches to a lane for each node (vector.Frontier).
// Hybrid solves a single board in this way.
//
// Its gain is measured against package bitpack.
package sharktakeover

import (
	"github.com/boardbench/boardbench/impl"
	"github.com/boardbench/boardbench/impl/internal/vector"
	"github.com/boardbench/boardbench/puzzle/shark"
)

// New returns a solver.
func New() impl.SharkSolver { return new(solver) }

type solver struct {
	frontier  vector.Frontier // first, so that the vectors are aligned
	fishLanes vector.FishLanes
}

func (s *solver) Shark(dst []int, src []shark.Board) {
	for i := range src {
		s.frontier.SearchSmallBatch(&s.fishLanes, dst[i:], src[i:i+1])
	}
}
