// Package sharkprune is the step "prune": skip the fish's moves at a dead end.
//
// A shark that faces the wall cannot eat again wherever the fish go, so they
// need not move. That is one more condition, in bite.
//
// Its base is package arena.
package sharkprune

import (
	"github.com/boardbench/boardbench/impl"
	"github.com/boardbench/boardbench/impl/internal/inrange"
	"github.com/boardbench/boardbench/puzzle/shark"
)

// New returns a solver.
func New() impl.SharkSolver { return &solver{frames: make(arena, 0, maxFrames)} }

type solver struct{ frames arena }

// An arena allocates the elements of its capacity in order. It never grows,
// so a pointer into it stays valid.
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

// maxFrames is the greatest depth of the search: one frame for each fish eaten.
const maxFrames = shark.Cells

// offsets gives the step in each direction, counter-clockwise from up.
var offsets = [8]point{{-1, 0}, {-1, -1}, {0, -1}, {1, -1}, {1, 0}, {1, 1}, {0, 1}, {-1, 1}}

type fish struct {
	at        point
	direction uint8 // an index into offsets
	alive     bool
}

// A frame is one level of the depth-first search: the board after a bite, and the next bites to try.
type frame struct {
	grid   [shark.Side][shark.Side]uint8 // the number of the fish on each cell, or 0
	fish   [shark.Cells + 1]fish         // by number
	cursor point                         // the last cell tried on the shark's ray, at first the shark's own
	step   point                         // the shark's direction
	score  int
}

func (s *solver) Shark(dst []int, src []shark.Board) {
	for i := range src {
		dst[i] = s.search(&src[i])
	}
}

// search returns the best score on board. It is a depth-first search with s.frames as its stack.
func (s *solver) search(board *shark.Board) int {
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
		top.cursor = top.cursor.plus(top.step)
		switch {
		case !top.cursor.within(shark.Side):
			s.frames.freeLast()
		case top.grid[top.cursor.row][top.cursor.col] != 0:
			child := s.frames.alloc()
			*child = *top
			child.bite()
			best = max(best, child.score)
		}
	}
	return best
}

// bite eats the fish on f.cursor and, unless the shark then faces the wall, moves the others.
func (f *frame) bite() {
	sharkAt := f.cursor
	eaten := f.grid[sharkAt.row][sharkAt.col]
	f.grid[sharkAt.row][sharkAt.col] = 0
	f.fish[eaten].alive = false
	f.score += int(eaten)
	f.step = offsets[f.fish[eaten].direction]
	if !sharkAt.plus(f.step).within(shark.Side) {
		return
	}

	for number := range f.fish {
		mover := &f.fish[number]
		if !mover.alive {
			continue
		}
		next := mover.at.plus(offsets[mover.direction])
		for !next.within(shark.Side) || next == sharkAt {
			mover.direction = (mover.direction + 1) % 8
			next = mover.at.plus(offsets[mover.direction])
		}
		other := f.grid[next.row][next.col]
		f.grid[mover.at.row][mover.at.col], f.grid[next.row][next.col] = other, uint8(number)
		f.fish[other].at, mover.at = mover.at, next
	}
}
