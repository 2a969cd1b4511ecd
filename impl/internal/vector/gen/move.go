package main

import (
	. "github.com/boardbench/boardbench/impl/internal/vector/gen/simd"
	"github.com/boardbench/boardbench/impl/internal/vector/plane"
	"github.com/boardbench/boardbench/puzzle/stacks"
)

// stepOf is what a move adds to a cell.
var stepOf = [TableSize]int{stacks.Right: 1, stacks.Left: -1, stacks.Up: -stacks.MaxSize, stacks.Down: stacks.MaxSize}

// move moves one piece in every lane.
//
// There is no board of stacks: a piece knows its cell and its depth, so a move is
// the same few operations on every piece, with no scatter. Each piece's cell and
// depth are written one plane down, and the mover's last. So the mover is always
// first, and after a turn all are back in order.
func (g *group) move(around Vector) {
	cell := func(piece int) Address { return g.Plane(plane.Cell + piece) }
	depth := func(piece int) Address { return g.Plane(plane.Depth + piece) }

	Comment("Work out what does not depend on the board.")
	direction, from, moverDepth := At(g.direction), At(cell(0)), At(depth(0))
	step := LookUp(byDirection(func(d stacks.Direction) byte { return byte(stepOf[d]) }), direction)
	reversed := LookUp(byDirection(func(d stacks.Direction) byte { return byte(d.Reversed()) }), direction)
	next, nextDepth := At(cell(1)), At(depth(1))
	nextSharesCell := Equal(next, from)
	nextIsCarried := And(nextSharesCell, Less(LowNibble(nextDepth), LowNibble(moverDepth)))

	Comment("Bounce off blue or the edge. The next mover's cell comes first, as its look-up waits for it.")
	sideByDirection := byDirection(plane.Side)
	ahead, behind := And(around, LookUp(sideByDirection, direction)), And(around, LookUp(sideByDirection, reversed))
	bounces := IsZero(ahead)
	to := Choose(bounces, Choose(IsZero(behind), from, Sub(from, step)), Add(from, step))
	Store(cell(0), Choose(nextIsCarried, to, next))
	Store(g.direction, Choose(bounces, reversed, direction))

	Comment("Let the move act on each other piece.")
	kind := kindOf(moverDepth, Choose(bounces, behind, ahead))
	atSource := LookUp(byKind(func(m moveKind) byte { return effect(m.atSource()) }), kind)
	atTarget := LookUp(byKind(func(m moveKind) byte { return effect(m.atTarget()) }), kind)
	elsewhere := Splat(effect(moveKind{}.atTarget()))
	outcomeOf := func(cell, isAtSource, depth Vector) Vector {
		here := Choose(isAtSource, atSource, Choose(Equal(cell, to), atTarget, elsewhere))
		return LookUp(byOutcome(), And(here, depth))
	}
	Store(depth(0), outcomeOf(next, nextSharesCell, nextDepth))
	for piece := 2; piece < g.pieces; piece++ {
		before := At(cell(piece))
		outcome := outcomeOf(before, Equal(before, from), At(depth(piece)))
		Store(cell(piece-1), ChooseByTopBit(outcome, to, before))
		Store(depth(piece-1), outcome)
	}
	Store(cell(g.pieces-1), to)
	Store(depth(g.pieces-1), LookUp(byKind(func(m moveKind) byte { return m.ofMover().depth() }), kind))
}

func byDirection(entry func(stacks.Direction) byte) Vector {
	return Table(func(index int) byte {
		if d := stacks.Direction(index); stacks.Right <= d && d <= stacks.Down {
			return entry(d)
		}
		return 0
	})
}

// tallest is the most pieces that a stack holds until the game ends.
const tallest = stacks.EndHeight - 1

// A moveKind is all that matters about a move, besides its cells.
type moveKind struct {
	above int // the mover
	moved int // 0 if it is blocked
	red   bool
}

// A kind is numbered by the mover's depth code AND one of these masks. The only two kinds that then
// share a number are alike: those of a piece that carries nothing to white and to red.
const (
	toWhite = 0b1111
	toRed   = 0b0111
	blocked = 0b1110
)

// kindOf numbers a move, given the bits that plane.Side has for the cell that it leads to.
func kindOf(moverDepth, side Vector) Vector {
	const red = TableSize - 1 // the bit for red is in the high nibble, so Min leaves this
	masks := [TableSize]byte{0: blocked, red: toRed}
	for d := stacks.Right; d <= stacks.Down; d++ {
		masks[plane.Side(d)&0x0f] = toWhite
	}
	return And(LookUp(Table(func(side int) byte { return masks[side] }), Min(side, Splat(red))), moverDepth)
}

func byKind(entry func(moveKind) byte) Vector {
	var table [TableSize]byte // 0 for the mover of a game that has ended
	for above, code := range plane.DepthCodes {
		table[code&toWhite] = entry(moveKind{above: above, moved: above + 1})
		table[code&toRed] = entry(moveKind{above: above, moved: above + 1, red: true})
		table[code&blocked] = entry(moveKind{above: above})
	}
	return Table(func(kind int) byte { return table[kind] })
}

// An outcome is what a move does to a piece.
type outcome struct {
	carried bool
	above   int // afterwards
}

func (o outcome) depth() byte {
	if o.above >= tallest {
		return 0
	}
	return plane.DepthCodes[o.above]
}

// atSource returns the outcomes for the pieces that share the mover's cell, by the number of pieces above them.
func (m moveKind) atSource() map[int]outcome {
	outcomes := map[int]outcome{}
	for above := range tallest {
		if above != m.above || m.moved == 0 { // parked pieces share a cell and a depth
			outcomes[above] = m.inSourceStack(above)
		}
	}
	return outcomes
}

func (m moveKind) inSourceStack(above int) outcome {
	switch {
	case above >= m.moved:
		return outcome{above: above - m.moved}
	case m.red:
		return outcome{carried: true, above: m.moved - 1 - above}
	}
	return outcome{carried: true, above: above}
}

// atTarget is atSource for the cell that the mover lands on.
func (m moveKind) atTarget() map[int]outcome {
	outcomes := map[int]outcome{}
	for above := range tallest {
		outcomes[above] = outcome{above: min(above+m.moved, tallest)}
	}
	return outcomes
}

func (m moveKind) ofMover() outcome { return m.inSourceStack(m.above) }

// allOutcomes is indexed by a piece's depth code AND a move's effect. That takes one
// instruction, which also clears the top bit that the last outcome left in the depth.
// The order is one that a search found to serve every kind of move, as effect checks.
// A depth of 0 gives the first entry, and so stays 0.
var allOutcomes = []outcome{
	{false, 3}, {true, 1}, {false, 1}, {true, 2}, {false, 2}, {false, 0}, {false, 0},
	{true, 0}, {false, 3}, {false, 0}, {false, 2}, {true, 1}, {false, 3}, {false, 1},
}

// byOutcome gives a piece's next depth code, with the top bit set if the move carries it.
func byOutcome() Vector {
	var table [TableSize]byte
	for index, o := range allOutcomes {
		table[index] = o.depth()
		if o.carried {
			table[index] |= 0x80
		}
	}
	return Table(func(index int) byte { return table[index] })
}

// effect returns a mask that takes each depth code to its wanted entry of allOutcomes.
func effect(wanted map[int]outcome) byte {
	for mask := range byte(TableSize) {
		serves := true
		for above, o := range wanted {
			serves = serves && allOutcomes[plane.DepthCodes[above]&mask] == o
		}
		if serves {
			return mask
		}
	}
	panic("allOutcomes lacks a kind of move")
}
