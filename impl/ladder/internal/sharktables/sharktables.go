// Package sharktables is sharkprune with a look-up in place of the loop that turns
// a fish, whose branches are close to coin tosses.
package sharktables

import (
	"github.com/boardbench/boardbench/impl"
	"github.com/boardbench/boardbench/impl/internal/inrange"
	"github.com/boardbench/boardbench/puzzle/shark"
)

// New returns a solver.
func New() impl.SharkSolver { return &solver{frames: make(arena, 0, maxFrames)} }

type solver struct{ frames arena }

// An arena hands out the elements of its capacity in order. It never grows,
// so a pointer into it stays good.
type arena []frame

func (a *arena) alloc() *frame {
	*a = (*a)[:len(*a)+1]
	return a.last()
}

func (a *arena) last() *frame { return &(*a)[len(*a)-1] }

func (a *arena) freeLast() { *a = (*a)[:len(*a)-1] }

type point struct{ row, col int8 }

func (p point) plus(step point) point { return point{p.row + step.row, p.col + step.col} }

func (p point) within(size uint8) bool { return uint8(p.row) < size && uint8(p.col) < size }

// maxFrames is one for each bite of the longest possible hunt.
const maxFrames = shark.Cells

var compass = [8]point{{-1, 0}, {-1, -1}, {0, -1}, {1, -1}, {1, 0}, {1, 1}, {0, 1}, {-1, 1}}

type fish struct {
	at        point
	direction uint8 // an index into compass
	alive     bool
}

// A frame is the board after a bite, and how far along its ray the shark has looked.
type frame struct {
	grid   [shark.Side][shark.Side]uint8 // the number of the fish on each cell, or 0
	fish   [shark.Cells + 1]fish         // by number
	looked point
	step   point
	score  int
}

func (s *solver) Shark(dst []int, src []shark.Board) {
	for i := range src {
		dst[i] = s.hunt(&src[i])
	}
}

func (s *solver) hunt(board *shark.Board) int {
	root := s.frames.alloc()
	*root = frame{}
	for cell, f := range board {
		at := point{int8(cell / shark.Side), int8(cell % shark.Side)}
		root.grid[at.row][at.col] = inrange.Number(f)
		root.fish[inrange.Number(f)] = fish{at: at, direction: inrange.Heading(f), alive: true}
	}
	root.bite()

	best := root.score
	for len(s.frames) > 0 {
		top := s.frames.last()
		top.looked = top.looked.plus(top.step)
		switch {
		case !top.looked.within(shark.Side):
			s.frames.freeLast()
		case top.grid[top.looked.row][top.looked.col] != 0:
			child := s.frames.alloc()
			*child = *top
			child.bite()
			best = max(best, child.score)
		}
	}
	return best
}

// bite eats the fish on f.looked and, unless the shark then faces the wall, moves the others.
func (f *frame) bite() {
	mouth := f.looked
	eaten := f.grid[mouth.row][mouth.col]
	f.grid[mouth.row][mouth.col], f.fish[eaten].alive = 0, false
	f.score += int(eaten)
	f.step = compass[f.fish[eaten].direction]
	if !mouth.plus(f.step).within(shark.Side) {
		return
	}

	byCell := &moves[mouth.row][mouth.col]
	for number := range f.fish {
		mover := &f.fish[number]
		if !mover.alive {
			continue
		}
		m := byCell[mover.at.row][mover.at.col][mover.direction]
		next := m.to
		mover.direction = m.direction
		other := f.grid[next.row][next.col]
		f.grid[mover.at.row][mover.at.col], f.grid[next.row][next.col] = other, uint8(number)
		f.fish[other].at, mover.at = mover.at, next
	}
}

// A move is where a fish goes, and its direction afterwards.
type move struct {
	to        point
	direction uint8
	_         uint8 // a size of four lets an index be scaled by a shift
}

// moves is indexed by the shark's cell, the fish's cell and the fish's direction.
var moves = makeMoves()

func makeMoves() (table [shark.Side][shark.Side][shark.Side][shark.Side][len(compass)]move) {
	for sharkCell := range int8(shark.Cells) {
		mouth := point{sharkCell / shark.Side, sharkCell % shark.Side}
		for cell := range int8(shark.Cells) {
			at := point{cell / shark.Side, cell % shark.Side}
			for direction := range uint8(len(compass)) {
				table[mouth.row][mouth.col][at.row][at.col][direction] = findMove(at, direction, mouth)
			}
		}
	}
	return table
}

func findMove(at point, direction uint8, mouth point) move {
	next := at.plus(compass[direction])
	for !next.within(shark.Side) || next == mouth {
		direction = (direction + 1) % 8
		next = at.plus(compass[direction])
	}
	return move{to: next, direction: direction}
}
