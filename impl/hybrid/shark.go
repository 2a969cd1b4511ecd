package hybrid

import (
	"github.com/boardbench/boardbench/impl/internal/packed"
	"github.com/boardbench/boardbench/puzzle/shark"
)

const (
	// fewBoards is the largest batch that may turn out too narrow for vectors.
	fewBoards = 16

	// wide is the fewest waiting nodes that are worth the vector steps to come.
	wide = 4
)

func (s *solver) Shark(dst []int, src []shark.Board) {
	switch {
	case !s.vectors:
		for i := range src {
			dst[i] = packed.Hunt(&src[i])
		}
	case len(src) <= fewBoards:
		s.searchFew(dst, src)
	default:
		s.frontier.Search(dst, src)
	}
}

// searchFew goes breadth-first with scalar code, and hands over to vectors if the search widens.
func (s *solver) searchFew(dst []int, src []shark.Board) {
	const ring = uint(len(s.queue))
	var head, tail uint
	for i := range src {
		number, hunter := packed.FirstBite(&src[i])
		if dst[i] = number; hunter.Ray() != 0 {
			s.queue[tail%ring] = packed.Node{Sea: packed.NewSea(&src[i]), Hunter: hunter, Score: uint8(number), Board: uint8(i)}
			tail++
		}
	}
	for ; head < tail && tail-head < wide; head++ {
		n := &s.queue[head%ring]
		sea := n.Sea.Swum(n.Hunter)
		for ray := n.Hunter.Ray(); ray != 0; ray >>= 8 {
			place, gain, prey := sea.At(packed.Pose(ray).Cell())
			score := n.Score + uint8(gain)
			dst[n.Board] = max(dst[n.Board], int(score))
			if prey.Ray() != 0 {
				s.queue[tail%ring] = packed.Node{Sea: sea.Without(place), Hunter: prey, Score: score, Board: n.Board}
				tail++
			}
		}
	}
	for ; head < tail; head++ {
		s.frontier.Push(s.queue[head%ring])
	}
	s.frontier.Drain(dst)
}
