package hybrid

import (
	"github.com/boardbench/boardbench/impl/internal/packed"
	"github.com/boardbench/boardbench/puzzle/shark"
)

const (
	// fewBoards is the largest batch that is likely to hold just one search.
	fewBoards = 3

	// wide is the fewest waiting nodes that are worth the vector steps to come.
	wide = 4
)

func (s *solver) Shark(dst []int, src []shark.Board) {
	if s.vectors && (len(src) > fewBoards || len(src) > 1 && searches(src) > 1) {
		s.frontier.Search(dst, src)
		return
	}
	for i := range src {
		number, hunter := packed.FirstBite(&src[i])
		switch dst[i] = number; {
		case hunter.Ray() == 0:
		case s.vectors:
			s.searchOne(dst[i:], packed.Node{Sea: packed.NewSea(&src[i]), Hunter: hunter, Score: number})
		default:
			dst[i] = packed.Hunt(&src[i])
		}
	}
}

// searches counts the boards that do not end at the first bite.
func searches(src []shark.Board) (count int) {
	for i := range src {
		_, hunter := packed.FirstBite(&src[i])
		count += int(hunter.Onward())
	}
	return count
}

// searchOne raises dst[0] to the best score from root. It goes breadth-first
// with scalar code, and hands over to vectors if the search widens.
func (s *solver) searchOne(dst []int, root packed.Node) {
	const ring = uint(len(s.queue))
	s.queue[0] = root
	head, tail, best := uint(0), uint(1), root.Score
	for ; head < tail && tail-head < wide; head++ {
		n := &s.queue[head%ring]
		sea := n.Sea.Swum(n.Hunter)
		for ray := n.Hunter.Ray(); ray != 0; ray >>= 8 {
			place, gain, prey := sea.At(packed.Pose(ray).Cell())
			best = max(best, n.Score+gain)
			// The child is always written, and kept only if it has a ray: no branch to guess.
			child := &s.queue[tail%ring]
			child.Sea, child.Hunter, child.Score = sea.Without(place), prey, n.Score+gain
			tail += prey.Onward()
		}
	}
	if dst[0] = best; head < tail {
		for ; head < tail; head++ {
			s.frontier.Push(&s.queue[head%ring])
		}
		s.frontier.Drain(dst)
	}
}
