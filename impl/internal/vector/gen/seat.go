package main

import (
	"unsafe"

	. "github.com/boardbench/boardbench/impl/internal/vector/gen/simd"
	"github.com/boardbench/boardbench/impl/internal/vector/plane"
	"github.com/boardbench/boardbench/puzzle/stacks"
)

const (
	cacheLine  = 64
	boardCells = stacks.MaxSize * stacks.MaxSize
	gameSize   = int(unsafe.Sizeof(stacks.Game{}))
	pieceSize  = int(unsafe.Sizeof(stacks.Piece{}))
)

// stepOf is what a move adds to a cell.
var stepOf = [TableSize]int{stacks.Right: 1, stacks.Left: -1, stacks.Up: -stacks.MaxSize, stacks.Down: stacks.MaxSize}

// seat puts a game among the arrivals, given its lane's place there. onBoard has
// the sides that a board of its size has, and unused is the mask of its unused pieces.
func seat() {
	arguments := Kernel("seat", "game *stacks.Game", "upcoming *stacks.Game",
		"onBoard *boardSides", "unused *[plane.Tail]uint8", "arrival *uint8", "sides *[256]uint8")
	game, upcoming, onBoard, unused := arguments[0], arguments[1], arguments[2], arguments[3]
	arrival, sides := arguments[4], arguments[5]
	scratch := sides.Plus(3*cacheLine - plane.Tail) // past the board, where no piece of a valid game goes
	for at := 0; at < gameSize; at += cacheLine {
		Prefetch(upcoming.Plus(at))
	}

	Comment("Work out every piece's cell, in the place of its column.")
	tail := game.Plus(gameSize - plane.Tail)
	beforeRow := Table(func(row int) byte { return byte((row-1)*stacks.MaxSize - 1) })
	for at := 0; at < plane.Tail; at += Width {
		isColumn := Mask(func(lane int) bool { return (at+lane)%pieceSize == plane.FirstColumn%pieceSize })
		cells := Add(And(LookUp(beforeRow, At(tail.Plus(at-1))), isColumn), At(tail.Plus(at)))
		Store(scratch.Plus(at), Or(cells, At(unused.Plus(at))))
	}

	Comment("Fold each cell's four neighbours into a byte, so that a move needs one look-up however it bounces.")
	colors := game.Plus(int(unsafe.Offsetof(stacks.Game{}.Colors)))
	for at := 0; at < boardCells; at += Width {
		Store(sides.Plus(at), And(neighbours(colors, at), At(onBoard.Plus(at))))
	}

	for i := range stacks.MaxPieces {
		CopyPair(arrival.Plane(2*i), scratch.Plus(plane.FirstColumn+i*pieceSize))
	}
}

// admit moves the games that have played no round from the arrivals into their lanes.
func admit() {
	games := Kernel("admit", "games *group")[0]
	isNew := IsZero(At(games.Plane(plane.Rounds)))
	set := func(index int, x Vector) { Store(games.Plane(index), Choose(isNew, x, At(games.Plane(index)))) }
	for i := range stacks.MaxPieces {
		cell, direction := LoadPairs(games.Plane(plane.Arrivals + 2*i))
		set(plane.Cell+i, cell)
		set(plane.Direction+i, direction)
		set(plane.Depth+i, Splat(plane.OnTop))
	}
	Comment("Void the last game's marks: no game that plays on has a depth of 0.")
	set(plane.Marks+plane.Depth, Splat(0))
	set(plane.Marks+plane.OfPosition+plane.Depth, Splat(0))
}

// neighbours returns the sides of Width cells. Those that lead off the board are junk.
func neighbours(colors Address, first int) (sides Vector) {
	for d := stacks.Right; d <= stacks.Down; d++ {
		sideByColor := [TableSize]byte{stacks.White: plane.Side(d) & 0x0f, stacks.Red: plane.Side(d)}
		var neighbour Vector
		if first == 0 && d == stacks.Up {
			neighbour = aboveFirstCells(colors)
		} else {
			neighbour = At(colors.Plus(first + stepOf[d]))
		}
		side := LookUp(Table(func(color int) byte { return sideByColor[color] }), neighbour)
		if sides != nil {
			side = Or(sides, side)
		}
		sides = side
	}
	return sides
}

// aboveFirstCells shifts the first colours into place, as a load from a row before them would leave the game.
func aboveFirstCells(colors Address) Vector {
	return LookUp(LoadRows(colors, TableSize-stacks.MaxSize), Constant(func(lane int) byte {
		if lane < TableSize {
			return byte(max(lane-stacks.MaxSize, 0))
		}
		return byte(lane - TableSize)
	}))
}
