package ladder

import "github.com/boardbench/boardbench/puzzle/shark"

// tables is pruning with a look-up in place of the loop that turns a fish,
// whose branches are close to coin tosses.
type tables struct{ frames }

func (t *tables) Shark(dst []int, src []shark.Board) {
	for i := range src {
		dst[i] = t.hunt(&src[i], moveFishByTable)
	}
}

func moveFishByTable(s *sea[int8], mouth point[int8]) {
	byCell := &moved[mouth.row][mouth.col]
	for number := range s.fish {
		mover := &s.fish[number]
		if !mover.alive {
			continue
		}
		next := byCell[mover.at.row][mover.at.col][mover.direction]
		other := s.grid[next.at.row][next.at.col]
		s.grid[mover.at.row][mover.at.col], s.grid[next.at.row][next.at.col] = other, int8(number)
		s.fish[other].at, *mover = mover.at, next
	}
}

// moved gives a fish after its move: by the shark's cell, its own, and its direction.
var moved = makeMoved()

func makeMoved() (table [shark.Side][shark.Side][shark.Side][shark.Side][len(compass)]fish[int8]) {
	pointOf := func(cell int) point[int8] { return point[int8]{int8(cell / shark.Side), int8(cell % shark.Side)} }
	for sharkCell := range shark.Cells {
		for cell := range shark.Cells {
			for direction := range compass {
				mouth, at := pointOf(sharkCell), pointOf(cell)
				var alone sea[int8]
				alone.fish[1] = fish[int8]{at: at, direction: int8(direction), alive: true}
				alone.moveFish(mouth)
				table[mouth.row][mouth.col][at.row][at.col][direction] = alone.fish[1]
			}
		}
	}
	return table
}
