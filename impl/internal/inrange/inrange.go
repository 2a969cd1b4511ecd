// Package inrange forces the values of a case into range, and leaves valid ones unchanged.
//
// The solvers with plain structs use it so that an invalid case cannot make them panic. Validating
// would cost them a tenth of a short case's time, while the packed solvers' masks cost almost nothing.
package inrange

import (
	"github.com/boardbench/boardbench/puzzle/shark"
	"github.com/boardbench/boardbench/puzzle/stacks"
)

// Board returns b with every fish's number and direction in range.
func Board(b shark.Board) shark.Board {
	for cell, f := range b {
		b[cell] = shark.Fish{Number: Number(f), Direction: shark.Up + shark.Direction(Heading(f))}
	}
	return b
}

// Number returns f's number, from 1 to shark.Cells.
func Number(f shark.Fish) uint8 { return (f.Number-1)%shark.Cells + 1 }

// Heading returns f's direction, counted from 0.
func Heading(f shark.Fish) uint8 { return uint8((f.Direction - shark.Up) % shark.UpRight) }

// Shape returns the size of g's board and the number of its pieces.
func Shape(g *stacks.Game) (size, count uint8) {
	return min(max(g.Size, stacks.MinSize), stacks.MaxSize), min(g.Count, stacks.MaxPieces)
}

// Piece returns p's row and column, counted from 0, and its direction.
func Piece(p stacks.Piece, size uint8) (row, col uint8, d stacks.Direction) {
	row = min(p.Cell.Row-1, size-1)
	col = min(p.Cell.Col-1, size-1)
	d = (p.Direction-stacks.Right)%stacks.Down + stacks.Right
	return row, col, d
}
