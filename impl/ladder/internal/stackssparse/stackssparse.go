// Package stackssparse is the step "sparse": check for a cycle less often as a game goes on.
//
// As in package memo, a hash table holds the game's earlier positions, and a game that
// returns to one is endless. Most cycles begin early, so packed.SparseChecks widens the
// gap between checks. Hybrid solves a single game in this way.
//
// Its gain is measured against stackscycles.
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
