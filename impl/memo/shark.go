package memo

import (
	"github.com/boardbench/boardbench/impl/internal/packed"
	"github.com/boardbench/boardbench/puzzle/shark"
)

// tableBits gives several slots for each state of the deepest known search.
// A collision overwrites the slot, which costs only time.
const tableBits = 10

type entry struct {
	board      packed.Board
	generation uint64
	sharkAt    packed.CellHeading
	gain       uint8
}

func (s *solver) Shark(dst []int, src []shark.Board) {
	for i := range src {
		number, sharkAt := packed.FirstBite(&src[i])
		dst[i] = number
		if sharkAt.Ray() != 0 {
			s.generation++
			dst[i] += s.bestGain(packed.NewBoard(&src[i]), sharkAt)
		}
	}
}

// bestGain returns the most that a shark that has just eaten can still gain.
func (s *solver) bestGain(board packed.Board, sharkAt packed.CellHeading) int {
	slot := &s.table[board.Hash()>>(64-tableBits)]
	s.lookups++
	if slot.board == board && slot.sharkAt == sharkAt && slot.generation == s.generation {
		s.hits++
		return int(slot.gain)
	}

	moved := board.Moved(sharkAt)
	best := 0
	for ray := sharkAt.Ray(); ray != 0; ray >>= 8 {
		offset, gain, prey := moved.FishAt(packed.CellHeading(ray).Cell())
		if prey.Ray() != 0 {
			gain += s.bestGain(moved.Without(offset), prey)
		}
		best = max(best, gain)
	}
	*slot = entry{board: board, generation: s.generation, sharkAt: sharkAt, gain: uint8(best)}
	return best
}
