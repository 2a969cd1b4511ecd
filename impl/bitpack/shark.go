package bitpack

import (
	"github.com/boardbench/boardbench/impl/internal/packed"
	"github.com/boardbench/boardbench/puzzle/shark"
)

func (*solver) Shark(dst []int, src []shark.Board) {
	for i := range src {
		score, hunter := packed.FirstBite(&src[i])
		if hunter.Ray() != 0 {
			score += bestGain(packed.NewSea(&src[i]), hunter)
		}
		dst[i] = score
	}
}

// bestGain returns the most that a shark that has just eaten can still gain.
func bestGain(sea packed.Sea, hunter packed.Pose) int {
	sea = sea.Moved(hunter)
	best := 0
	for ray := hunter.Ray(); ray != 0; ray >>= 8 {
		place, gain, prey := sea.At(packed.Pose(ray).Cell())
		if prey.Ray() != 0 {
			gain += bestGain(sea.Without(place), prey)
		}
		best = max(best, gain)
	}
	return best
}
