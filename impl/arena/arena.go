// Package arena keeps the baseline's plain structs, but allocates nothing while it solves.
//
// Search frames and piece stacks come from slices that the solver owns, and are
// released all at once. The search is a loop over an explicit stack of frames.
//
// It costs manual memory management. It still branches on every rule, and skips
// no work. Several optimisations separate it from structs, and from bitpack:
// package ladder measures them one by one.
package arena

import "github.com/boardbench/boardbench/impl"

// Implementation describes this package's solver.
func Implementation() impl.Implementation {
	im := impl.Both("arena", "plain structs from a reused arena, no recursion", New)
	im.Sequential = true
	return im
}

// New returns a solver.
func New() impl.Solver {
	return &solver{frames: make(arena[frame], 0, maxFrames), piles: make(arena[pile], 0, maxPiles)}
}

type solver struct {
	frames arena[frame]
	piles  arena[pile]
}

// An arena allocates the elements of its capacity in order. It never grows,
// so a pointer into it stays valid.
type arena[T frame | pile] []T

func (a *arena[T]) alloc() *T {
	*a = (*a)[:len(*a)+1]
	return a.last()
}

func (a *arena[T]) last() *T { return &(*a)[len(*a)-1] }

func (a *arena[T]) freeLast() { *a = (*a)[:len(*a)-1] }

func (a *arena[T]) freeAll() { *a = (*a)[:0] }

type point struct{ row, col int8 }

func (p point) plus(step point) point { return point{p.row + step.row, p.col + step.col} }

func (p point) within(size uint8) bool { return uint8(p.row) < size && uint8(p.col) < size }
