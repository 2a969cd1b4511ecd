package main

import (
	. "github.com/mmcloughlin/avo/build"
	. "github.com/mmcloughlin/avo/operand"
	. "github.com/mmcloughlin/avo/reg"
)

// A swap is one fish's move, as the other fish see it.
type swap struct{ from, to Op }

// after returns where a fish on cell is after swaps.
func after(swaps []swap, cell Op) Op {
	for _, s := range swaps {
		cell = choose(equal(cell, s.to), s.from, cell)
	}
	return cell
}

// school is how many fish move before the others' cells are brought up to date.
// Sixteen cells do not fit the registers, so this saves most loads and stores.
const school = 4

// swim moves every fish, and leaves its cell and its heading in e.
func (e *expansion) swim() {
	// Setting bit 4 keeps the gap from a fish positive, as lookUp needs.
	store(e.shark, or(and(e.in.hunter(), splat(0x0f)), splat(0x10)))
	for first := 0; first < numFish; first += school {
		cellOf := func(fish int) Op {
			if first == 0 {
				return and(e.in.fish(fish), splat(0x0f))
			}
			return load(e.cell[fish])
		}
		var swaps []swap
		for fish := first; fish < first+school; fish++ {
			Commentf("Fish %d moves.", fish+1)
			from := after(swaps, cellOf(fish))
			swaps = append(swaps, swap{from, e.turn(fish, from)})
		}

		Comment("Bring all cells up to date, starting with the fish that move next.")
		for i := range numFish {
			fish := (first + school + i) % numFish
			if own := fish - first; 0 <= own && own < school {
				store(e.cell[fish], after(swaps[own+1:], swaps[own].to))
			} else {
				store(e.cell[fish], after(swaps, cellOf(fish)))
			}
		}
	}
}

// turn stores the fish's new heading, and returns the cell that it steps to.
func (e *expansion) turn(fish int, from Op) Op {
	open := and(lookUp(exitsByCell(), from), lookUp(safeByGap(), sub(e.shark, from)))
	way := firstFrom(open, lookUp(otherBitsByHeading(), highNibble(e.in.fish(fish))))
	move := or(lookUp(moveByBit("moveByLowBit", 0), way), lookUp(moveByBit("moveByHighBit", 4), highNibble(way)))
	store(e.heading[fish], move)
	return and(add(from, move), splat(0x0f))
}

// firstFrom returns the first direction in open, counting round from the one
// that notStart lacks. Subtracting the start borrows from exactly that bit; a
// borrow that runs off the top comes in again at the bottom. With nothing open
// or no start the result is empty, which is how an eaten fish stays where it is.
func firstFrom(open, notStart Op) VecVirtual {
	noBorrow := equal(addSaturate(open, notStart), splat(0xff))
	return unless(sub(add(open, notStart), noBorrow), open)
}
