package vector

import (
	"encoding/binary"
	"math/bits"

	"github.com/boardbench/boardbench/impl/internal/packed"
	"github.com/boardbench/boardbench/impl/internal/vector/plane"
	"github.com/boardbench/boardbench/puzzle/shark"
)

const (
	// mostFish is how many are left after the first bite.
	mostFish = shark.Cells - 1

	// mostChildren is the room that the children of a vector of nodes may need.
	mostChildren = plane.Reach * Width

	// maxBoards is how many boards two bytes can tell apart.
	maxBoards = 1 << 16
)

type (
	level = [plane.OfNode][plane.Capacity]uint8
	bites = [plane.OfBites]lanes
)

// A Frontier is the search nodes that await their fish's moves. Its zero value is empty.
//
// The nodes of many boards mix in it, which keeps the lanes full. They are kept
// apart by how many fish are alive, so that no lane spends time on an eaten fish:
// the swaps cost the square of that number.
type Frontier struct {
	levels [mostFish + 1]level // by the number of fish
	found  bites
	boards [Width]shark.Board // that await their turning into nodes
	list   [mostChildren + Width]uint8
	sizes  [mostFish + 1]int
}

// Search sets dst to the answers to src.
func (f *Frontier) Search(dst []int, src []shark.Board) {
	dst = dst[:len(src):len(dst)] // a short dst panics here, while the frontier is empty
	for len(src) > 0 {
		count := min(len(src), maxBoards)
		for next := 0; next < count; {
			next = f.addRoots(dst, src[:count], next)
			f.makeRoom(dst, mostFish, Width)
		}
		for fish := mostFish; fish > 0; fish-- {
			for f.sizes[fish] > 0 {
				f.step(dst, fish)
			}
		}
		dst, src = dst[count:], src[count:]
	}
}

// addRoots takes the first bite of boards from next on, until Width of them need
// a search or none is left. It returns the first board that it did not take.
func (f *Frontier) addRoots(dst []int, src []shark.Board, next int) int {
	roots, size := &f.levels[mostFish], f.sizes[mostFish]
	low, high := (*lanes)(roots[plane.BoardLow][size:]), (*lanes)(roots[plane.BoardHigh][size:])
	count := uint(0)
	for dst = dst[:len(src)]; next < len(src) && count < Width; next++ {
		number, hunter := packed.FirstBite(&src[next])
		dst[next] = number
		// The board is always written, and kept only if its shark has a ray: no branch to guess.
		f.boards[count], low[count], high[count] = src[next], uint8(next), uint8(next>>8)
		count += hunter.Onward()
	}
	makeRoots(&f.boards, &roots[0][size])
	f.sizes[mostFish] += int(count)
	return next
}

// makeRoom expands a level's full vectors, if it has no room for that many more nodes.
// A level is left to fill first, because each has kernels of its own to bring into the cache.
func (f *Frontier) makeRoom(dst []int, fish, room int) {
	if f.sizes[fish]+room > plane.Capacity {
		for f.sizes[fish] >= Width {
			f.step(dst, fish)
		}
	}
}

// step replaces the last vector of a level's nodes by their children.
func (f *Frontier) step(dst []int, fish int) {
	nodes, count := &f.levels[fish], min(f.sizes[fish], Width)
	first := f.sizes[fish] - count
	f.sizes[fish] = first
	expand[fish](&nodes[0][first], (*lanes)(firstLanes[Width-count:]), &f.found)

	low, high := (*lanes)(nodes[plane.BoardLow][first:]), (*lanes)(nodes[plane.BoardHigh][first:])
	for lane, score := range f.found[plane.Best][:count] {
		board := int(high[lane])<<8 | int(low[lane])
		dst[board] = max(dst[board], int(score))
	}
	if fish == 1 {
		return // the children have nothing left to eat
	}

	children, size := f.listBites(), f.sizes[fish-1]
	for done := 0; done < children; done += Width {
		room := f.levels[fish-1][0][size+done:][:Width] // the assembly checks no bounds
		makeChildren[fish](&nodes[0][first], &f.found, (*lanes)(f.list[done:]), &room[0])
	}
	f.sizes[fish-1] += children
	f.makeRoom(dst, fish-1, mostChildren)
}

// listBites turns the bits of the bites that need a node into their numbers, eight
// at a time and with no branch. It returns how many there are.
func (f *Frontier) listBites() (count int) {
	const eachByte = 0x0101010101010101
	first := uint64(0)
	for _, open := range f.found[plane.Open][:mostChildren/8] {
		binary.LittleEndian.PutUint64(f.list[count:count+8], first+positionsOfBits[open])
		count += bits.OnesCount8(open)
		first += 8 * eachByte
	}
	return count
}

var (
	// firstLanes has the mask of the first n lanes at Width-n.
	firstLanes = makeFirstLanes()
	// positionsOfBits has a byte for each set bit of its index.
	positionsOfBits = makePositionsOfBits()
)

func makeFirstLanes() (mask [2 * Width]uint8) {
	for lane := range Width {
		mask[lane] = 0xff
	}
	return mask
}

func makePositionsOfBits() (table [256]uint64) {
	for set := range table {
		for bit := 7; bit >= 0; bit-- {
			if set&(1<<bit) != 0 {
				table[set] = table[set]<<8 | uint64(bit)
			}
		}
	}
	return table
}
