// Package stackscycles is bitpack with Brent's cycle detection: it keeps two marks, which take turns to
// move on at doubling intervals. A game that is back at a mark is endless, as packed.History explains.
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

// play also returns the turn at which it stopped.
func (s *solver) play() (answer, turn int) {
	var marks [2]packed.Position
	marked, nextMark := 0, packed.FirstCheckTurn
	for turn = 1; turn <= stacks.MaxTurns; turn++ {
		if s.game.Turn() {
			return turn, turn
		}
		if turn%packed.CheckInterval != 0 {
			continue
		}
		if (marked > 0 && s.game.IsAt(&marks[0])) || (marked > 1 && s.game.IsAt(&marks[1])) {
			break
		}
		if turn >= nextMark {
			s.game.Save(&marks[marked%2])
			marked, nextMark = marked+1, 2*turn
		}
	}
	return stacks.Endless, turn
}
