// Package stackssparse is memo's turn loop, except that it looks for a repeat ever less
// often as a game goes on. It is what hybrid does with a game on its own.
package stackssparse

import (
	"github.com/boardbench/boardbench/impl"
	"github.com/boardbench/boardbench/impl/internal/packed"
	"github.com/boardbench/boardbench/puzzle/stacks"
)

// New returns a solver.
func New() impl.StacksSolver { return new(solver) }

type solver struct {
	game    packed.Game
	history packed.History
}

func (s *solver) Stacks(dst []int, src []stacks.Game) {
	for i := range src {
		s.game.Load(&src[i])
		dst[i], _, _ = s.history.Finish(&s.game, 0, packed.SparseChecks)
	}
}
