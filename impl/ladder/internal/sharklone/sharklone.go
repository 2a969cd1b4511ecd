// Package sharklone has a byte of a vector for each fish, where bitpack has a nibble
// of a word. Its states wait in a queue, where bitpack recurses, so that the CPU can
// overlap their moves.
package sharklone

import (
	"github.com/boardbench/boardbench/impl"
	"github.com/boardbench/boardbench/impl/internal/vector"
	"github.com/boardbench/boardbench/puzzle/shark"
)

// New returns a solver.
func New() impl.SharkSolver { return new(solver) }

type solver struct{ lone vector.FishLanes }

func (s *solver) Shark(dst []int, src []shark.Board) {
	for i := range src {
		dst[i] = s.lone.Search(&src[i])
	}
}
