// Package avx2 solves 32 states a step, one in each byte of a vector register.
//
// The search expands nodes of many boards together, stored so that a
// register holds one fish of 32 nodes. The turn loop gives each lane a game,
// and refills the lane when the game ends. Every branch becomes a blend.
//
// It costs the same for a step of one lane as for 32, so it loses on small
// batches. It takes no shortcut, and it needs an x86-64 CPU with AVX2.
package avx2

import (
	"github.com/boardbench/boardbench/impl"
	"github.com/boardbench/boardbench/impl/internal/vector"
	"github.com/boardbench/boardbench/puzzle/shark"
	"github.com/boardbench/boardbench/puzzle/stacks"
)

// Implementation describes this package's solver, and says if it is unavailable.
func Implementation() impl.Implementation {
	im := impl.Both("avx2", "32 search nodes or games in each vector step", newSolver)
	im.Unavailable = vector.Unavailable()
	return im
}

// New returns a solver, or the reason why it cannot run on this machine.
func New() (impl.Solver, error) {
	if err := vector.Unavailable(); err != nil {
		return nil, err
	}
	return newSolver(), nil
}

func newSolver() impl.Solver { return new(solver) }

type solver struct {
	table    vector.Table
	frontier vector.Frontier
}

func (s *solver) Shark(dst []int, src []shark.Board) { s.frontier.Search(dst, src) }

func (s *solver) Stacks(dst []int, src []stacks.Game) {
	for i := range src {
		if s.table.Full() {
			s.playUntil(dst, vector.Width-1)
		}
		s.table.Seat(i, &src[i])
	}
	s.playUntil(dst, 0)
}

func (s *solver) playUntil(dst []int, playing int) {
	for s.table.Playing() > playing {
		s.table.Play(dst, stacks.MaxTurns)
	}
}
