package main

import (
	. "github.com/boardbench/boardbench/impl/internal/vector/gen/simd"
	"github.com/boardbench/boardbench/puzzle/shark"
)

// moveFishLanes moves the fish of one node, with a lane for each fish.
//
// A fish's heading does not depend on the other fish, so its table of moves can be loaded
// early. Each move then depends on only four instructions of the previous one.
// An eaten fish represents an empty cell: its table leaves it where it is.
func moveFishLanes() {
	Kernel("moveFishLanes")
	before := Param("before *fishArrays")
	cellAfterMove := Param("cellAfterMove *[256]uint8")
	out := Param("cellsAndHeadings *[2]lanes")

	cells := LoadTable(before)
	headings := before.Plus(shark.Cells)
	offsets := Splat(0)
	for fish := range shark.Cells {
		from := LookUp(cells, Splat(byte(fish)))
		to := LookUp(LoadTableAt(cellAfterMove, headings.Plus(fish)), from)
		isMover := Mask(func(lane int) bool { return lane%TableSize == fish })
		displaced := Equal(cells, to)
		cells = Choose(displaced, from, Choose(isMover, to, cells))
		offsets = Choose(isMover, Sub(to, from), offsets)
	}

	var headingByOffset [TableSize]byte
	for d := shark.Up; d <= shark.UpRight; d++ {
		headingByOffset[offsetOf(d)%TableSize] = headingOf(d) << 4
	}
	Store(out, cells)
	Store(out.Plane(1), LookUp(TableOf(headingByOffset), LowNibble(offsets)))
}
