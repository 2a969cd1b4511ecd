// Package packed holds both puzzles' states as nibbles in machine words, with
// the steps that advance them. It is the layout of bitpack; memo and hybrid
// build on it, so that each differs from bitpack by its own idea alone.
//
// Every index is masked to its array, so an invalid case can only give a
// meaningless answer.
package packed

import (
	"math/bits"

	"github.com/boardbench/boardbench/puzzle/shark"
)

// A Pose is a byte that holds a cell in its low nibble and a heading in its
// high one: 8 to 15 for the directions, or 0 for a fish that has been eaten.
type Pose uint8

const alive Pose = 0x80

// NewPose returns the pose of a living fish.
func NewPose(cell int, d shark.Direction) Pose { return alive | Pose(d-shark.Up)<<4 | Pose(cell) }

// Cell returns the cell of p.
func (p Pose) Cell() uint64 { return uint64(p & 15) }

// Ray returns the cells ahead of p, nearest first, a byte each. Each byte is
// a living Pose, so that the word is zero exactly when no cell is left.
func (p Pose) Ray() uint32 { return rays[p] }

// Onward returns 1 if p has a cell ahead and 0 if not, for code that must not branch.
func (p Pose) Onward() uint { return uint(Pose(rays[p]) / alive) }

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
	eachNibble = 0x1111111111111111
	lowBits    = 7 * eachNibble
)

// NewSea packs b as it is after the first bite.
func NewSea(b *shark.Board) Sea {
	s := Sea{indexes: 0xfedcba9876543210, bits: 64}
	for cell, fish := range b {
		shift := (fish.Number - 1) * 4 & 63
		s.cells |= uint64(cell) << shift
		s.headings |= uint64((fish.Direction-shark.Up)&7) << shift
	}
	s.headings |= 8 * eachNibble
	return s.Without(Place(b[0].Number-1) * 4)
}

// Poses returns the pose of each fish, in the order of their numbers.
func (s Sea) Poses() (poses [shark.Cells]Pose) {
	for place := uint(0); place < s.bits; place += 4 {
		poses[s.indexes>>(place&63)&15] = Pose(s.headings>>(place&63)<<4 | s.cells>>(place&63)&15)
	}
	return poses
}

// Hash mixes s into a word whose high bits are the best spread.
func (s Sea) Hash() uint64 {
	const goldenRatio = 0x9e3779b97f4a7c15
	return (s.cells*goldenRatio ^ s.headings) * goldenRatio
}

// on returns a word whose nibbles are 8 where the cell is cell, and 0 elsewhere.
func (s Sea) on(cell uint64) uint64 {
	differences := s.cells ^ cell*eachNibble
	return ^((differences&lowBits + lowBits) | differences | lowBits)
}

// A Place is where a fish's nibbles are in a Sea, in bits.
type Place uint8

// At finds the fish on cell. An empty cell has the number 0 and no heading.
// The last nibble is always free, so it stands for "none" without a branch.
func (s Sea) At(cell uint64) (place Place, number int, pose Pose) {
	place = Place(bits.TrailingZeros64(s.on(cell)&s.headings|1<<63) & 60)
	heading := s.headings >> place & 15
	return place, int(s.indexes>>place&15 + heading>>3), Pose(heading<<4 | cell)
}

// Without returns s after the fish at place has been eaten.
func (s Sea) Without(place Place) Sea {
	later := ^uint64(0) << (place & 63)
	closeUp := func(word uint64) uint64 { return word&^later | word>>4&later }
	return Sea{closeUp(s.cells), closeUp(s.headings), closeUp(s.indexes), s.bits - 4}
}

// Swum returns s after every fish has moved, with the shark on the cell of hunter.
//
// The words rotate, so that the mover is always their lowest nibble. The next
// mover's cell is worked out apart from the swap, which lets the CPU start its
// look-up while the swap is still in flight.
func (s Sea) Swum(hunter Pose) Sea {
	turn := &turns[hunter.Cell()]
	from := s.cells & 15
	for left := s.bits; left != 0; left -= 4 {
		pose := uint64(turn[uint8(s.headings<<4|from)])
		to := pose & 15
		change := from ^ to

		next := s.cells >> 4 & 15
		from = next ^ change&(((next^to)-1)>>60)

		s.cells = bits.RotateLeft64(s.cells^(s.on(to)>>3|1)*change, -4)
		s.headings = s.headings>>4 | pose>>4<<60
	}
	s.cells >>= -s.bits & 63
	s.headings >>= -s.bits & 63
	return s
}

var (
	// turns gives a fish's pose after its move, by the shark's cell and its pose before.
	turns = makeTurns()
	rays  = makeRays()
)

func makeTurns() (table [shark.Cells][256]Pose) {
	for hunter := range table {
		for cell := range shark.Cells {
			for start := shark.Up; start <= shark.UpRight; start++ {
				for d := start; ; d = d.Turned() {
					if next, ok := d.From(cell); ok && next != hunter {
						table[hunter][NewPose(cell, start)] = NewPose(next, d)
						break
					}
				}
			}
		}
	}
	return table
}

func makeRays() (table [256]uint32) {
	for start := range shark.Cells {
		for d := shark.Up; d <= shark.UpRight; d++ {
			shift := 0
			for cell, ok := d.From(start); ok; cell, ok = d.From(cell) {
				table[NewPose(start, d)] |= uint32(NewPose(cell, d)) << shift
				shift += 8
			}
		}
	}
	return table
}
