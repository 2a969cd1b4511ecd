package main

import (
	"encoding/binary"

	. "github.com/mmcloughlin/avo/build"
	. "github.com/mmcloughlin/avo/operand"
)

// plant turns boards into search nodes. A board lists each cell's fish and a
// node each fish's pose, so the loop inverts a permutation, which AVX2 cannot
// scatter: it makes all sixteen poses at once and then stores them one by one.
func plant() {
	TEXT("plant", NOSPLIT, "func(nodes "+nodesType+", at int, src *uint8, next int, best []int) (planted, end int)")
	Pragma("noescape")
	Doc("plant reads boards from src, which is board next of len(best), until it has made",
		"32 nodes from at on or none is left. It sets their entries of best to the first bite.")
	const boardSize = 2 * numFish
	out := loadNodes()
	src, next := Mem{Base: argument("src")}, argument("next")
	best, end := Mem{Base: Load(Param("best").Base(), GP64())}, Load(Param("best").Len(), GP64())
	planted := GP64()
	XORL(planted.As32(), planted.As32())
	offsets := scratch(2 * width)
	poses := offsets.Offset(width)

	Label("board")
	number, direction := GP64(), GP64()
	MOVBLZX(src, number.As32())
	MOVBLZX(src.Offset(1), direction.As32())
	MOVQ(number, best.Idx(next, 8))
	Comment("From the corner, only directions 5, 6 and 7 stay on the board.")
	SUBL(Imm(5), direction.As32())
	CMPL(direction.As32(), Imm(3))
	JAE(LabelRef("skip"))

	Comment("Each cell's 16 bits give the offset of its fish's plane, and that fish's pose.")
	fromZero, headings := sub(src, splat(1)), YMM()
	store(offsets, binaryOp(VPMULLW)(and(fromZero, words("indexMask", func(int) uint16 { return 15 })), words("planeSize", func(int) uint16 { return planeSize })))
	VPSRLW(Imm(4), and(fromZero, words("directionMask", func(int) uint16 { return 7 << 8 })), headings)
	store(poses, or(headings, words("liveCells", func(cell int) uint16 { return liveFlag<<4 | uint16(cell) })))
	for cell := range numFish {
		offset, pose := GP64(), GP32()
		MOVWLZX(offsets.Offset(2*cell), offset.As32())
		MOVBLZX(poses.Offset(2*cell), pose)
		MOVB(pose.As8(), out.Idx(offset, 1))
		if cell == 0 {
			MOVB(pose.As8(), out.hunter())
		}
	}
	MOVB(number.As8(), out.score())
	index := GP64()
	MOVQ(next, index)
	MOVB(index.As8(), out.boardLow())
	SHRQ(Imm(8), index)
	MOVB(index.As8(), out.boardHigh())
	INCQ(out.Base)
	INCQ(planted)

	Label("skip")
	ADDQ(Imm(boardSize), src.Base)
	INCQ(next)
	CMPQ(next, end)
	JGE(LabelRef("done"))
	CMPQ(planted, Imm(width))
	JLT(LabelRef("board"))

	Label("done")
	Store(planted, Return("planted"))
	Store(next, Return("end"))
	VZEROUPPER()
	RET()
}

// words returns a constant with 16 bits for each cell.
func words(name string, word func(cell int) uint16) Mem {
	var data []byte
	for cell := range numFish {
		data = binary.LittleEndian.AppendUint16(data, word(cell))
	}
	return constant(name, data)
}
