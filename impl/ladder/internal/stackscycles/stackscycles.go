// Package stackscycles is the step "cycles": stop endless games early, by Brent's cycle detection.
//
// The rules are deterministic, so a game that returns to an earlier position never ends.
// The turn loop compares the position with two checkpoints, which it overwrites
// alternately at doubling intervals.
//
// Its base is package bitpack.
package stackscycles

import (
	"github.com/boardbench/boardbench/impl"
	"github.com/boardbench/boardbench/impl/internal/packed"
	"github.com/boardbench/boardbench/puzzle/stacks"
)

// New returns a solver.
func New() impl.StacksSolver { return new(solver) }

type solver struct{ game packed.Game }

func (s *solver) Stacks(dst []int, src []stacks.Game) {
	for i := range src {
		s.game.Load(&src[i])
		dst[i], _ = s.play()
	}
}

// play returns the answer to the loaded game, and the turn at which it stopped.
func (s *solver) play() (answer, turn int) {
	var checkpoints [2]packed.Position
	saved := 0 // how many checkpoints have been saved
	nextSaveTurn := packed.FirstCheckTurn
	for turn = 1; turn <= stacks.MaxTurns; turn++ {
		if s.game.Turn() {
			return turn, turn
		}
		if turn%packed.CheckInterval != 0 {
			continue
		}
		if (saved > 0 && s.game.IsAt(&checkpoints[0])) || (saved > 1 && s.game.IsAt(&checkpoints[1])) {
			break
		}
		if turn >= nextSaveTurn {
			s.game.Save(&checkpoints[saved%2])
			saved++
			nextSaveTurn = 2 * turn
		}
	}
	return stacks.Endless, turn
}
