package main

import (
	. "github.com/mmcloughlin/avo/build"
	. "github.com/mmcloughlin/avo/operand"
	. "github.com/mmcloughlin/avo/reg"
)

// A position is four vectors for each piece, as table.go describes them.
const (
	positionType = "*[10][4][32]uint8"
	minPieces    = 4
	maxPieces    = 10
	pieceSize    = 4 * width
	endHeight    = 4
)

type piece struct{ cell, facing, above, axis Mem }

func pieceAt(m Mem) piece {
	return piece{m, m.Offset(width), m.Offset(2 * width), m.Offset(3 * width)}
}

// A move is one piece's move in every lane.
type move struct {
	from, to Op
	count    Op // how many pieces move: 0 if blocked both ways
	red      Op // a mask
	flip     Op // count where red, else 0

	moverAbove Op // afterwards
}

// play has no board of stacks: a piece knows its cell and how many lie above
// it, so a move is the same few operations on every piece, with no scatter.
//
// Each move writes every piece's cell and above one place down, and the mover's
// last. So the mover is always first, and after a turn all are back in order.
func play() {
	TEXT("play", NOSPLIT, "func(position "+positionType+", sides *[32][256]uint8, pieces, limit int, busy uint32) (played int, ended uint32)")
	Pragma("noescape")
	Doc("play moves the first pieces pieces, 4 to 10, for limit turns, at least 1, or until",
		"a game in a busy lane has ended. It returns the lanes that ended in the last turn.")
	first, sides := argument("position"), Mem{Base: argument("sides")}
	pieces, limit, busy := argument("pieces"), argument("limit"), Load(Param("busy"), GP32())
	place := func(i int) piece { return pieceAt(Mem{Base: first, Disp: i * pieceSize}) }
	last, own, played := GP64(), GP64(), GP64()
	IMUL3Q(U32(pieceSize), pieces, last)
	LEAQ(Mem{Base: first, Index: last, Scale: 1, Disp: -pieceSize}, last)
	XORL(played.As32(), played.As32())
	deepest := zero()

	Label("turn")
	MOVQ(first, own) // facing and axis do not rotate
	Label("move")
	mover := pieceAt(Mem{Base: own})
	mover.cell, mover.above = place(0).cell, place(0).above
	m := decide(mover, gather(sides, mover.cell))
	for i := 1; i < maxPieces; i++ {
		if i >= minPieces {
			CMPQ(pieces, Imm(uint64(i)))
			JEQ(LabelRef("moved"))
		}
		Commentf("The piece %d places after the mover.", i)
		VPMAXUB(m.apply(place(i), place(i-1)), deepest, deepest)
	}
	Label("moved")
	store(pieceAt(Mem{Base: last}).cell, m.to)
	store(pieceAt(Mem{Base: last}).above, m.moverAbove)
	ADDQ(U32(pieceSize), own)
	CMPQ(own, last)
	JLS(LabelRef("move"))

	Comment("A game that ended in mid-turn has played on, but deepest remembers.")
	INCQ(played)
	ended := topBits(greater(deepest, splat(endHeight-2)))
	ANDL(busy, ended.As32())
	JNZ(LabelRef("done"))
	CMPQ(played, limit)
	JLT(LabelRef("turn"))

	Label("done")
	Store(played, Return("played"))
	Store(ended.As32(), Return("ended"))
	VZEROUPPER()
	RET()
}

// gather returns each lane's sides[cell]. AVX2 cannot gather bytes, and its
// gather of 32-bit words is slow. So each lane loads the word in which its byte
// is already in the right place, and blends merge them. A word never leaves
// sides: the first lane's byte is first in its word, and the last lane's last.
func gather(sides, cells Mem) Op {
	Comment("Look up what is around the mover, lane by lane.")
	var byPlace [4]VecVirtual // in the word
	for lane := range width {
		cell, word, place := GP64(), YMM(), lane%4
		MOVBLZX(cells.Offset(lane), cell.As32())
		VPBROADCASTD(sides.Offset(lane*256-place).Idx(cell, 1), word)
		if byPlace[place] != nil {
			VPBLENDD(Imm(1<<(lane/4)), word, byPlace[place], word)
		}
		byPlace[place] = word
	}
	odd := load(table("oddLanes", func(lane int) byte { return byte(lane%2) * 0xff }))
	low, high := choose(odd, byPlace[1], byPlace[0]), choose(odd, byPlace[3], byPlace[2])
	const oddPairs = 0b10101010
	VPBLENDW(Imm(oddPairs), high, low, low)
	return low
}

// decide bounces p where it must, and works out its move.
func decide(p piece, around Op) move {
	Comment("Bounce off blue or the edge, and look again.")
	bounce := equal(and(around, p.facing), splat(0))
	facing := xor(and(bounce, p.axis), p.facing)
	store(p.facing, facing)
	ahead := and(around, facing)

	stepByBit := table("stepByBit", func(bit int) byte { return [16]byte{1: 1, 2: 256 - 1, 4: 256 - stride, 8: stride}[bit] })
	m := move{from: load(p.cell), red: equal(ahead, facing)}
	m.to = add(lookUp(stepByBit, and(ahead, splat(0x0f))), m.from)
	m.count = unless(equal(ahead, splat(0)), add(p.above, splat(1)))
	m.flip, m.moverAbove = and(m.count, m.red), unless(m.red, p.above)
	return m
}

// apply writes p as it is after the move to next, and returns how many pieces are then above it.
func (m move) apply(p, next piece) Op {
	cell, above := load(p.cell), load(p.above)
	// With the moved pieces lifted off, this is negative exactly if p is one of them.
	lifted := sub(above, and(equal(cell, m.from), m.count))
	store(next.cell, choose(lifted, m.to, cell))
	stayed := add(lifted, and(equal(cell, m.to), m.count))
	carried := add(xor(above, m.red), m.flip) // above on white, count-1-above on red
	result := choose(lifted, carried, stayed)
	store(next.above, result)
	return result
}
