// Package stacksvectors is the step "vectors": play a game in each vector lane.
//
// All lanes play a few turns (a round) at a time, and a lane whose game is over
// gets the next game. Unlike avx2 and neon, it keeps its base's cycle detection.
//
// Its base is stackscycles.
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
	s.lanes.DropRepeats(dst)
}
