// Package sharkundo is the step "undo": backtrack in place, by making and unmaking moves.
//
// The whole search has one state. Each call undoes its bite and the fish's moves
// before it returns, so nothing is copied.
//
// Its base is sharkflat, which allocates nothing. Measured against structs, it would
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

// offsets gives the step in each direction, counter-clockwise from up.
var offsets = [8]point{{-1, 0}, {-1, -1}, {0, -1}, {1, -1}, {1, 0}, {1, 1}, {0, 1}, {-1, 1}}

type fish struct {
	at        point
	direction int // an index into offsets
	alive     bool
}

// A state is the board at one node of the search.
type state struct {
	grid [shark.Side][shark.Side]int // the number of the fish on each cell, or 0
	fish [shark.Cells + 1]fish       // by number
}

func (solver) Shark(dst []int, src []shark.Board) {
	for i, board := range src {
		s := newState(inrange.Board(board))
		dst[i] = search(&s, point{})
	}
}

func newState(board shark.Board) state {
	var s state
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

// search eats the fish at sharkAt and returns the best score from there on. It leaves s as it was.
func search(s *state, sharkAt point) int {
	eaten := s.grid[sharkAt.row][sharkAt.col]
	s.grid[sharkAt.row][sharkAt.col] = 0
	s.fish[eaten].alive = false
	var oldDirection [len(s.fish)]int // each fish's direction before its move
	for number := range s.fish {
		if s.fish[number].alive {
			oldDirection[number] = s.fish[number].direction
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

	for number := shark.Cells; number > 0; number-- {
		if s.fish[number].alive {
			s.undoMove(number, oldDirection[number])
		}
	}
	s.grid[sharkAt.row][sharkAt.col] = eaten
	s.fish[eaten].alive = true
	return eaten + best
}

// moveFish turns a fish until the cell ahead is on the board and not the shark's, and swaps it into that cell.
func (s *state) moveFish(number int, sharkAt point) {
	f := &s.fish[number]
	next := f.at.plus(offsets[f.direction])
	for !next.within(shark.Side) || next == sharkAt {
		f.direction = (f.direction + 1) % len(offsets)
		next = f.at.plus(offsets[f.direction])
	}
	other := s.grid[next.row][next.col]
	s.grid[f.at.row][f.at.col], s.grid[next.row][next.col] = other, number
	s.fish[other].at, f.at = f.at, next
}

// undoMove undoes moveFish. A fish still faces the way it went, so its previous cell is behind it.
func (s *state) undoMove(number, oldDirection int) {
	f := &s.fish[number]
	step := offsets[f.direction]
	behind := point{f.at.row - step.row, f.at.col - step.col}
	other := s.grid[behind.row][behind.col]
	s.grid[f.at.row][f.at.col], s.grid[behind.row][behind.col] = other, number
	s.fish[other].at, f.at = f.at, behind
	f.direction = oldDirection
}
