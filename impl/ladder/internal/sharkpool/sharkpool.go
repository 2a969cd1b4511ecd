// Package sharkpool is structs with a sync.Pool of seas: a copy overwrites a sea
// that an earlier branch of the search has finished with, and allocates nothing.
package sharkpool

import (
	"sync"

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
	grid [][]int // the number of the fish on each cell, or 0
	fish []fish  // by number
}

var seas sync.Pool // of *sea

// getSea returns a sea with arbitrary contents.
func getSea() *sea {
	if s, ok := seas.Get().(*sea); ok {
		return s
	}
	s := &sea{grid: make([][]int, shark.Side), fish: make([]fish, shark.Cells+1)}
	for row := range s.grid {
		s.grid[row] = make([]int, shark.Side)
	}
	return s
}

func (solver) Shark(dst []int, src []shark.Board) {
	for i, board := range src {
		s := newSea(inrange.Board(board))
		dst[i] = hunt(*s, point{})
		seas.Put(s)
	}
}

func newSea(board shark.Board) *sea {
	s := getSea()
	clear(s.fish) // an invalid board does not set every fish
	for row := range s.grid {
		for col := range s.grid[row] {
			f := board[row*shark.Side+col]
			s.grid[row][col] = int(f.Number)
			s.fish[f.Number] = fish{at: point{row, col}, direction: int(f.Direction - shark.Up), alive: true}
		}
	}
	return s
}

func (s sea) clone() *sea {
	c := getSea()
	for row := range c.grid {
		copy(c.grid[row], s.grid[row])
	}
	copy(c.fish, s.fish)
	return c
}

// hunt eats the fish at mouth and returns the best score from there on. It changes s.
func hunt(s sea, mouth point) int {
	eaten := s.grid[mouth.row][mouth.col]
	s.grid[mouth.row][mouth.col], s.fish[eaten].alive = 0, false
	for number := range s.fish {
		if s.fish[number].alive {
			s.swim(number, mouth)
		}
	}

	best := 0
	step := compass[s.fish[eaten].direction]
	for next := mouth.plus(step); next.within(shark.Side); next = next.plus(step) {
		if s.grid[next.row][next.col] != 0 {
			child := s.clone()
			best = max(best, hunt(*child, next))
			seas.Put(child)
		}
	}
	return eaten + best
}

func (s sea) swim(number int, mouth point) {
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
