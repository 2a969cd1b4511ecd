// Package structs is the baseline: the textbook solution.
//
// Its data mirrors the problem. A board is a slice of rows of structs, copied
// deeply at each level of the search. A cell of the game is a slice of pieces,
// which a move splits, reverses and appends to.
//
// It costs allocation, garbage collection and a pointer indirection for each access.
package structs

import "github.com/boardbench/boardbench/impl"

// Implementation describes this package's solver.
func Implementation() impl.Implementation {
	im := impl.Both("structs", "slices of structs, copied deeply: the baseline", New)
	im.Sequential = true
	return im
}

// New returns a solver.
func New() impl.Solver { return solver{} }

type solver struct{}

type point struct{ row, col int }

func (p point) plus(step point) point { return point{p.row + step.row, p.col + step.col} }

func (p point) within(size int) bool {
	return 0 <= p.row && p.row < size && 0 <= p.col && p.col < size
}
