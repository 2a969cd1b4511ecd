package hybrid

import (
	"github.com/boardbench/boardbench/impl/internal/vector"
	"github.com/boardbench/boardbench/puzzle/stacks"
)

const (
	// scalarGames is the most games that scalar code plays sooner than the lanes would.
	scalarGames = 2

	// lookEvery is the number of turns between searches for repeated positions.
	lookEvery = 4

	// groupWindow is how many games are grouped at a time: few enough to stay in
	// the cache over one pass for each number of pieces.
	groupWindow = 2048
)

func (s *solver) Stacks(dst []int, src []stacks.Game) {
	dst = dst[:len(src)]
	if !s.vectors || len(src) <= scalarGames {
		for i := range src {
			s.game.Load(&src[i])
			dst[i], _, _ = s.game.Finish(0)
		}
		return
	}

	for start := 0; start < len(src); start += groupWindow {
		s.seatByPieces(dst, src[:min(start+groupWindow, len(src))], start)
	}
	s.playUntil(dst, scalarGames)
	for s.table.Playing() > 0 {
		index, played := s.table.Evict(&s.game, src)
		dst[index], _, _ = s.game.Finish(played)
	}
}

// seatByPieces seats src[start:], those with most pieces first. A turn costs
// every lane as much as the game with most pieces needs, so like plays with like.
func (s *solver) seatByPieces(dst []int, src []stacks.Game, start int) {
	for count := uint8(stacks.MaxPieces); count >= stacks.MinPieces; count-- {
		for i := start; i < len(src); i++ {
			if min(max(src[i].Count, stacks.MinPieces), stacks.MaxPieces) != count {
				continue
			}
			if s.table.Full() {
				s.playUntil(dst, vector.Width-1)
			}
			s.table.Seat(i, &src[i])
		}
	}
}

func (s *solver) playUntil(dst []int, playing int) {
	for s.table.Playing() > playing {
		s.table.Play(dst, lookEvery-s.table.Clock()%lookEvery)
		if s.table.Clock()%lookEvery == 0 {
			s.table.DropRepeats(dst)
		}
	}
}
