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
	arguments := Kernel("loadGames", "games *stacks.Game", "order *uint16", "lanes *uint8", "count *uint8", "to *group", "masks *gameMasks")
	games, order, lanes, count, to, masks := arguments[0], arguments[1], arguments[2], arguments[3], arguments[4], arguments[5]
	RepeatBy(count, func() {
		WithElement(games, gameSize, Index{At: order.Plus(2 * plane.PrefetchDistance), Bytes: 2}, func(upcoming Address) {
			for at := 0; at < gameSize; at += cacheLine {
				Prefetch(upcoming.Plus(at))
			}
		})
		WithElement(games, gameSize, Index{At: order, Bytes: 2}, func(game Address) {
			WithElement(to.Plane(plane.OfGames), plane.TableBytes, Index{At: lanes, Bytes: 1}, func(table Address) {
				loadGame(table, game, masks)
			})
		})
		Advance(order, 2)
		Advance(lanes, 1)
	})
}

func loadGame(table, game, masks Address) {
	field := func(offset uintptr) Index { return Index{At: game.Plus(int(offset)), Bytes: 1, Below: plane.NumMasks} }
	WithElement(masks, TableSize, field(unsafe.Offsetof(stacks.Game{}.Count)), func(unused Address) {
		storePieces(table.Plus(plane.FirstCells), game, unused)
	})
	WithElement(masks.Plus(plane.NumMasks*TableSize), plane.PaddedCells, field(unsafe.Offsetof(stacks.Game{}.Size)), func(onBoard Address) {
		storeSides(table, game, onBoard)
	})
}

// storePieces writes a row with each piece's cell, and a row with its direction.
func storePieces(to, game, unused Address) {
	Comment("Work out every piece's cell.")
	const row, column, direction = 0, 1, 2 // in a stacks.Piece
	pieces := game.Plus(int(unsafe.Offsetof(stacks.Game{}.Pieces)))
	const secondStart = stacks.MaxPieces*pieceSize - TableSize
	first, second := LoadTable(pieces), LoadTable(pieces.Plus(secondStart))
	gather := func(field int) Vector {
		from := func(start int) Vector {
			return Table(func(piece int) byte {
				if index := piece*pieceSize + field - start; 0 <= index && index < TableSize {
					return byte(index)
				}
				return 0x80
			})
		}
		return Or(LookUp(first, from(0)), LookUp(second, from(secondStart)))
	}
	beforeRow := Table(func(row int) byte { return byte((row-1)*stacks.MaxSize - 1) })
	StoreRow(to, Or(Add(LookUp(beforeRow, gather(row)), gather(column)), LoadTable(unused)))
	StoreRow(to.Plus(TableSize), gather(direction))
}

func storeSides(to, game, onBoard Address) {
	Comment("Fold each cell's four neighbours into a byte, so that a move needs one look-up however it bounces.")
	colors := game.Plus(int(unsafe.Offsetof(stacks.Game{}.Colors)))
	// A cell's right and lower neighbours are the upper and left ones of the cell that is diagonally
	// next. Their sides are two bits higher.
	upAndLeft := upAndLeftSides(colors, 0)
	for at := 0; at < boardCells; at += Width {
		next := upAndLeftSides(colors, at+Width)
		rightAndDown := Slide(upAndLeft, next, stacks.MaxSize+1)
		for range 2 {
			rightAndDown = Add(rightAndDown, rightAndDown)
		}
		Store(to.Plus(at), And(Or(upAndLeft, rightAndDown), At(onBoard.Plus(at))))
		upAndLeft = next
	}
}

// startGames moves the pieces of the games that have played no round from their tables into the planes.
func startGames() {
	games := Kernel("startGames", "games *group")[0]
	isNew := IsZero(At(games.Plane(plane.Rounds)))
	set := func(index int, x Vector) { Store(games.Plane(index), Choose(isNew, x, At(games.Plane(index)))) }
	for row, first := range []int{plane.Cell, plane.Direction} {
		rows := games.Plane(plane.OfGames).Plus(plane.FirstCells + row*TableSize)
		load := func(lane int) Vector { return LoadRows(rows.Plus(lane*plane.TableBytes), TableSize*plane.TableBytes) }
		for i, column := range transpose(load, stacks.MaxPieces) {
			set(first+i, column)
		}
	}
	for i := range stacks.MaxPieces {
		set(plane.Depth+i, Splat(plane.DepthCodes[0]))
	}
	for i := stacks.MinPieces; i < stacks.MaxPieces; i++ {
		StoreBits(games.Plane(plane.Lacks+i-stacks.MinPieces), Equal(At(games.Plane(plane.Cell+i)), Splat(plane.Parked)))
	}
	Comment("Void the last game's marks: no game that plays on has a depth of 0.")
	set(plane.Marks+plane.Depth, Splat(0))
	set(plane.Marks+plane.OfMark+plane.Depth, Splat(0))
}

// upAndLeftSides returns those sides of Width cells. Any that lead off the board are junk.
func upAndLeftSides(colors Address, first int) Vector {
	if first >= boardCells+stacks.MaxSize {
		return Splat(0)
	}
	sideOf := func(d stacks.Direction, neighbour Vector) Vector {
		sideByColor := [TableSize]byte{stacks.White: plane.Side(d) & 0x0f, stacks.Red: plane.Side(d)}
		return LookUp(Table(func(color int) byte { return sideByColor[color] }), neighbour)
	}
	above := At(colors.Plus(first - stacks.MaxSize))
	if first == 0 {
		above = aboveFirstCells(colors)
	}
	return Or(sideOf(stacks.Up, above), sideOf(stacks.Left, At(colors.Plus(first-1))))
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
