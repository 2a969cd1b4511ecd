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
}

// play has no board of stacks: a piece knows its cell and how many lie above
// it, so a move is the same few operations on every piece, with no scatter.
func play() {
	TEXT("play", NOSPLIT, "func(position "+positionType+", sides *[32][256]uint8, pieces, limit int, busy uint32) (played int, ended uint32)")
	Pragma("noescape")
	Doc("play moves the first pieces pieces, 4 to 10, for limit turns, at least 1, or until",
		"a game in a busy lane has ended. It returns the lanes that ended in the last turn.")
	first, sides := argument("position"), Mem{Base: argument("sides")}
	pieces, limit, busy := argument("pieces"), argument("limit"), Load(Param("busy"), GP32())
	end, mover, next, played := GP64(), GP64(), GP64(), GP64()
	IMUL3Q(U32(pieceSize), pieces, end)
	ADDQ(first, end)
	MOVQ(first, mover)
	XORL(played.As32(), played.As32())
	early := scratch(width)

	deepest := zero()
	around := YMM()
	gather(around, sides, Mem{Base: first})

	Label("move")
	m := decide(pieceAt(Mem{Base: mover}), around)

	Comment("The next mover's cell is settled first, so that its look-up overlaps this move.")
	LEAQ(Mem{Base: mover, Disp: pieceSize}, next)
	CMPQ(next, end)
	CMOVQEQ(first, next)
	nextCell, _ := m.carry(pieceAt(Mem{Base: next}))
	store(early, nextCell)

	for i := range maxPieces {
		if i >= minPieces {
			CMPQ(pieces, Imm(uint64(i)))
			JEQ(LabelRef("moved"))
		}
		Commentf("Piece %d.", i+1)
		VPMAXUB(m.apply(pieceAt(Mem{Base: first, Disp: i * pieceSize})), deepest, deepest)
	}
	Label("moved")
	gather(around, sides, early)
	MOVQ(next, mover)
	CMPQ(mover, first)
	JNE(LabelRef("move"))

	Comment("A game that ended in mid-turn has played on, but deepest remembers.")
	INCQ(played)
	ended := topBits(greater(deepest, splat(endHeight-2)))
	ANDL(busy, ended.As32())
	JNZ(LabelRef("done"))
	CMPQ(played, limit)
	JLT(LabelRef("move"))

	Label("done")
	Store(played, Return("played"))
	Store(ended.As32(), Return("ended"))
	VZEROUPPER()
	RET()
}

// gather sets each lane of result to that lane's sides[cell]. AVX2 cannot
// gather bytes, and two chains of inserts beat its gather of words.
func gather(result VecVirtual, sides, cells Mem) {
	Comment("Look up what is around the mover, lane by lane.")
	halves := [2]VecVirtual{XMM(), XMM()}
	for _, half := range halves {
		VPXOR(half, half, half)
	}
	for i := range width / 2 {
		for h, half := range halves {
			lane, cell := h*width/2+i, GP64()
			MOVBLZX(cells.Offset(lane), cell.As32())
			VPINSRB(Imm(uint64(i)), sides.Offset(lane*256).Idx(cell, 1), half, half)
		}
	}
	VINSERTI128(Imm(1), halves[1], halves[0].AsY(), result)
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
	m.flip = and(m.count, m.red)
	return m
}

// carry returns p's cell after the move, and how many pieces are above it once
// the moved ones are lifted off. That is negative exactly if p is one of them.
func (m move) carry(p piece) (cell, lifted VecVirtual) {
	old := load(p.cell)
	lifted = sub(p.above, and(equal(old, m.from), m.count))
	return choose(lifted, m.to, old), lifted
}

// apply updates p, and returns how many pieces are now above it.
func (m move) apply(p piece) Op {
	old, above := load(p.cell), load(p.above)
	lifted := sub(above, and(equal(old, m.from), m.count))
	store(p.cell, choose(lifted, m.to, old))
	stayed := add(lifted, and(equal(old, m.to), m.count))
	carried := add(xor(above, m.red), m.flip) // above on white, count-1-above on red
	result := choose(lifted, carried, stayed)
	store(p.above, result)
	return result
}
