// Package sharkbytes is the step "bytes": use bytes in place of ints.
//
// That makes the state, which each recursive call copies, an eighth of the size.
//
// Its base is sharkflat.
package sharkbytes

import (
	"github.com/boardbench/boardbench/impl"
	"github.com/boardbench/boardbench/impl/internal/inrange"
	"github.com/boardbench/boardbench/puzzle/shark"
)

// New returns a solver.
func New() impl.SharkSolver { return solver{} }

type solver struct{}

type point struct{ row, col int8 }

func (p point) plus(step point) point { return point{p.row + step.row, p.col + step.col} }

func (p point) within(size int8) bool {
	return 0 <= p.row && p.row < size && 0 <= p.col && p.col < size
}

// offsets gives the step in each direction, counter-clockwise from up.
var offsets = [8]point{{-1, 0}, {-1, -1}, {0, -1}, {1, -1}, {1, 0}, {1, 1}, {0, 1}, {-1, 1}}

type fish struct {
	at        point
	direction uint8 // an index into offsets
	alive     bool
}

// A state is the board at one node of the search.
type state struct {
	grid [shark.Side][shark.Side]uint8 // the number of the fish on each cell, or 0
	fish [shark.Cells + 1]fish         // by number
}

func (solver) Shark(dst []int, src []shark.Board) {
	for i, board := range src {
		dst[i] = search(newState(inrange.Board(board)), point{})
	}
}

func newState(board shark.Board) state {
	var s state
	for row := range s.grid {
		for col := range s.grid[row] {
			f := board[row*shark.Side+col]
			s.grid[row][col] = f.Number
			at := point{int8(row), int8(col)}
			s.fish[f.Number] = fish{at: at, direction: uint8(f.Direction - shark.Up), alive: true}
		}
	}
	return s
}

// search eats the fish at sharkAt and returns the best score from there on. The call copies s.
func search(s state, sharkAt point) int {
	eaten := s.grid[sharkAt.row][sharkAt.col]
	s.grid[sharkAt.row][sharkAt.col] = 0
	s.fish[eaten].alive = false
	for number := range s.fish {
		if s.fish[number].alive {
			s.moveFish(number, sharkAt)
		}
	}

	best := 0
	step := offsets[s.fish[eaten].direction]
	for next := sharkAt.plus(step); next.within(shark.Side); next = next.plus(step) {
		if s.grid[next.row][next.col] != 0 {
			best = max(best, search(s, next))
		}
	}
	return int(eaten) + best
}

// moveFish turns a fish until the cell ahead is on the board and not the shark's, and swaps it into that cell.
func (s *state) moveFish(number int, sharkAt point) {
	f := &s.fish[number]
	next := f.at.plus(offsets[f.direction])
	for !next.within(shark.Side) || next == sharkAt {
		f.direction = (f.direction + 1) % uint8(len(offsets))
		next = f.at.plus(offsets[f.direction])
	}
	other := s.grid[next.row][next.col]
	s.grid[f.at.row][f.at.col], s.grid[next.row][next.col] = other, uint8(number)
	s.fish[other].at, f.at = f.at, next
}
