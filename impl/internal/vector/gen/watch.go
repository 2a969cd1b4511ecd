package main

import (
	. "github.com/mmcloughlin/avo/build"
	. "github.com/mmcloughlin/avo/operand"
)

// watch is Brent's cycle detection in every lane at once. Each game counts its
// own looks, and moves its mark at the first, second, fourth, eighth and so on.
func watch() {
	TEXT("watch", NOSPLIT, "func(position, mark "+positionType+", looks *[32]uint8, pieces int) (repeated uint32)")
	Pragma("noescape")
	Doc("watch returns the lanes whose first pieces pieces, at least 1, are as marked.",
		"A lane with no looks has no mark yet. It counts the look and moves marks that are due.")
	position, mark := Mem{Base: argument("position")}, Mem{Base: argument("mark")}
	looks, pieces := Mem{Base: argument("looks")}, argument("pieces")

	before := load(looks)
	after := addSaturate(before, splat(1))
	store(looks, after)
	due := equal(and(before, after), splat(0))
	differences := equal(before, splat(0))

	Label("piece")
	now, then := pieceAt(position), pieceAt(mark)
	for _, plane := range [][2]Mem{{now.cell, then.cell}, {now.facing, then.facing}, {now.above, then.above}} {
		current, marked := load(plane[0]), load(plane[1])
		VPOR(xor(current, marked), differences, differences)
		store(plane[1], choose(due, current, marked))
	}
	ADDQ(U32(pieceSize), position.Base)
	ADDQ(U32(pieceSize), mark.Base)
	DECQ(pieces)
	JNZ(LabelRef("piece"))

	Store(topBits(equal(differences, splat(0))).As32(), ReturnIndex(0))
	VZEROUPPER()
	RET()
}
