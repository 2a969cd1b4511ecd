package main

import (
	"slices"

	. "github.com/boardbench/boardbench/impl/internal/vector/gen/simd"
	"github.com/boardbench/boardbench/impl/internal/vector/plane"
	"github.com/boardbench/boardbench/puzzle/shark"
)

const (
	boardSizeLog2 = 5
	boardSize     = 1 << boardSizeLog2
)

// findRoots scores the first bite of each vector of boards up to the one that has
// last, and lists the indexes of those on which the shark then has a ray.
func findRoots() {
	Kernel("findRoots")
	boards := Param("boards *shark.Board")
	last := Param("last *shark.Board")
	best := Param("best *uint8")
	list := Param("list *rootList")

	indexes := list.Plane(plane.NumRootPlanes)
	end := Pointer(indexes)
	firstLow, firstHigh := list.Plane(plane.FirstLow), list.Plane(plane.FirstHigh)
	Store(firstLow, Splat(0))
	Store(firstHigh, Splat(0))
	hasRay := Table(func(d int) byte {
		if _, onBoard := shark.Direction((d+7)%8 + 1).From(0); onBoard {
			return 0xff
		}
		return 0
	})
	RepeatThrough(boards, last, func() {
		load := func(board int) Vector { return LoadRows(boards.Plus(board*boardSize), TableSize*boardSize) }
		firstFish := transpose(load, 2)
		Store(best, firstFish[0])
		StoreBits(list.Plane(plane.HasRay), LookUp(hasRay, LowNibble(firstFish[1])))
		ListBits(list.Plane(plane.RootLanes), list.Plane(plane.RootLength), list.Plane(plane.HasRay), 1)

		low, high := At(firstLow), At(firstHigh)
		StorePairs(end, Add(low, At(list.Plane(plane.RootLanes))), high)
		low = Add(low, Splat(byte(Width)))
		Store(firstLow, low)
		Store(firstHigh, Sub(high, IsZero(low)))
		for range 2 {
			AdvanceBy(end, list.Plane(plane.RootLength))
		}
		Advance(boards, Width*boardSize)
		Advance(best, Width)
	})
	StoreLength(list.Plane(plane.RootLength), indexes, end)
}

// makeRoots turns the listed boards into the nodes after their first bites, up to the vector that has last.
func makeRoots() {
	Kernel("makeRoots")
	boards := Param("boards *shark.Board")
	indexes := Param("indexes *uint16")
	roots := nodes{Param("roots *uint8")}
	last := Param("last *uint8")

	RepeatThrough(roots.Address, last, func() {
		makeVectorOfRoots(roots, boards, indexes)
		Advance(roots.Address, Width)
		Advance(indexes, 2*Width)
	})
}

// makeVectorOfRoots makes Width roots.
//
// A board lists each cell's fish, and a node each fish's cell. Vectors cannot
// scatter, so the kernel sorts instead: a key has the fish's number in its high
// nibble and its cell or its direction in the low one.
func makeVectorOfRoots(roots nodes, boards, indexes Address) {
	headingByDirection := Table(func(d int) byte { return headingOf(shark.Direction(d)) << 4 })
	keyByNumber := Table(func(number int) byte { return byte(number-1) << 4 })

	var cellKeys, directionKeys []Vector
	for start := 0; start < boardSize; start += TableSize {
		load := func(board int) Vector {
			return GatherRows(boards.Plus(start), boardSizeLog2, indexes.Plus(2*board))
		}
		cell := byte(start / 2)
		for fish := range slices.Chunk(transpose(load, TableSize), 2) {
			number, direction := fish[0], fish[1]
			if cell == 0 {
				Store(roots.at(plane.Shark), LookUp(headingByDirection, direction))
				Store(roots.at(shark.Cells-1), number) // with every fish alive, rank equals number
				Store(roots.at(plane.Score), Splat(0))
			} else {
				key := LookUp(keyByNumber, WrapIndexes(number))
				cellKeys = append(cellKeys, Or(key, Splat(cell)))
				directionKeys = append(directionKeys, Or(key, direction))
			}
			cell++
		}
	}

	low, high := LoadPairs(indexes)
	Store(roots.at(plane.BoardLow), low)
	Store(roots.at(plane.BoardHigh), high)

	sortLanes(directionKeys)
	sortLanes(cellKeys)
	for fish := range cellKeys {
		heading := LookUp(headingByDirection, LowNibble(directionKeys[fish]))
		Store(roots.at(fish), Or(heading, LowNibble(cellKeys[fish])))
	}
}

// sortLanes sorts up to 16 keys in every lane, by Batcher's odd-even merge sort.
func sortLanes(keys []Vector) {
	compareAndSwap := func(i, j int) {
		if j < len(keys) { // a missing key would be the greatest
			keys[i], keys[j] = Min(keys[i], keys[j]), Max(keys[i], keys[j])
		}
	}
	var merge func(first, count, stride int)
	merge = func(first, count, stride int) {
		if count == 2 {
			compareAndSwap(first, first+stride)
			return
		}
		merge(first, count/2, 2*stride)
		merge(first+stride, count/2, 2*stride)
		for i := 1; i < count-1; i += 2 {
			compareAndSwap(first+i*stride, first+(i+1)*stride)
		}
	}
	var sort func(first, count int)
	sort = func(first, count int) {
		if count > 1 {
			sort(first, count/2)
			sort(first+count/2, count/2)
			merge(first, count, 1)
		}
	}
	sort(0, shark.Cells)
}
