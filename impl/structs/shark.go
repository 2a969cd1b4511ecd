package structs

import (
	"slices"

	"github.com/boardbench/boardbench/impl/internal/inrange"
	"github.com/boardbench/boardbench/puzzle/shark"
)

// offsets gives the step in each direction, counter-clockwise from up.
var offsets = [8]point{{-1, 0}, {-1, -1}, {0, -1}, {1, -1}, {1, 0}, {1, 1}, {0, 1}, {-1, 1}}

type fish struct {
	at        point
	direction int // an index into offsets
	alive     bool
}

// A state is the board at one node of the search.
type state struct {
	grid [][]int // the number of the fish on each cell, or 0
	fish []fish  // by number
}

func (solver) Shark(dst []int, src []shark.Board) {
	for i, board := range src {
		dst[i] = search(newState(inrange.Board(board)), point{})
	}
}

func newState(board shark.Board) state {
	s := state{grid: make([][]int, shark.Side), fish: make([]fish, shark.Cells+1)}
	for row := range s.grid {
		s.grid[row] = make([]int, shark.Side)
		for col := range s.grid[row] {
			f := board[row*shark.Side+col]
			s.grid[row][col] = int(f.Number)
			s.fish[f.Number] = fish{at: point{row, col}, direction: int(f.Direction - shark.Up), alive: true}
		}
	}
	return s
}

func (s state) clone() state {
	grid := make([][]int, len(s.grid))
	for row := range grid {
		grid[row] = slices.Clone(s.grid[row])
	}
	return state{grid: grid, fish: slices.Clone(s.fish)}
}

// search eats the fish at sharkAt and returns the best score from there on. It changes s.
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
			best = max(best, search(s.clone(), next))
		}
	}
	return eaten + best
}

// moveFish turns a fish until the cell ahead is on the board and not the shark's, and swaps it into that cell.
func (s state) moveFish(number int, sharkAt point) {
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
