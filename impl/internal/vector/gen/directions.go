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

// offsetOf is what a step adds to a cell, modulo 16. No two directions share one.
func offsetOf(d shark.Direction) byte {
	const inner = shark.Side + 1
	next, _ := d.From(inner)
	return byte(next-inner) % shark.Cells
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

// safeByGap gives the directions that avoid a shark whose cell is the fish's plus gap,
// modulo 16. The wrap-around excludes only steps that leave the board anyway.
func safeByGap() Vector {
	return Table(func(gap int) byte {
		return directionsWhere(func(d shark.Direction) bool { return int(offsetOf(d)) != gap })
	})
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
