package main

import (
	. "github.com/boardbench/boardbench/impl/internal/vector/gen/simd"
	"github.com/boardbench/boardbench/impl/internal/vector/plane"
	"github.com/boardbench/boardbench/puzzle/shark"
)

// This file has the direction tables of the shark kernels. A heading is as in
// packed.CellHeading: 8 to 15 for the directions from shark.Up on, or 0 for no fish.
// A set of directions is a byte with a bit for each.

const firstHeading = 8

func headingOf(d shark.Direction) byte { return firstHeading + byte(d-shark.Up) }

func bitOf(d shark.Direction) byte { return 1 << (d - shark.Up) }

// offsetOf is what a step adds to a cell. No two directions share one, even modulo 16.
func offsetOf(d shark.Direction) byte {
	const inner = shark.Side + 1
	next, _ := d.From(inner)
	return byte(next - inner)
}

func directionsWhere(holds func(shark.Direction) bool) (set byte) {
	for d := shark.Up; d <= shark.UpRight; d++ {
		if holds(d) {
			set |= bitOf(d)
		}
	}
	return set
}

// exitsByCell gives the directions that stay on the board.
func exitsByCell() Vector {
	return Table(func(cell int) byte {
		return directionsWhere(func(d shark.Direction) bool {
			_, onBoard := d.From(cell)
			return onBoard
		})
	})
}

// directionBits are the bits of a heading that tell the directions apart.
const directionBits = 0b111

// The walls have the bits above directionBits, so that a blocked fish's direction along the wall, with the bits of
// the walls that block it, is greater than its heading, and less without them. The top bit would upset LookUp.
// So one wall shares the bit of firstHeading: the left one, as it turns every fish to a greater direction.
const (
	leftWall = firstHeading << iota
	topWall
	bottomWall
	rightWall
)

// wallsAhead returns the walls that can block a step.
func wallsAhead(d shark.Direction) byte {
	return [...]byte{
		shark.Up: topWall, shark.UpLeft: topWall | leftWall,
		shark.Left: leftWall, shark.DownLeft: leftWall | bottomWall,
		shark.Down: bottomWall, shark.DownRight: bottomWall | rightWall,
		shark.Right: rightWall, shark.UpRight: rightWall | topWall,
	}[d]
}

// alongWall returns the walls of a cell, and the direction that a fish takes if they block it.
func alongWall(cell int) (walls byte, along shark.Direction) {
	along = shark.Up
	for _, d := range []shark.Direction{shark.Up, shark.Left, shark.Down, shark.Right} {
		if _, onBoard := d.From(cell); !onBoard {
			walls |= wallsAhead(d)
			if _, onBoard := d.Turned().Turned().From(cell); onBoard {
				along = d.Turned().Turned()
			}
		}
	}
	return walls, along
}

// wallsByCell gives both results of alongWall in a byte.
func wallsByCell() Vector {
	return Table(func(cell int) byte {
		walls, along := alongWall(cell)
		return walls | byte(along-shark.Up)
	})
}

// previousAlongWall gives the cell from which a step along the wall leads to a cell, or 0xff for an inner cell.
func previousAlongWall() Vector {
	return Table(func(to int) byte {
		for from := range shark.Cells {
			walls, along := alongWall(from)
			if next, _ := along.From(from); walls != 0 && next == to {
				return byte(from)
			}
		}
		return 0xff
	})
}

// byDirectionBits tabulates a function of the direction, which it takes from the directionBits of the index.
func byDirectionBits(entry func(shark.Direction) byte) Vector {
	return Table(func(index int) byte { return entry(shark.Up + shark.Direction(index&directionBits)) })
}

// byHeading tabulates a function of the direction, with 0 for no fish.
func byHeading(entry func(shark.Direction) byte) Vector {
	return Table(func(heading int) byte {
		if heading < firstHeading {
			return 0
		}
		return entry(shark.Up + shark.Direction(heading-firstHeading))
	})
}

// nodes addresses a vector of nodes, laid out as package plane defines.
type nodes struct{ Address }

func (n nodes) at(index int) Address { return n.Plus(index * plane.Capacity) }
