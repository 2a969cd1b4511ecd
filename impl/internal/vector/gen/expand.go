package main

import (
	. "github.com/mmcloughlin/avo/build"
	. "github.com/mmcloughlin/avo/operand"
	. "github.com/mmcloughlin/avo/reg"
)

// reach is the most cells on a shark's ray, and so the most children of a node.
const reach = side - 1

// An expansion is where one search step keeps its vectors. A bite is a lane
// and a distance, and is numbered lane + width*(distance-1).
type expansion struct {
	in      nodes
	shark   Mem
	cell    [numFish]Mem
	heading [numFish]Mem // in the high nibble; bite makes it a whole pose
	board   Mem          // the low bytes, then the high
	best    Mem          // of each lane's bites

	hunters, scores Mem // by bite
	open            Mem // a bit for each bite that leaves the shark facing the board
	list            Mem // those bites' numbers
	indexes         Mem // board, as 16-bit words
}

func expand() {
	TEXT("expand", 0, "func(nodes "+nodesType+", at, count int, best []int) (children int)")
	Pragma("noescape")
	Doc("expand moves the fish of count nodes from at on, 1 to 32, tries every bite, and raises",
		"best[board]. It replaces the nodes by their children, in a window of 96, and counts those.")
	e := newExpansion()
	e.swim()
	e.bite()
	children := e.listChildren()
	e.raiseBest()
	e.pushChildren(children)
	Store(children, Return("children"))
	VZEROUPPER()
	RET()
}

func newExpansion() *expansion {
	const vectors = 2*numFish + 3*reach + 8
	free := scratch(vectors * width)
	take := func(vectors int) Mem {
		taken := free
		free = free.Offset(vectors * width)
		return taken
	}
	e := &expansion{
		in: loadNodes(), shark: take(1), board: take(2), best: take(1), open: take(1), indexes: take(2),
		hunters: take(reach), scores: take(reach), list: take(reach + 1),
	}
	for i := range numFish {
		e.heading[i], e.cell[i] = take(1), take(1)
	}
	return e
}

// bite finds the fish on each cell of the shark's ray.
func (e *expansion) bite() {
	Comment("Walk the ray. A cell off the board is 0xff, which matches no fish.")
	heading := highNibble(e.in.hunter())
	way, step := lookUp(bitByHeading(), heading), lookUp(offsetByHeading(), heading)
	var ray, prey [reach]VecVirtual
	at := and(e.in.hunter(), splat(0x0f))
	for k := range reach {
		offBoard := equal(and(lookUp(exitsByCell(), at), way), splat(0))
		at = or(and(add(at, step), splat(0x0f)), offBoard)
		ray[k], prey[k] = at, zero()
	}

	Comment("Pick the heading and index of the living fish on each of those cells.")
	for i := range numFish {
		cell, heading := load(e.cell[i]), and(e.heading[i], splat(0xf0))
		store(e.heading[i], or(heading, cell))
		tagged, living := or(heading, splat(byte(i))), choose(heading, cell, splat(0x10))
		for k := range reach {
			prey[k] = choose(equal(living, ray[k]), tagged, prey[k])
		}
	}

	Comment("Score the bites. A shark left facing the wall needs no node.")
	best, active := zero(), GP64()
	MOVQ(I32(-1), active)
	BZHIQ(argument("count"), active, active)
	for k := range reach {
		score := add(add(and(prey[k], splat(0x0f)), splat(1)), e.in.score())
		store(e.scores.Offset(k*width), score)
		store(e.hunters.Offset(k*width), or(ray[k], and(prey[k], splat(0xf0))))
		best = choose(prey[k], maximum(best, score), best)
		ahead := and(lookUp(exitsByCell(), ray[k]), lookUp(bitByHeading(), highNibble(prey[k])))
		open := topBits(equal(ahead, splat(0)))
		ANDNL(active.As32(), open.As32(), open.As32())
		MOVL(open.As32(), e.open.Offset(k*width/8))
	}
	store(e.best, best)
}

func (e *expansion) raiseBest() {
	Comment("Keep the boards' indexes, as planes for the children and as words for the loop.")
	low, high := load(e.in.boardLow()), load(e.in.boardHigh())
	store(e.board, low)
	store(e.board.Offset(width), high)
	const inOrder = 0b11_01_10_00 // unpacking takes alternate quarters
	VPERMQ(Imm(inOrder), low, low)
	VPERMQ(Imm(inOrder), high, high)
	store(e.indexes, binaryOp(VPUNPCKLBW)(low, high))
	store(e.indexes.Offset(width), binaryOp(VPUNPCKHBW)(low, high))

	best, lane := Mem{Base: Load(Param("best").Base(), GP64())}, argument("count")
	Label("raise")
	board, score := GP64(), GP64()
	MOVWLZX(e.indexes.Idx(lane, 2).Offset(-2), board.As32())
	MOVBLZX(e.best.Idx(lane, 1).Offset(-1), score.As32())
	CMPQ(best.Idx(board, 8), score)
	CMOVQGT(best.Idx(board, 8), score)
	MOVQ(score, best.Idx(board, 8))
	DECQ(lane)
	JNZ(LabelRef("raise"))
}
