package main

import . "github.com/mmcloughlin/avo/operand"

// The shark kernels' tables. A pose is a cell in the low nibble and a heading
// in the high one: 8 plus the direction (0 to 7), or 0 for an eaten fish.
// A set of directions is a byte with a bit for each.

const (
	side     = 4
	numFish  = side * side
	liveFlag = 8
)

var compass = [8]struct{ row, col int }{{-1, 0}, {-1, -1}, {0, -1}, {1, -1}, {1, 0}, {1, 1}, {0, 1}, {-1, 1}}

// offset is what a step adds to a cell, modulo 16.
func offset(direction int) byte {
	return byte(compass[direction].row*side+compass[direction].col) & 15
}

// exitsByCell gives the directions that stay on the board.
func exitsByCell() Mem {
	return table("exitsByCell", func(cell int) (exits byte) {
		for d, step := range compass {
			if row, col := cell/side+step.row, cell%side+step.col; 0 <= row && row < side && 0 <= col && col < side {
				exits |= 1 << d
			}
		}
		return exits
	})
}

// safeByGap gives the directions that avoid a shark that is gap cells on,
// modulo 16. The wrap only ever rules out steps that leave the board anyway.
// A fish with no gap is being eaten, and gets no direction at all.
func safeByGap() Mem {
	return table("safeByGap", func(gap int) (safe byte) {
		for d := range compass {
			if gap != 0 && int(offset(d)) != gap {
				safe |= 1 << d
			}
		}
		return safe
	})
}

// byHeading tabulates a function of the direction, with 0 for an eaten fish.
func byHeading(name string, entry func(direction int) byte) Mem {
	return table(name, func(heading int) byte {
		if heading < liveFlag {
			return 0
		}
		return entry(heading - liveFlag)
	})
}

func bitByHeading() Mem { return byHeading("bitByHeading", func(d int) byte { return 1 << d }) }

func otherBitsByHeading() Mem {
	return table("otherBitsByHeading", func(heading int) byte { return ^byte(uint16(1) << heading >> liveFlag) })
}

func offsetByHeading() Mem { return byHeading("offsetByHeading", offset) }

// moveByBit maps the nibble of a one-direction set that starts at bit first
// to that heading, in the high nibble, and its offset, in the low.
func moveByBit(name string, first int) Mem {
	return table(name, func(nibble int) byte {
		for bit := range 4 {
			if d := first + bit; nibble == 1<<bit {
				return byte(liveFlag+d)<<4 | offset(d)
			}
		}
		return 0
	})
}
