package structs

import (
	"slices"

	"github.com/boardbench/boardbench/impl/internal/inrange"
	"github.com/boardbench/boardbench/puzzle/shark"
)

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

func (solver) Shark(dst []int, src []shark.Board) {
	for i, board := range src {
		dst[i] = hunt(newSea(inrange.Board(board)), point{})
	}
}

func newSea(board shark.Board) sea {
	s := sea{grid: make([][]int, shark.Side), fish: make([]fish, shark.Cells+1)}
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

func (s sea) clone() sea {
	grid := make([][]int, len(s.grid))
	for row := range grid {
		grid[row] = slices.Clone(s.grid[row])
	}
	return sea{grid: grid, fish: slices.Clone(s.fish)}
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
			best = max(best, hunt(s.clone(), next))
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
