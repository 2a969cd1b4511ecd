package main

import (
	. "github.com/mmcloughlin/avo/build"
	. "github.com/mmcloughlin/avo/operand"
)

// plant turns boards into search nodes. A board lists each cell's fish and a
// node each fish's pose, so the loop inverts a permutation, which AVX2 cannot
// scatter: it makes all sixteen poses at once and then stores them one by one.
func plant() {
	TEXT("plant", NOSPLIT, "func("+nodeParams+", src *uint8, next, want int, best []int) (planted, end int)")
	Pragma("noescape")
	Doc("plant reads boards from src, which is board next of len(best), until it has made",
		"want nodes or none is left. It sets their entries of best to the first bite.")
	const boardSize = 2 * numFish
	out := loadNodes()
	src, next := Mem{Base: argument("src")}, argument("next")
	best, end := Mem{Base: Load(Param("best").Base(), GP64())}, Load(Param("best").Len(), GP64())
	want, planted := argument("want"), GP64()
	XORL(planted.As32(), planted.As32())
	pairs := scratch(width)

	Label("board")
	number, direction := GP64(), GP64()
	MOVBLZX(src, number.As32())
	MOVBLZX(src.Offset(1), direction.As32())
	MOVQ(number, best.Idx(next, 8))
	Comment("From the corner, only directions 5, 6 and 7 stay on the board.")
	SUBL(Imm(5), direction.As32())
	CMPL(direction.As32(), Imm(3))
	JAE(LabelRef("skip"))

	Comment("Each 16-bit pair becomes the fish's index and its pose.")
	fromZero, headings := and(sub(src, splat(1)), pair("indexAndDirection", func(int) (byte, byte) { return 15, 7 })), YMM()
	VPSLLW(Imm(4), fromZero, headings)
	isHigh := pair("highBytes", func(int) (byte, byte) { return 0, 0xff })
	cells := pair("liveCells", func(cell int) (byte, byte) { return 0, liveFlag<<4 | byte(cell) })
	store(pairs, or(choose(load(isHigh), headings, fromZero), cells))

	node := GP64()
	LEAQ(out.fishOf(planted), node)
	for cell := range numFish {
		index, pose := GP64(), GP32()
		MOVBLZX(pairs.Offset(2*cell), index.As32())
		MOVBLZX(pairs.Offset(2*cell+1), pose)
		MOVB(pose.As8(), Mem{Base: node, Index: index, Scale: 1})
		if cell == 0 {
			MOVB(pose.As8(), out.hunter.Idx(planted, 1))
			MOVB(number.As8(), out.score.Idx(planted, 1))
		}
	}
	MOVQ(next, out.board.Idx(planted, 8))
	INCQ(planted)

	Label("skip")
	ADDQ(Imm(boardSize), src.Base)
	INCQ(next)
	CMPQ(next, end)
	JGE(LabelRef("done"))
	CMPQ(planted, want)
	JLT(LabelRef("board"))

	Label("done")
	Store(planted, Return("planted"))
	Store(next, Return("end"))
	VZEROUPPER()
	RET()
}

// pair returns a constant with two bytes for each cell.
func pair(name string, bytes func(cell int) (low, high byte)) Mem {
	var data []byte
	for cell := range numFish {
		low, high := bytes(cell)
		data = append(data, low, high)
	}
	return constant(name, data)
}
