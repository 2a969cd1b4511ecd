package bitpack

import (
	"github.com/boardbench/boardbench/impl/internal/packed"
	"github.com/boardbench/boardbench/puzzle/shark"
)

func (*solver) Shark(dst []int, src []shark.Board) {
	for i := range src {
		score, sharkAt := packed.FirstBite(&src[i])
		if sharkAt.Ray() != 0 {
			score += bestGain(packed.NewBoard(&src[i]), sharkAt)
		}
		dst[i] = score
	}
}

// bestGain returns the most that a shark that has just eaten can still gain.
func bestGain(board packed.Board, sharkAt packed.CellHeading) int {
	board = board.Moved(sharkAt)
	best := 0
	for ray := sharkAt.Ray(); ray != 0; ray >>= 8 {
		offset, gain, prey := board.FishAt(packed.CellHeading(ray).Cell())
		if prey.Ray() != 0 {
			gain += bestGain(board.Without(offset), prey)
		}
		best = max(best, gain)
	}
	return best
}
