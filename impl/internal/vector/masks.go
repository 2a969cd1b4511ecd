package vector

import (
	"github.com/boardbench/boardbench/impl/internal/vector/plane"
	"github.com/boardbench/boardbench/puzzle/stacks"
)

// gameMasks lets loadGames ignore a game's unused pieces and colours without a branch.
type gameMasks struct {
	unusedByCount [plane.NumMasks][16]uint8
	onBoardBySize [plane.NumMasks][plane.PaddedCells]uint8 // the neighbour bits that stay on the board
}

var masks = makeGameMasks()

func makeGameMasks() *gameMasks {
	m := new(gameMasks)
	for count := range stacks.MaxPieces {
		for i := count; i < stacks.MaxPieces; i++ {
			m.unusedByCount[count][i] = plane.UnusedCell
		}
	}
	for size := range stacks.MaxSize + 1 {
		for row := range size {
			for col := range size {
				m.onBoardBySize[size][row*stacks.MaxSize+col] = neighborsOnBoard(row, col, size)
			}
		}
	}
	return m
}

// neighborsOnBoard returns the plane.NeighborBits of each neighbour that a cell has on a board of that size.
func neighborsOnBoard(row, col, size int) (bits uint8) {
	onBoard := [...]bool{
		stacks.Right: col+1 < size,
		stacks.Left:  col > 0,
		stacks.Up:    row > 0,
		stacks.Down:  row+1 < size,
	}
	for d := stacks.Right; d <= stacks.Down; d++ {
		if onBoard[d] {
			bits |= plane.NeighborBits(d)
		}
	}
	return bits
}
