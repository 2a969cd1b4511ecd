package vector

import (
	"unsafe"

	"github.com/boardbench/boardbench/impl/internal/vector/plane"
	"github.com/boardbench/boardbench/puzzle/stacks"
)

// boardSides has a byte for each cell, and is a whole number of vectors.
type boardSides = [(stacks.MaxSize*stacks.MaxSize + Width - 1) / Width * Width]uint8

// With these, the kernel that seats a game ignores its unused colours and pieces without a branch.
var (
	onBoardBySize = makeOnBoardBySize()
	unusedByCount = makeUnusedByCount()
)

// makeOnBoardBySize gives each cell of a board the sides that do not lead off it.
func makeOnBoardBySize() (table [stacks.MaxSize + 1]boardSides) {
	for size := range table {
		for row := range size {
			for col := range size {
				for d, stays := range [...]bool{stacks.Right: col+1 < size, stacks.Left: col > 0, stacks.Up: row > 0, stacks.Down: row+1 < size} {
					if stays {
						table[size][row*stacks.MaxSize+col] |= plane.Side(stacks.Direction(d))
					}
				}
			}
		}
	}
	return table
}

func makeUnusedByCount() (table [stacks.MaxPieces + 1][plane.Tail]uint8) {
	for count := range table {
		for i := count; i < stacks.MaxPieces; i++ {
			table[count][plane.FirstColumn+i*int(unsafe.Sizeof(stacks.Piece{}))] = plane.Parked
		}
	}
	return table
}
