// Package stacksvectors is stackscycles with a game in each vector lane. It differs
// from avx2 and neon by keeping the marks.
package stacksvectors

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

func (s *solver) loadAll(dst []int, src []stacks.Game) {
	for next := 0; next < len(src); {
		if s.lanes.Full() {
			s.playRound(dst)
		}
		next += s.lanes.LoadInOrder(src, next)
	}
}

func (s *solver) playRound(dst []int) {
	s.lanes.PlayRound(dst)
	s.lanes.DropRepeats(dst)
}
