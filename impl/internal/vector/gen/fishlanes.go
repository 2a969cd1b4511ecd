package main

import (
	"unsafe"

	. "github.com/boardbench/boardbench/impl/internal/vector/gen/simd"
	"github.com/boardbench/boardbench/impl/internal/vector/plane"
	"github.com/boardbench/boardbench/puzzle/shark"
)

// The layout of a plane.Node.
const (
	headingsRow = int(unsafe.Offsetof(plane.Node{}.Fish.Headings))
	sharkRow    = int(unsafe.Offsetof(plane.Node{}.SharkAt))
	rayInRow    = int(unsafe.Offsetof(plane.Node{}.Ray)) - sharkRow
	nodeSize    = int(unsafe.Sizeof(plane.Node{}))
)

// moveFishLanes moves the fish of one node, with a lane for each fish, and finds its prey.
//
// A fish's heading does not depend on the other fish, so its table of moves can be loaded
// early. Each move then depends on only four instructions of the previous one.
// An eaten fish represents an empty cell: its table leaves it where it is.
func moveFishLanes() {
	Kernel("moveFishLanes")
	before := Param("before *plane.Node")
	cellAfterMove := Param("cellAfterMove *[256]uint8")
	out := Param("after *movedNode")

	cells := LoadTable(before)
	headings := before.Plus(headingsRow)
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
	StoreRow(out, cells)
	StoreRow(out.Plus(headingsRow), LookUp(TableOf(headingByOffset), LowNibble(offsets)))

	Comment("Find the fish on each cell of the ray.")
	ray := LowNibble(LoadTable(before.Plus(sharkRow)))
	fish := Table(func(fish int) byte { return byte(fish) })
	prey := func(k int) Vector { return And(Equal(cells, LookUp(ray, Splat(byte(rayInRow+k)))), fish) }
	// Folding leaves four partial results for each cell, side by side.
	fold := func(a, b Vector) Vector { return Or(InterleaveLow(a, b), InterleaveHigh(a, b)) }
	StoreRow(out.Plus(nodeSize), fold(fold(prey(0), prey(2)), fold(prey(1), Splat(0))))
}

// transposeNodes turns Width nodes with a lane for each fish into a vector of nodes, but leaves the latest bite in
// their scores. The vector records each eaten fish by the rank that it had when eaten. Any order of eating gives
// the same node, so the kernel assumes descending numbers: then each fish's rank equals its number.
func transposeNodes() {
	Kernel("transposeNodes")
	from := Param("from *plane.Node")
	eaten := Param("eaten *uint8")
	to := nodes{Param("to *uint8")}

	row := func(node, offset int) Vector { return LoadRows(from.Plus(node*nodeSize+offset), TableSize*nodeSize) }
	numbers := Table(func(fish int) byte { return byte(fish + 1) })
	fishOrNumbers := func(node int) Vector {
		headings := row(node, headingsRow)
		return ChooseByTopBit(headings, Or(headings, row(node, 0)), numbers)
	}
	for i, fish := range transpose(fishOrNumbers, shark.Cells) {
		Store(to.at(i), fish)
	}
	others := []int{plane.Shark, plane.BoardLow, plane.Score}
	for i, column := range transpose(func(node int) Vector { return row(node, sharkRow) }, len(others)) {
		Store(to.at(others[i]), column)
	}
	Store(to.at(plane.BoardHigh), Splat(0))

	Comment("Move the first eaten fish to the end, once for each.")
	RepeatBy(eaten, func() {
		const last = shark.Cells - 1
		fish := At(to.at(0))
		allAlive, firstEaten := fish, fish // so far
		for i := range last {
			next := At(to.at(i + 1))
			Store(to.at(i), ChooseByTopBit(allAlive, fish, next))
			firstEaten = ChooseByTopBit(allAlive, next, firstEaten)
			allAlive, fish = And(allAlive, next), next
		}
		Store(to.at(last), firstEaten)
	})
}
