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

// loadGames puts games[order[0]], games[order[1]] and so on into the tables of the listed lanes.
func loadGames() {
	Kernel("loadGames")
	games := Param("games *stacks.Game")
	order := Param("order *uint16")
	lanes := Param("lanes *uint8")
	count := Param("count *uint8")
	to := Param("to *group")
	masks := Param("masks *gameMasks")

	tables := to.Plane(plane.NumGamePlanes)
	RepeatBy(count, func() {
		upcomingIndex := Index{At: order.Plus(2 * plane.PrefetchDistance), Bytes: 2}
		WithElement(games, gameSize, upcomingIndex, func(upcoming Address) {
			for at := 0; at < gameSize; at += cacheLine {
				Prefetch(upcoming.Plus(at))
			}
		})
		WithElement(games, gameSize, Index{At: order, Bytes: 2}, func(game Address) {
			WithElement(tables, plane.TableBytes, Index{At: lanes, Bytes: 1}, func(table Address) {
				loadGame(table, game, masks)
			})
		})
		Advance(order, 2)
		Advance(lanes, 1)
	})
}

// loadGame fills one lane's table. masks is a gameMasks of package vector.
func loadGame(table, game, masks Address) {
	count := Index{At: game.Plus(int(unsafe.Offsetof(stacks.Game{}.Count))), Bytes: 1, Modulo: plane.NumMasks}
	size := Index{At: game.Plus(int(unsafe.Offsetof(stacks.Game{}.Size))), Bytes: 1, Modulo: plane.NumMasks}
	unusedByCount := masks
	onBoardBySize := masks.Plus(plane.NumMasks * TableSize)
	WithElement(unusedByCount, TableSize, count, func(unused Address) {
		storePieces(table.Plus(plane.StartCells), game, unused)
	})
	WithElement(onBoardBySize, plane.PaddedCells, size, func(onBoard Address) {
		storeNeighbors(table, game, onBoard)
	})
}

// storePieces writes a row with each piece's cell, and a row with its direction.
func storePieces(to, game, unused Address) {
	Comment("Compute every piece's cell.")
	const row, column, direction = 0, 1, 2 // offsets in a stacks.Piece
	pieces := game.Plus(int(unsafe.Offsetof(stacks.Game{}.Pieces)))
	// The pieces are longer than one row, so they take two overlapping loads.
	const secondStart = stacks.MaxPieces*pieceSize - TableSize
	first, second := LoadTable(pieces), LoadTable(pieces.Plus(secondStart))
	gather := func(field int) Vector {
		from := func(start int) Vector {
			return Table(func(piece int) byte {
				if index := piece*pieceSize + field - start; 0 <= index && index < TableSize {
					return byte(index)
				}
				return 0x80 // LookUp gives 0
			})
		}
		return Or(LookUp(first, from(0)), LookUp(second, from(secondStart)))
	}
	beforeRow := Table(func(row int) byte { return byte((row-1)*stacks.MaxSize - 1) })
	cells := Add(LookUp(beforeRow, gather(row)), gather(column))
	StoreRow(to, Or(cells, LoadTable(unused)))
	StoreRow(to.Plus(TableSize), gather(direction))
}

// storeNeighbors writes the plane.NeighborBits of every cell.
func storeNeighbors(to, game, onBoard Address) {
	Comment("Pack each cell's four neighbours into a byte, so that a move needs one look-up even if it bounces.")
	colors := game.Plus(int(unsafe.Offsetof(stacks.Game{}.Colors)))
	// A cell's right and lower neighbours are the upper and left ones of the cell diagonally
	// below and to the right, shifted up by two bits.
	upAndLeft := upAndLeftBits(colors, 0)
	for at := 0; at < boardCells; at += Width {
		next := upAndLeftBits(colors, at+Width)
		rightAndDown := Slide(upAndLeft, next, stacks.MaxSize+1)
		for range 2 {
			rightAndDown = Add(rightAndDown, rightAndDown)
		}
		Store(to.Plus(at), And(Or(upAndLeft, rightAndDown), At(onBoard.Plus(at))))
		upAndLeft = next
	}
}

// startGames copies the pieces of newly loaded games from their tables into the planes.
func startGames() {
	Kernel("startGames")
	games := Param("games *group")

	isNew := IsZero(At(games.Plane(plane.Rounds)))
	setIfNew := func(index int, x Vector) {
		Store(games.Plane(index), Choose(isNew, x, At(games.Plane(index))))
	}
	for row, first := range []int{plane.Cell, plane.Direction} {
		rows := games.Plane(plane.NumGamePlanes).Plus(plane.StartCells + row*TableSize)
		load := func(lane int) Vector {
			return LoadRows(rows.Plus(lane*plane.TableBytes), TableSize*plane.TableBytes)
		}
		for i, column := range transpose(load, stacks.MaxPieces) {
			setIfNew(first+i, column)
		}
	}
	for i := range stacks.MaxPieces {
		setIfNew(plane.Depth+i, Splat(plane.DepthCodes[0]))
	}
	for i := stacks.MinPieces; i < stacks.MaxPieces; i++ {
		absent := Equal(At(games.Plane(plane.Cell+i)), Splat(plane.UnusedCell))
		StoreBits(games.Plane(plane.PieceAbsent+i-stacks.MinPieces), absent)
	}
	Comment("Invalidate the previous game's checkpoints: no running game has a depth of 0.")
	setIfNew(plane.NextSave, Splat(0))
	setIfNew(plane.Checkpoints+plane.Depth, Splat(0))
	setIfNew(plane.Checkpoints+plane.NumCheckpointPlanes+plane.Depth, Splat(0))
}

// upAndLeftBits returns the bits for the upper and left neighbours of Width cells, starting
// at first. The bits of a neighbour that is off the board are arbitrary.
func upAndLeftBits(colors Address, first int) Vector {
	if first >= boardCells+stacks.MaxSize {
		return Splat(0)
	}
	bitsFor := func(d stacks.Direction, neighbor Vector) Vector {
		bitsByColor := [TableSize]byte{stacks.White: plane.NeighborBits(d) & 0x0f, stacks.Red: plane.NeighborBits(d)}
		return LookUp(Table(func(color int) byte { return bitsByColor[color] }), neighbor)
	}
	above := At(colors.Plus(first - stacks.MaxSize))
	if first == 0 {
		above = aboveFirstCells(colors)
	}
	return Or(bitsFor(stacks.Up, above), bitsFor(stacks.Left, At(colors.Plus(first-1))))
}

// aboveFirstCells returns the colours above the first Width cells. It shuffles them into
// place, because a load from one row earlier would read outside the game.
func aboveFirstCells(colors Address) Vector {
	return LookUp(LoadRows(colors, TableSize-stacks.MaxSize), Constant(func(lane int) byte {
		if lane < TableSize {
			return byte(max(lane-stacks.MaxSize, 0))
		}
		return byte(lane - TableSize)
	}))
}
