package hybrid

import (
	"slices"

	"github.com/boardbench/boardbench/impl/internal/vector"
	"github.com/boardbench/boardbench/puzzle/stacks"
)

const (
	// scalarGames is how many scalar moves take as long as one vector move.
	scalarGames = 4

	// fewGames is the largest batch that would leave the lanes before repaying its seats.
	fewGames = scalarGames + 1

	// lookEvery is the number of turns between searches for repeated positions.
	lookEvery = 4

	// groupWindow is how many games are grouped at a time: few enough to stay in the cache.
	groupWindow = 1024
)

func (s *solver) Stacks(dst []int, src []stacks.Game) {
	if !s.vectors || len(src) <= fewGames {
		for i := range src {
			s.game.Load(&src[i])
			dst[i], _, _ = s.game.Finish(0)
		}
		return
	}

	for start := 0; start < len(src); start += groupWindow {
		s.seatByPieces(dst, src, start, min(start+groupWindow, len(src)))
	}
	for s.table.Outplays(scalarGames) {
		s.playOn(dst)
	}
	for s.table.Playing() > 0 {
		index, played := s.table.Evict(&s.game, src)
		dst[index], _, _ = s.game.Finish(played)
	}
}

// seatByPieces seats src[start:end], those with most pieces first. A turn costs
// every lane as much as the game with most pieces needs, so like plays with like.
func (s *solver) seatByPieces(dst []int, src []stacks.Game, start, end int) {
	// Each group is a list of places in the window, counted from 1, linked through s.next.
	var first [stacks.MaxPieces + 1]uint16
	for i := range end - start {
		head := &first[min(src[start+i].Count, stacks.MaxPieces)]
		s.next[i], *head = *head, uint16(i+1)
	}
	ahead := end
	for _, place := range slices.Backward(first[:]) {
		for ; place != 0; place = s.next[place-1] {
			if s.table.Full() {
				s.playOn(dst)
			}
			// Seats jump about, so the CPU cannot foresee them: fetch the next window meanwhile.
			if ahead < len(src) {
				vector.Prefetch(&src[ahead])
				ahead++
			}
			index := start + int(place) - 1
			s.table.Seat(index, &src[index])
		}
	}
}

// playOn plays until a lane comes free.
func (s *solver) playOn(dst []int) {
	for playing := s.table.Playing(); s.table.Playing() == playing; {
		s.table.Play(dst, lookEvery-s.table.Clock()%lookEvery)
		if s.table.Clock()%lookEvery == 0 {
			s.table.DropRepeats(dst)
		}
	}
}
