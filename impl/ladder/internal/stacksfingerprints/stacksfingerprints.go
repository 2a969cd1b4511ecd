// Package stacksfingerprints is the step "fingerprints": compare two bytes of a position before all of it.
//
// A fingerprint is two sums of the pieces' cells. A game whose fingerprint differs from those of
// its checkpoints has not returned to one, so most rounds need no comparison of positions.
//
// Its base is stacksvectors.
package stacksfingerprints

import (
	"github.com/boardbench/boardbench/impl"
	"github.com/boardbench/boardbench/impl/internal/vector"
	"github.com/boardbench/boardbench/puzzle/stacks"
)

// New returns a solver.
func New() impl.StacksSolver { return new(solver) }

type solver struct{ lanes vector.GameLanes }

func (s *solver) Stacks(dst []int, src []stacks.Game) {
	s.loadAll(dst, src)
	for s.lanes.Playing() > 0 {
		s.playRound(dst)
	}
}

// loadAll starts every game, and plays rounds as needed to free lanes for them.
func (s *solver) loadAll(dst []int, src []stacks.Game) {
	for next := 0; next < len(src); {
		for s.lanes.Full() {
			s.playRound(dst)
		}
		next += s.lanes.LoadInOrder(src, next)
	}
}

// playRound plays a round, and frees the lanes whose games have ended or entered a cycle.
func (s *solver) playRound(dst []int) {
	s.lanes.PlayRound(dst)
	s.lanes.DropRepeatsByFingerprint(dst)
}
