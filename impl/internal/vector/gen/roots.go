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
	arguments := Kernel("makeRoots", "boards *[Width]shark.Board", "roots *uint8")
	boards, roots := arguments[0], nodes{arguments[1]}
	const boardSize = 2 * shark.Cells
	headingByDirection := Table(func(d int) byte { return headingOf(shark.Direction(d)) << 4 })
	keyByNumber := Table(func(number int) byte { return byte(number-1) << 4 })

	var cellKeys, directionKeys []Vector
	for start := 0; start < boardSize; start += TableSize {
		var rows []Vector
		for board := range TableSize {
			rows = append(rows, LoadRows(boards.Plus(board*boardSize+start), TableSize*boardSize))
		}
		cell := byte(start / 2)
		for fish := range slices.Chunk(transpose(rows), 2) {
			number, direction := fish[0], fish[1]
			if cell == 0 {
				Store(roots.at(plane.Hunter), LookUp(headingByDirection, direction))
				Store(roots.at(shark.Cells-1), number) // with every fish alive, a rank is a number
				Store(roots.at(plane.Score), Splat(0))
			} else {
				key := LookUpLow(keyByNumber, number)
				cellKeys, directionKeys = append(cellKeys, Or(key, Splat(cell))), append(directionKeys, Or(key, direction))
			}
			cell++
		}
	}

	sortLanes(directionKeys)
	sortLanes(cellKeys)
	for fish := range cellKeys {
		Store(roots.at(fish), Or(LookUp(headingByDirection, LowNibble(directionKeys[fish])), LowNibble(cellKeys[fish])))
	}
}

// transpose turns 16 rows of 16 bytes into their columns, by four perfect shuffles.
func transpose(rows []Vector) []Vector {
	if len(rows) == 1 {
		return rows
	}
	var evens, odds, columns []Vector
	for pair := range slices.Chunk(rows, 2) {
		evens, odds = append(evens, pair[0]), append(odds, pair[1])
	}
	evens, odds = transpose(evens), transpose(odds)
	for i := range evens {
		first, second := Interleave(evens[i], odds[i])
		columns = append(columns, first, second)
	}
	return columns
}

// sortLanes sorts up to 16 keys in every lane, by Batcher's odd-even merge sort.
func sortLanes(keys []Vector) {
	order := func(i, j int) {
		if j < len(keys) { // a missing key would be the greatest
			keys[i], keys[j] = Min(keys[i], keys[j]), Max(keys[i], keys[j])
		}
	}
	var merge func(first, count, stride int)
	merge = func(first, count, stride int) {
		if count == 2 {
			order(first, first+stride)
			return
		}
		merge(first, count/2, 2*stride)
		merge(first+stride, count/2, 2*stride)
		for i := 1; i < count-1; i += 2 {
			order(first+i*stride, first+(i+1)*stride)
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
