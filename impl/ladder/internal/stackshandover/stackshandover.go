// Package stackshandover is the step "handover": fall back to scalar code when most lanes would be idle.
//
// Games are played one per vector lane while there are enough of them. The scalar loop of
// stackssparse plays all games of a small batch, and the last games of a large one.
//
// Its base is stacksfingerprints.
package stackshandover

import (
	"github.com/boardbench/boardbench/impl"
	"github.com/boardbench/boardbench/impl/internal/packed"
	"github.com/boardbench/boardbench/impl/internal/vector"
	"github.com/boardbench/boardbench/puzzle/stacks"
)

// New returns a solver.
func New() impl.StacksSolver { return new(solver) }

type solver struct {
	lanes   vector.GameLanes // first, so that the vectors are aligned
	game    packed.Game
	history packed.History
}

// fewGames is the largest batch for which scalar code is faster.
const fewGames = vector.ScalarMovesPerVector + 2

func (s *solver) Stacks(dst []int, src []stacks.Game) {
	if len(src) <= fewGames {
		for i := range src {
			s.game.Load(&src[i])
			dst[i], _, _ = s.history.Finish(&s.game, 0, packed.SparseChecks)
		}
		return
	}

	s.loadAll(dst, src)
	for s.lanes.BeatsScalarCode() {
		s.playRound(dst)
	}
	for s.lanes.Playing() > 0 {
		index, played := s.lanes.Unload(&s.game, src)
		dst[index], _, _ = s.history.Finish(&s.game, played, packed.SparseChecks)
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
