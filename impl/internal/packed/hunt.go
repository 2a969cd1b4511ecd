package packed

import "github.com/boardbench/boardbench/puzzle/shark"

// FirstBite returns the number of the top-left fish and the shark's pose after eating it.
func FirstBite(b *shark.Board) (number int, hunter Pose) {
	return int(b[0].Number), NewPose(0, b[0].Direction)
}

// Hunt returns the answer to b.
func Hunt(b *shark.Board) int {
	number, hunter := FirstBite(b)
	if hunter.Ray() == 0 {
		return number
	}
	return number + NewSea(b).bestGain(hunter)
}

// bestGain returns the most that a shark that has just eaten can still gain.
// A shark that faces the wall gains nothing wherever the fish go, so they are
// not moved for it: that spares nearly half of all states.
func (s Sea) bestGain(hunter Pose) int {
	s = s.Swum(hunter)
	best := 0
	for ray := hunter.Ray(); ray != 0; ray >>= 8 {
		place, gain, prey := s.At(Pose(ray).Cell())
		if prey.Ray() != 0 {
			gain += s.Without(place).bestGain(prey)
		}
		best = max(best, gain)
	}
	return best
}

// A Node is a shark that has just eaten, for a search that does not recurse.
type Node struct {
	Sea    Sea
	Hunter Pose
	Score  int
}
