package vector

import (
	"github.com/boardbench/boardbench/impl/internal/vector/plane"
	"github.com/boardbench/boardbench/puzzle/stacks"
)

// With gameMasks, loadGames ignores a game's unused pieces and colours without a branch.
type gameMasks struct {
	unusedByCount [plane.NumMasks][16]uint8
	onBoardBySize [plane.NumMasks][plane.PaddedCells]uint8 // the sides that do not lead off the board
}

var masks = makeGameMasks()

func makeGameMasks() *gameMasks {
	m := new(gameMasks)
	for count := range stacks.MaxPieces {
		for i := count; i < stacks.MaxPieces; i++ {
			m.unusedByCount[count][i] = plane.Parked
		}
	}
	for size := range stacks.MaxSize + 1 {
		for row := range size {
			for col := range size {
				for d, stays := range [...]bool{stacks.Right: col+1 < size, stacks.Left: col > 0, stacks.Up: row > 0, stacks.Down: row+1 < size} {
					if stays {
						m.onBoardBySize[size][row*stacks.MaxSize+col] |= plane.Side(stacks.Direction(d))
					}
				}
			}
		}
	}
	return m
}
