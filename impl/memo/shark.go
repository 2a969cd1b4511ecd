package memo

import (
	"github.com/boardbench/boardbench/impl/internal/packed"
	"github.com/boardbench/boardbench/puzzle/shark"
)

// tableBits gives several slots for each state of the deepest known search.
// A collision overwrites, which loses only time.
const tableBits = 10

type entry struct {
	sea    packed.Sea
	search uint64
	hunter packed.Pose
	gain   uint8
}

func (s *solver) Shark(dst []int, src []shark.Board) {
	for i := range src {
		number, hunter := packed.FirstBite(&src[i])
		dst[i] = number
		if hunter.Ray() != 0 {
			s.search++
			dst[i] += s.bestGain(packed.NewSea(&src[i]), hunter)
		}
	}
}

// bestGain returns the most that a shark that has just eaten can still gain.
func (s *solver) bestGain(sea packed.Sea, hunter packed.Pose) int {
	slot := &s.table[sea.Hash()>>(64-tableBits)]
	s.lookups++
	if slot.sea == sea && slot.hunter == hunter && slot.search == s.search {
		s.hits++
		return int(slot.gain)
	}

	moved := sea.Moved(hunter)
	best := 0
	for ray := hunter.Ray(); ray != 0; ray >>= 8 {
		place, gain, prey := moved.At(packed.Pose(ray).Cell())
		if prey.Ray() != 0 {
			gain += s.bestGain(moved.Without(place), prey)
		}
		best = max(best, gain)
	}
	*slot = entry{sea: sea, search: s.search, hunter: hunter, gain: uint8(best)}
	return best
}
