package main

import (
	"math/bits"

	. "github.com/boardbench/boardbench/impl/internal/vector/gen/simd"
	"github.com/boardbench/boardbench/impl/internal/vector/plane"
	"github.com/boardbench/boardbench/puzzle/shark"
)

// A swap is one fish's move. A fish that was on to ends up on from.
type swap struct{ from, to Vector }

// cellAfter returns where a fish on cell is after swaps.
func cellAfter(swaps []swap, cell Vector) Vector {
	for _, s := range swaps {
		cell = Choose(Equal(cell, s.to), s.from, cell)
	}
	return cell
}

// updateEvery is how many moves pass between the updates of a fish's cell. The cells
// do not all fit AVX2's registers, so this saves half of the loads and stores.
const updateEvery = 2

// moveFish moves the fish of a vector of nodes. It returns their cells, and their
// headings in the high nibble.
func moveFish(n nodes, count int) (cells, headings []Vector) {
	Comment("Move the fish.")
	// With 16 added, the gap from a fish is never negative.
	sharkAt := Or(LowNibble(At(n.at(plane.Shark))), Splat(shark.Cells))
	cells, headings = make([]Vector, count), make([]Vector, count)
	var swaps []swap
	applied := make([]int, count) // by fish, how many swaps have been applied to its cell
	update := func(fish int) {
		if cells[fish] == nil {
			cells[fish] = LowNibble(At(n.at(fish)))
		}
		cells[fish] = cellAfter(swaps[applied[fish]:], cells[fish])
		applied[fish] = len(swaps)
	}
	for mover := range count {
		update(mover)
		from := cells[mover]
		headings[mover] = chooseMove(from, HighNibble(At(n.at(mover))), sharkAt)
		to := LowNibble(Add(from, headings[mover]))
		// Each move depends on the previous one. These updates need only earlier swaps, so they hide that latency.
		for fish := (mover + 1) % updateEvery; fish < count && mover > 0; fish += updateEvery {
			update(fish)
		}
		swaps = append(swaps, swap{from, to})
		cells[mover] = to
		applied[mover] = len(swaps)
	}
	for fish := range count {
		update(fish)
	}
	return cells, headings
}

// chooseMove returns a fish's first open direction, from its heading on: that heading
// in the high nibble, and what it adds to the cell in the low.
func chooseMove(cell, heading, sharkAt Vector) Vector {
	open := And(LookUp(exitsByCell(), cell), LookUpLow(safeByGap(), Sub(sharkAt, cell)))
	fromHeadingOn := byHeading(func(d shark.Direction) byte { return -bitOf(d) })
	ahead := And(open, LookUp(fromHeadingOn, heading))
	candidates := Choose(IsZero(ahead), open, ahead)
	firstOfLow := LookUp(firstMove(shark.Up), LowNibble(candidates))
	firstOfHigh := LookUp(firstMove(shark.Down), HighNibble(candidates))
	return Min(firstOfLow, firstOfHigh)
}

// firstMove gives the first move in a set of the four directions from start on, or 0xff if it is empty.
func firstMove(start shark.Direction) Vector {
	return Table(func(set int) byte {
		if set == 0 {
			return 0xff
		}
		d := start + shark.Direction(bits.TrailingZeros(uint(set)))
		return headingOf(d)<<4 | offsetOf(d)
	})
}
