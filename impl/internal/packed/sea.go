// Package packed holds both puzzles' states as nibbles in machine words, with
// the steps that advance them. It is the layout of bitpack. Memo, hybrid and
// the ladder build on it, so that each differs from bitpack by its own idea alone.
//
// Every index is masked to its array, so an invalid case can only give a
// meaningless answer.
package packed

import (
	"math/bits"

	"github.com/boardbench/boardbench/puzzle/shark"
)

// A Sea is a shark board in three words, with a nibble in each for every living
// fish, the first to move lowest. Sixteen fish and "empty" would not fit a
// nibble for each cell. The nibbles beyond the last fish are zero.
type Sea struct {
	cells    uint64
	headings uint64
	indexes  uint64 // each fish's number, less one
	bits     uint   // in use in each word
}

const (
	eachNibble  = 0x1111111111111111
	lowBits     = 7 * eachNibble
	goldenRatio = 0x9e3779b97f4a7c15
)

// NewSea packs b as it is after the first bite.
func NewSea(b *shark.Board) Sea {
	s := Sea{indexes: 0xfedcba9876543210, bits: 64}
	for cell, fish := range b {
		shift := ((fish.Number - 1) * 4) & 63
		s.cells |= uint64(cell) << shift
		s.headings |= uint64((fish.Direction-shark.Up)&7) << shift
	}
	s.headings |= 8 * eachNibble
	return s.Without(Place(b[0].Number-1) * 4)
}

// Hash mixes s into a word whose high bits are the best spread.
func (s Sea) Hash() uint64 { return ((s.cells * goldenRatio) ^ s.headings) * goldenRatio }

// NibblesEqualTo returns a word whose nibbles are 8 where those of word are nibble, and 0 elsewhere.
func NibblesEqualTo(nibble, word uint64) uint64 {
	differences := word ^ (nibble * eachNibble)
	return ^(((differences & lowBits) + lowBits) | differences | lowBits)
}

// A Place is where a fish's nibbles are in a Sea, in bits.
type Place uint8

// At finds the fish on cell. An empty cell has the number 0 and no heading.
// The last nibble is always free, so it stands for "none" without a branch.
func (s Sea) At(cell uint64) (place Place, number int, pose Pose) {
	const lastNibble = 1 << 63
	living := NibblesEqualTo(cell, s.cells) & s.headings
	place = Place(bits.TrailingZeros64(living|lastNibble) & 60)
	heading, index := (s.headings>>place)&15, (s.indexes>>place)&15
	return place, int(index + heading/8), Pose((heading << 4) | cell)
}

// Without returns s after the fish at place has been eaten.
func (s Sea) Without(place Place) Sea {
	later := ^uint64(0) << (place & 63)
	closeUp := func(word uint64) uint64 { return (word &^ later) | ((word >> 4) & later) }
	return Sea{closeUp(s.cells), closeUp(s.headings), closeUp(s.indexes), s.bits - 4}
}

// Moved returns s after every fish has moved, with the shark on the cell of hunter.
//
// The words rotate, so that the mover is always their lowest nibble. The next
// mover's cell is worked out apart from the swap, which lets the CPU start its
// look-up while the swap is still in flight. That gains more than its instructions cost.
func (s Sea) Moved(hunter Pose) Sea {
	move := &moves[hunter.Cell()]
	from := s.cells & 15
	for left := s.bits; left != 0; left -= 4 {
		pose := uint64(move[uint8((s.headings<<4)|from)])
		to := pose & 15
		change := from ^ to

		next := (s.cells >> 4) & 15
		nextIsDisplaced := ((next ^ to) - 1) >> 60
		from = next ^ (change & nextIsDisplaced)

		swapped := (NibblesEqualTo(to, s.cells) >> 3) | 1
		s.cells = bits.RotateLeft64(s.cells^(swapped*change), -4)
		s.headings = (s.headings >> 4) | ((pose >> 4) << 60)
	}
	s.cells >>= -s.bits & 63
	s.headings >>= -s.bits & 63
	return s
}
