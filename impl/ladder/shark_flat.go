package ladder

import (
	"github.com/boardbench/boardbench/impl/internal/inrange"
	"github.com/boardbench/boardbench/puzzle/shark"
)

// flat is structs with arrays in place of its slices. An assignment copies a
// whole sea, which lives on the stack.
type flat struct{}

func (flat) Shark(dst []int, src []shark.Board) {
	for i := range src {
		dst[i] = newSea[int](&src[i]).hunt(point[int]{})
	}
}

// narrow is flat with bytes in place of ints, which makes a sea an eighth of the size.
type narrow struct{}

func (narrow) Shark(dst []int, src []shark.Board) {
	for i := range src {
		dst[i] = newSea[int8](&src[i]).hunt(point[int8]{})
	}
}

type number interface{ int | int8 }

type point[N number] struct{ row, col N }

func (p point[N]) ahead(direction N) point[N] {
	step := compass[direction]
	return point[N]{p.row + N(step.row), p.col + N(step.col)}
}

func (p point[N]) onBoard() bool { return uint(p.row) < shark.Side && uint(p.col) < shark.Side }

var compass = [8]point[int8]{{-1, 0}, {-1, -1}, {0, -1}, {1, -1}, {1, 0}, {1, 1}, {0, 1}, {-1, 1}}

type fish[N number] struct {
	at        point[N]
	direction N // an index into compass
	alive     bool
}

type sea[N number] struct {
	grid [shark.Side][shark.Side]N // the number of the fish on each cell, or 0
	fish [shark.Cells + 1]fish[N]  // by number
}

func newSea[N number](board *shark.Board) (s sea[N]) {
	for cell, f := range board {
		at := point[N]{N(cell / shark.Side), N(cell % shark.Side)}
		s.grid[at.row][at.col] = N(inrange.Number(f))
		s.fish[inrange.Number(f)] = fish[N]{at: at, direction: N(inrange.Heading(f)), alive: true}
	}
	return s
}

// hunt eats the fish at mouth, in its own copy of the sea, and returns the best score from there on.
func (s sea[N]) hunt(mouth point[N]) int {
	eaten, direction := s.eat(mouth)
	s.moveFish(mouth)
	best := 0
	for next := mouth.ahead(direction); next.onBoard(); next = next.ahead(direction) {
		if s.grid[next.row][next.col] != 0 {
			best = max(best, s.hunt(next))
		}
	}
	return eaten + best
}

func (s *sea[N]) eat(mouth point[N]) (eaten int, direction N) {
	eaten = int(s.grid[mouth.row][mouth.col])
	s.grid[mouth.row][mouth.col], s.fish[eaten].alive = 0, false
	return eaten, s.fish[eaten].direction
}

func (s *sea[N]) moveFish(mouth point[N]) {
	for number := range s.fish {
		mover := &s.fish[number]
		if !mover.alive {
			continue
		}
		next := mover.at.ahead(mover.direction)
		for !next.onBoard() || next == mouth {
			mover.direction = (mover.direction + 1) & 7
			next = mover.at.ahead(mover.direction)
		}
		other := s.grid[next.row][next.col]
		s.grid[mover.at.row][mover.at.col], s.grid[next.row][next.col] = other, N(number)
		s.fish[other].at, mover.at = mover.at, next
	}
}
