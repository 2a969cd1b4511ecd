// Package packed stores the states of both puzzles as nibbles in machine words, and
// advances them. It is the data layout of bitpack. Memo, hybrid and the ladder build
// on it, so that each differs from bitpack only by its own idea.
//
// Every index is masked to its array, so an invalid case gets a meaningless
// answer but cannot panic.
package packed

import (
	"math/bits"

	"github.com/boardbench/boardbench/puzzle/shark"
)

// A Board is a shark board in three words. Each word has one nibble per living fish,
// in move order from the lowest. The nibbles beyond the last fish are zero.
//
// It is indexed by fish, not by cell, because a cell has 17 possible contents
// (16 fish or empty), which do not fit a nibble.
type Board struct {
	cells    uint64
	headings uint64 // as in CellHeading
	indexes  uint64 // each fish's number, minus one
	usedBits uint   // in each word
}

const (
	eachNibble  = 0x1111111111111111
	lowBits     = 7 * eachNibble
	goldenRatio = 0x9e3779b97f4a7c15 // the multiplier of Fibonacci hashing
)

// NewBoard packs from as it is after the first bite.
func NewBoard(from *shark.Board) Board {
	b := Board{indexes: 0xfedcba9876543210, usedBits: 64}
	for cell, fish := range from {
		shift := ((fish.Number - 1) * 4) & 63
		b.cells |= uint64(cell) << shift
		b.headings |= uint64((fish.Direction-shark.Up)&7) << shift
	}
	b.headings |= 8 * eachNibble
	return b.Without(BitOffset(from[0].Number-1) * 4)
}

// Hash returns a hash of b. Its high bits are the best distributed.
func (b Board) Hash() uint64 { return ((b.cells * goldenRatio) ^ b.headings) * goldenRatio }

// NibblesEqualTo returns a word with 8 in each nibble where word equals nibble, and 0 elsewhere.
func NibblesEqualTo(nibble, word uint64) uint64 {
	differences := word ^ (nibble * eachNibble)
	return ^(((differences & lowBits) + lowBits) | differences | lowBits)
}

// A BitOffset is the position of one fish's nibble in each word of a Board.
type BitOffset uint8

// FishAt returns the fish on cell. For an empty cell, the number and the heading are 0.
// The last nibble is always unused, so it can mean "no fish" without a branch.
func (b Board) FishAt(cell uint64) (offset BitOffset, number int, fishAt CellHeading) {
	const lastNibble = 1 << 63
	living := NibblesEqualTo(cell, b.cells) & b.headings
	offset = BitOffset(bits.TrailingZeros64(living|lastNibble) & 60)
	heading := (b.headings >> offset) & 15
	index := (b.indexes >> offset) & 15
	return offset, int(index + heading/8), CellHeading((heading << 4) | cell)
}

// Without returns b after the fish at offset has been eaten.
func (b Board) Without(offset BitOffset) Board {
	later := ^uint64(0) << (offset & 63)
	removeNibble := func(word uint64) uint64 { return (word &^ later) | ((word >> 4) & later) }
	return Board{removeNibble(b.cells), removeNibble(b.headings), removeNibble(b.indexes), b.usedBits - 4}
}

// Moved returns b after every fish has moved, with the shark on sharkAt's cell.
//
// The words rotate, so that the moving fish is always in the lowest nibble. The next
// fish's cell is computed separately from the swap, so that the CPU can start the next
// table look-up before the swap completes. That saves more than the extra instructions cost.
func (b Board) Moved(sharkAt CellHeading) Board {
	moveTable := &moves[sharkAt.Cell()]
	from := b.cells & 15
	for left := b.usedBits; left != 0; left -= 4 {
		fishAt := uint64(moveTable[uint8((b.headings<<4)|from)])
		to := fishAt & 15
		change := from ^ to

		next := (b.cells >> 4) & 15
		nextIsDisplaced := ((next ^ to) - 1) >> 60
		from = next ^ (change & nextIsDisplaced)

		swapped := (NibblesEqualTo(to, b.cells) >> 3) | 1
		b.cells = bits.RotateLeft64(b.cells^(swapped*change), -4)
		b.headings = (b.headings >> 4) | ((fishAt >> 4) << 60)
	}
	b.cells >>= -b.usedBits & 63
	b.headings >>= -b.usedBits & 63
	return b
}
