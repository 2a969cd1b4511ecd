package main

import (
	. "github.com/mmcloughlin/avo/build"
	. "github.com/mmcloughlin/avo/operand"
	. "github.com/mmcloughlin/avo/reg"
)

const (
	maxSize = 12
	stride  = 16 // from one row of a lane's board to the next
)

// survey folds each cell's four neighbours into one byte, so that a move needs
// one look-up however it bounces. It does a row at a time in half a register.
func survey() {
	TEXT("survey", NOSPLIT, "func(sides *[256]uint8, colors *[144]uint8, size int)")
	Pragma("noescape")
	Doc("survey fills sides for a board of the given size, 0 to 12.")
	sides, colors, size := Mem{Base: argument("sides")}, Mem{Base: argument("colors")}, argument("size")

	const open, red = 0x01, 0x10
	bitsByColor, limit, inside := XMM(), XMM(), XMM()
	VMOVDQU(table("bitsByColor", func(color int) byte { return [16]byte{open, open | red}[color] }), bitsByColor)
	VMOVD(size.(GPVirtual).As32(), limit)
	VPBROADCASTB(limit, limit)
	VPCMPGTB(table("columns", func(col int) byte { return byte(col) }), limit, inside)

	// bitsOf returns the bits of a row as a right-hand neighbour, with none off the board.
	bitsOf := func(row int) VecVirtual {
		bits, rowInside := XMM(), XMM()
		if row < 0 || row == maxSize {
			VPXOR(bits, bits, bits)
			return bits
		}
		if row < maxSize-1 {
			VMOVDQU(colors.Offset(row*maxSize), bits)
		} else { // sixteen bytes from here would run past the end
			VMOVDQU(colors.Offset(maxSize*maxSize-16), bits)
			VPSRLDQ(Imm(16-maxSize), bits, bits)
		}
		VPSHUFB(bits, bitsByColor, bits)
		VPCMPGTB(splat(byte(row)), limit, rowInside)
		VPAND(inside, bits, bits)
		VPAND(rowInside, bits, bits)
		return bits
	}

	above, here := bitsOf(-1), bitsOf(0)
	for row := range maxSize {
		below := bitsOf(row + 1)
		right, left, sum := XMM(), XMM(), XMM()
		VPSRLDQ(Imm(1), here, right)
		VPSLLDQ(Imm(1), here, left)
		VMOVDQA(below, sum)
		for _, neighbour := range []Op{above, left, right} {
			VPADDB(sum, sum, sum)
			VPOR(neighbour, sum, sum)
		}
		VMOVDQU(sum, sides.Offset(row*stride))
		above, here = here, below
	}
	RET()
}
