// Package sharkundo is sharkflat with one sea for the whole search: a hunt takes
// back its bite and the fish's moves before it returns, and nothing is copied.
//
// It follows sharkflat because that allocates nothing. Against structs, it would
// gain by not allocating as well as by not copying.
package sharkundo

import (
	"github.com/boardbench/boardbench/impl"
	"github.com/boardbench/boardbench/impl/internal/inrange"
	"github.com/boardbench/boardbench/puzzle/shark"
)

// New returns a solver.
func New() impl.SharkSolver { return solver{} }

type solver struct{}

type point struct{ row, col int }

func (p point) plus(step point) point { return point{p.row + step.row, p.col + step.col} }

func (p point) within(size int) bool {
	return 0 <= p.row && p.row < size && 0 <= p.col && p.col < size
}

var compass = [8]point{{-1, 0}, {-1, -1}, {0, -1}, {1, -1}, {1, 0}, {1, 1}, {0, 1}, {-1, 1}}

type fish struct {
	at        point
	direction int // an index into compass
	alive     bool
}

type sea struct {
	grid [shark.Side][shark.Side]int // the number of the fish on each cell, or 0
	fish [shark.Cells + 1]fish       // by number
}

func (solver) Shark(dst []int, src []shark.Board) {
	for i, board := range src {
		s := newSea(inrange.Board(board))
		dst[i] = hunt(&s, point{})
	}
}

func newSea(board shark.Board) sea {
	var s sea
	for row := range s.grid {
		for col := range s.grid[row] {
			f := board[row*shark.Side+col]
			if s.fish[f.Number].alive {
				continue // the board is invalid, and a fish on two cells could not be moved back
			}
			s.grid[row][col] = int(f.Number)
			s.fish[f.Number] = fish{at: point{row, col}, direction: int(f.Direction - shark.Up), alive: true}
		}
	}
	return s
}

// hunt eats the fish at mouth and returns the best score from there on. It leaves s as it was.
func hunt(s *sea, mouth point) int {
	eaten := s.grid[mouth.row][mouth.col]
	s.grid[mouth.row][mouth.col], s.fish[eaten].alive = 0, false
	var faced [len(s.fish)]int // each fish's direction before its move
	for number := range s.fish {
		if s.fish[number].alive {
			faced[number] = s.fish[number].direction
			s.swim(number, mouth)
		}
	}

	best := 0
	step := compass[s.fish[eaten].direction]
	for next := mouth.plus(step); next.within(shark.Side); next = next.plus(step) {
		if s.grid[next.row][next.col] != 0 {
			best = max(best, hunt(s, next))
		}
	}

	for number := shark.Cells; number > 0; number-- {
		if s.fish[number].alive {
			s.swimBack(number, faced[number])
		}
	}
	s.grid[mouth.row][mouth.col], s.fish[eaten].alive = eaten, true
	return eaten + best
}

func (s *sea) swim(number int, mouth point) {
	f := &s.fish[number]
	next := f.at.plus(compass[f.direction])
	for !next.within(shark.Side) || next == mouth {
		f.direction = (f.direction + 1) % len(compass)
		next = f.at.plus(compass[f.direction])
	}
	other := s.grid[next.row][next.col]
	s.grid[f.at.row][f.at.col], s.grid[next.row][next.col] = other, number
	s.fish[other].at, f.at = f.at, next
}

// swimBack undoes swim. A fish still faces the way it went, so the cell it left is behind it.
func (s *sea) swimBack(number, faced int) {
	f := &s.fish[number]
	step := compass[f.direction]
	behind := point{f.at.row - step.row, f.at.col - step.col}
	other := s.grid[behind.row][behind.col]
	s.grid[f.at.row][f.at.col], s.grid[behind.row][behind.col] = other, number
	s.fish[other].at, f.at = f.at, behind
	f.direction = faced
}
