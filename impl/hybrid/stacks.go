package hybrid

import (
	"slices"

	"github.com/boardbench/boardbench/impl/internal/packed"
	"github.com/boardbench/boardbench/impl/internal/vector"
	"github.com/boardbench/boardbench/puzzle/stacks"
)

const (
	// fewGames is the largest batch for which scalar code is faster.
	fewGames = vector.ScalarMovesPerVector + 2

	// groupWindow is how many games are grouped at a time.
	groupWindow = 4096
)

func (s *solver) Stacks(dst []int, src []stacks.Game) {
	switch {
	case !s.hasVectors || len(src) <= fewGames:
		for i := range src {
			s.game.Load(&src[i])
			dst[i], _, _ = s.history.Finish(&s.game, 0, packed.SparseChecks)
		}
		return
	case len(src) <= 2*vector.NumGameLanes: // too few for grouping to be worth its cost
		s.loadInOrder(dst, src)
	default:
		for start := 0; start < len(src); start += groupWindow {
			s.loadByPieces(dst, src, start, min(start+groupWindow, len(src)))
		}
	}

	for s.gameLanes.BeatsScalarCode() {
		s.playRound(dst)
	}
	for s.gameLanes.Playing() > 0 {
		index, played := s.gameLanes.Unload(&s.game, src)
		dst[index], _, _ = s.history.Finish(&s.game, played, packed.SparseChecks)
	}
}

func (s *solver) loadInOrder(dst []int, src []stacks.Game) {
	for next := 0; next < len(src); {
		for s.gameLanes.Full() {
			s.playRound(dst)
		}
		next += s.gameLanes.LoadInOrder(src, next)
	}
}

// loadByPieces loads src[start:end], those with most pieces first. A turn costs
// every lane as much as the game with most pieces needs, so games are grouped by piece count.
func (s *solver) loadByPieces(dst []int, src []stacks.Game, start, end int) {
	var sizes [len(s.byPieces)]uint
	for i := range end - start {
		count := min(src[start+i].Count, stacks.MaxPieces)
		size := sizes[count]
		s.byPieces[count][size%groupWindow] = uint16(i) // the modulo avoids a bounds check
		sizes[count] = size + 1
	}
	for count, size := range slices.Backward(sizes[:]) {
		for waiting := s.byPieces[count][:size]; len(waiting) > 0; {
			for s.gameLanes.Full() {
				s.playRound(dst)
			}
			loaded := s.gameLanes.Load(src, start, waiting)
			waiting = waiting[loaded:]
		}
	}
}

func (s *solver) playRound(dst []int) {
	s.gameLanes.PlayRound(dst)
	s.gameLanes.DropRepeatsByFingerprint(dst)
}
