package main

import (
	. "github.com/boardbench/boardbench/impl/internal/vector/gen/simd"
	"github.com/boardbench/boardbench/puzzle/shark"
)

// moveFishOfOne moves the fish of one node, with a lane for each fish.
//
// A fish's heading does not depend on the other fish, so its table of moves is
// loaded in advance. Each move then waits for only four instructions of the last.
// An eaten fish stands for an empty cell: its table leaves it where it is.
func moveFishOfOne() {
	arguments := Kernel("moveFishOfOne", "before *fishes", "cellByPose *[256]uint8", "cellsAndHeadings *[2]lanes")
	cells, headings, cellByPose, out := LoadTable(arguments[0]), arguments[0].Plus(shark.Cells), arguments[1], arguments[2]
	offsets := Splat(0)
	for fish := range shark.Cells {
		from := LookUp(cells, Splat(byte(fish)))
		to := LookUp(LoadTableAt(cellByPose, headings.Plus(fish)), from)
		isMover := Mask(func(lane int) bool { return lane%TableSize == fish })
		displaced := Equal(cells, to)
		cells = Choose(displaced, from, Choose(isMover, to, cells))
		offsets = Choose(isMover, Sub(to, from), offsets)
	}

	var headingByOffset [TableSize]byte
	for d := shark.Up; d <= shark.UpRight; d++ {
		headingByOffset[offsetOf(d)] = headingOf(d) << 4
	}
	Store(out, cells)
	Store(out.Plane(1), LookUp(Table(func(offset int) byte { return headingByOffset[offset] }), LowNibble(offsets)))
}
