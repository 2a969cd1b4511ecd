package main

import (
	"fmt"

	. "github.com/mmcloughlin/avo/build"
	. "github.com/mmcloughlin/avo/operand"
	. "github.com/mmcloughlin/avo/reg"
)

const (
	reach = side - 1 // the most cells on a shark's ray

	// inRegisters is how many fish's cells stay in registers while they swim.
	// The other registers are needed for a fish's turn.
	inRegisters = 9
)

// An expansion is the state of the generator of one search step. The nodes are
// transposed, so that a vector holds one fish of 32 nodes.
type expansion struct {
	nodes
	cell    [numFish]Op
	heading [numFish]Mem // in the high nibble; the low one is junk
	spill   Mem          // for transpose
	parents nodes        // the nodes after the fish have moved
	child   [reach]struct {
		hunter, score Mem
		lanes         Mem // a bit for each lane whose child needs a step of its own
	}
}

func expand() {
	TEXT("expand", 0, "func("+nodeParams+", count int, best []int) (children int)")
	Pragma("noescape")
	Doc("expand moves the fish of the first count nodes, 1 to 32, tries every bite, and",
		"raises best[board]. It replaces the nodes by their children, and counts those.")
	e := newExpansion()
	e.unpack()
	e.swim()
	e.bite()
	e.pack()
	e.raiseBest()
	Store(e.pushChildren(), Return("children"))
	VZEROUPPER()
	RET()
}

func newExpansion() *expansion {
	const vectors = 4*numFish + 1 + 8 + 3*reach
	free := scratch(vectors * width)
	take := func(vectors int) Mem {
		taken := free
		free = free.Offset(vectors * width)
		return taken
	}
	e := &expansion{nodes: loadNodes(), spill: take(numFish)}
	e.parents = nodes{fish: take(numFish), score: take(1), board: take(8)}
	for i := range numFish {
		e.heading[i], e.cell[i] = take(1), take(1)
		if i >= numFish-inRegisters {
			e.cell[i] = YMM()
		}
	}
	for i := range e.child {
		e.child[i].hunter, e.child[i].score, e.child[i].lanes = take(1), take(1), take(1)
	}
	return e
}

func (e *expansion) unpack() {
	Comment("Transpose the nodes into a vector for each fish.")
	transpose(func(i int) Op {
		both := YMM()
		VBROADCASTI128(e.fish.Offset(i*numFish), both)
		VINSERTI128(Imm(1), e.fish.Offset((i+width/2)*numFish), both, both)
		return both
	}, e.spill, func(i int, poses VecVirtual) { store(e.heading[i], poses) })
	for i, cell := range e.cell {
		assign(cell, func(to Op) { VPAND(splat(0x0f), load(e.heading[i]), to) })
	}
}

// assign has compute write to a register, and stores that if to is memory.
func assign(to Op, compute func(to Op)) {
	if !IsMem(to) {
		compute(to)
		return
	}
	result := YMM()
	compute(result)
	store(to, result)
}

func (e *expansion) swim() {
	// Setting bit 4 keeps the gap from a fish positive, as lookUp needs.
	shark := e.spill
	store(shark, or(and(e.hunter, splat(0x0f)), splat(0x10)))
	for mover := range numFish {
		Commentf("Fish %d turns.", mover+1)
		from := inRegister(e.cell[mover])
		open := and(lookUp(exitsByCell(), from), lookUp(safeByGap(), sub(shark, from)))
		way := firstFrom(open, lookUp(bitByHeading(), highNibble(e.heading[mover])))
		move := or(lookUp(moveByBit("moveByLowBit", 0), way), lookUp(moveByBit("moveByHighBit", 4), highNibble(way)))
		store(e.heading[mover], move)
		to := and(add(from, move), splat(0x0f))

		Comment("The fish on its new cell takes its old one. The next to move goes first.")
		for i := 1; i < numFish; i++ {
			cell := e.cell[(mover+i)%numFish]
			old := inRegister(cell)
			assign(cell, func(result Op) { VPBLENDVB(equal(old, to), from, old, result) })
		}
		store(e.cell[mover], to)
	}
}

// firstFrom returns the first direction in open, counting round from the
// single direction in start. Subtracting start borrows from exactly that bit;
// a borrow that runs off the top comes in again at the bottom. If either set
// is empty so is the result, which is how an eaten fish stays where it is.
func firstFrom(open, start Op) VecVirtual {
	notStart := xor(start, splat(0xff))
	noBorrow := equal(addSaturate(open, notStart), splat(0xff))
	return unless(sub(add(open, notStart), noBorrow), open)
}

// bite finds the fish on each cell of the shark's ray.
func (e *expansion) bite() {
	Comment("Walk the ray. A cell off the board is 0xff, which matches no fish.")
	heading := highNibble(e.hunter)
	way, step := lookUp(bitByHeading(), heading), lookUp(offsetByHeading(), heading)
	at := and(e.hunter, splat(0x0f))
	for _, child := range e.child {
		offBoard := equal(and(lookUp(exitsByCell(), at), way), splat(0))
		at = or(and(add(at, step), splat(0x0f)), offBoard)
		store(child.hunter, at)
	}

	Comment("Pick the heading and index of the fish on each of those cells.")
	var prey [reach]VecVirtual
	for k := range prey {
		prey[k] = zero()
	}
	for i := range numFish {
		cell, heading := inRegister(e.cell[i]), and(e.heading[i], splat(0xf0))
		store(e.heading[i], or(heading, cell))
		tagged := or(heading, splat(byte(i)))
		for k, child := range e.child {
			VPBLENDVB(equal(cell, child.hunter), tagged, prey[k], prey[k])
		}
	}

	Comment("Score the bites. A shark left facing the wall needs no node.")
	best := zero()
	for k, child := range e.child {
		score := add(add(and(prey[k], splat(0x0f)), splat(1)), e.score)
		store(child.score, score)
		best = choose(prey[k], maximum(best, score), best)
		at := load(child.hunter)
		ahead := and(lookUp(exitsByCell(), at), lookUp(bitByHeading(), highNibble(prey[k])))
		MOVL(topBits(equal(ahead, splat(0))).As32(), child.lanes)
		store(child.hunter, or(at, and(prey[k], splat(0xf0))))
	}
	store(e.parents.score, best)
}

func (e *expansion) pack() {
	Comment("Transpose back, and copy the boards' indexes before children overwrite them.")
	transpose(func(i int) Op { return load(e.heading[i]) }, e.spill, func(i int, both VecVirtual) {
		VMOVDQU(both.AsX(), e.parents.fish.Offset(i*numFish))
		VEXTRACTI128(Imm(1), both, e.parents.fish.Offset((i+width/2)*numFish))
	})
	for at := 0; at < 8*width; at += width {
		store(e.parents.board.Offset(at), load(e.board.Offset(at)))
	}
}

func (e *expansion) raiseBest() {
	best := Mem{Base: Load(Param("best").Base(), GP64())}
	lane := argument("count")
	Label("raise")
	board, score := GP64(), GP64()
	MOVQ(e.board.Idx(lane, 8).Offset(-8), board)
	MOVBLZX(e.parents.score.Idx(lane, 1).Offset(-1), score.As32())
	old := GP64()
	MOVQ(best.Idx(board, 8), old)
	CMPQ(old, score)
	CMOVQGT(old, score)
	MOVQ(score, best.Idx(board, 8))
	DECQ(lane)
	JNZ(LabelRef("raise"))
}

func (e *expansion) pushChildren() Register {
	count, size := argument("count"), GP64()
	XORL(size.As32(), size.As32())
	for k, child := range e.child {
		Commentf("Push the children that bit at distance %d.", k+1)
		again, done := fmt.Sprintf("push%d", k+1), fmt.Sprintf("pushed%d", k+1)
		lanes := GP64()
		MOVL(child.lanes, lanes.As32())
		NOTL(lanes.As32())
		BZHIQ(count, lanes, lanes)
		JZ(LabelRef(done))

		Label(again)
		lane, fish, word := GP64(), XMM(), GP64()
		TZCNTL(lanes.As32(), lane.As32())
		VMOVDQU(e.parents.fishOf(lane), fish)
		VMOVDQU(fish, e.fishOf(size))
		MOVQ(e.parents.board.Idx(lane, 8), word)
		MOVQ(word, e.board.Idx(size, 8))
		MOVBLZX(child.hunter.Idx(lane, 1), word.As32())
		MOVB(word.As8(), e.hunter.Idx(size, 1))
		MOVBLZX(child.score.Idx(lane, 1), word.As32())
		MOVB(word.As8(), e.score.Idx(size, 1))
		INCQ(size)
		BLSRL(lanes.As32(), lanes.As32())
		JNZ(LabelRef(again))
		Label(done)
	}
	return size
}
