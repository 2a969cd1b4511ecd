package main

import (
	"slices"

	. "github.com/boardbench/boardbench/impl/internal/vector/gen/simd"
	"github.com/boardbench/boardbench/impl/internal/vector/plane"
	"github.com/boardbench/boardbench/puzzle/shark"
)

// makeRoots turns Width boards into the nodes after their first bites.
//
// A board lists each cell's fish, and a node each fish's cell. Vectors cannot
// scatter, so the kernel sorts instead: a key has the fish's number in its high
// nibble and its cell or its direction in the low one.
func makeRoots() {
	Kernel("makeRoots")
	boards := Param("boards *shark.Board")
	indexes := Param("indexes *[Width]uint16")
	roots := nodes{Param("roots *uint8")}

	const boardSizeLog2 = 5
	const boardSize = 1 << boardSizeLog2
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
