package main

import (
	"fmt"
	"slices"

	. "github.com/mmcloughlin/avo/build"
	. "github.com/mmcloughlin/avo/operand"
	. "github.com/mmcloughlin/avo/reg"
)

// listChildren turns the bits of e.open into e.list, eight at a time and with
// no branch, and returns how many there are.
func (e *expansion) listChildren() Register {
	var positions []byte
	for bits := range 256 {
		var set []byte
		for bit := range byte(8) {
			if bits>>bit&1 == 1 {
				set = append(set, bit)
			}
		}
		positions = append(positions, append(set, make([]byte, 8-len(set))...)...)
	}

	Comment("List the bites that need a node.")
	table, size := GP64(), GP64()
	LEAQ(constant("positionsOfBits", positions), table)
	XORL(size.As32(), size.As32())
	for first := 0; first < reach*width; first += 8 {
		bits, numbers := GP64(), GP64()
		MOVBLZX(e.open.Offset(first/8), bits.As32())
		MOVQ(Mem{Base: table}.Idx(bits, 8), numbers)
		ADDQ(constant(fmt.Sprint("eight", first), slices.Repeat([]byte{byte(first)}, 8)), numbers)
		MOVQ(numbers, e.list.Idx(size, 1))
		POPCNTL(bits.As32(), bits.As32())
		ADDQ(bits, size)
	}
	return size
}

// pushChildren builds each plane of 32 children by shuffling their parents'.
// Lanes past the last child get junk, which no step looks at.
func (e *expansion) pushChildren(children Register) {
	done := GP64()
	XORL(done.As32(), done.As32())
	Label("push")
	bites := load(e.list.Idx(done, 1))
	byBite := newPicker(bites, reach*width)
	store(e.in.hunter().Idx(done, 1), byBite.pick(e.hunters))
	store(e.in.score().Idx(done, 1), byBite.pick(e.scores))

	byLane := newPicker(and(bites, splat(width-1)), width)
	for i := range numFish {
		store(e.in.fish(i).Idx(done, 1), byLane.pick(e.heading[i]))
	}
	store(e.in.boardLow().Idx(done, 1), byLane.pick(e.board))
	store(e.in.boardHigh().Idx(done, 1), byLane.pick(e.board.Offset(width)))
	ADDQ(Imm(width), done)
	CMPQ(done, children)
	JLT(LabelRef("push"))
}

// A picker looks bytes up in an array longer than the 16 that lookUp reaches.
// It holds the indexes once for each 16, with the top bit set on those outside it.
type picker []Op

func newPicker(indexes Op, size int) (p picker) {
	for first := 0; first < size; first += 16 {
		p = append(p, addSaturate(xor(indexes, splat(byte(first))), splat(0x70)))
	}
	return p
}

func (p picker) pick(array Mem) (picked Op) {
	for i, indexes := range p {
		part := YMM()
		VBROADCASTI128(array.Offset(16*i), part)
		if found := lookUp(part, indexes); i == 0 {
			picked = found
		} else {
			picked = or(picked, found)
		}
	}
	return picked
}
