package main

import (
	. "github.com/boardbench/boardbench/impl/internal/vector/gen/simd"
	"github.com/boardbench/boardbench/impl/internal/vector/plane"
	"github.com/boardbench/boardbench/puzzle/stacks"
)

// stepOf is what a move adds to a cell.
var stepOf = [TableSize]int{stacks.Right: 1, stacks.Left: -1, stacks.Up: -stacks.MaxSize, stacks.Down: stacks.MaxSize}

// move moves one piece in every lane, given the plane.NeighborBits of its cell.
//
// There is no board of stacks. Each piece stores its cell and its depth, so a move applies
// the same few operations to every piece, with no scatter. The planes rotate: each piece's
// cell and depth are written one plane down, and the mover's go last. So the mover is always
// first, and after a turn all pieces are back in order.
func (g *group) move(neighbors Vector) {
	cell := func(piece int) Address { return g.Plane(plane.Cell + piece) }
	depth := func(piece int) Address { return g.Plane(plane.Depth + piece) }

	Comment("Bounce off blue or the edge.")
	direction := At(g.direction)
	from, moverDepth := At(cell(0)), At(depth(0))
	reversed := LookUp(byDirection(func(d stacks.Direction) byte { return byte(d.Reversed()) }), direction)
	bitsByDirection := byDirection(plane.NeighborBits)
	ahead := And(neighbors, LookUp(bitsByDirection, direction))
	behind := And(neighbors, LookUp(bitsByDirection, reversed))
	bounces := IsZero(ahead)

	var to, target Vector
	if g.isAlone {
		Comment("The next look-up waits for the next mover's cell, so spend instructions on having that early.")
		step := LookUp(byDirection(func(d stacks.Direction) byte { return byte(stepOf[d]) }), direction)
		next := At(cell(1))
		isCarried := And(Equal(next, from), Less(LowNibble(At(depth(1))), LowNibble(moverDepth)))
		to = Choose(bounces, Choose(IsZero(behind), from, Sub(from, step)), Add(from, step))
		Store(cell(0), Choose(isCarried, to, next))
		target = Choose(bounces, behind, ahead)
	} else {
		target = Choose(bounces, behind, ahead)
		to = Add(from, LookUp(stepByTarget(), LowNibble(target)))
	}
	Store(g.direction, Choose(bounces, reversed, direction))

	Comment("Apply the move to every other piece.")
	kind := kindOf(moverDepth, target)
	atSource := LookUp(byKind(func(m moveKind) byte { return outcomeMask(m.atSource()) }), kind)
	atTarget := LookUp(byKind(func(m moveKind) byte { return outcomeMask(m.atTarget()) }), kind)
	elsewhere := Splat(outcomeMask(moveKind{}.atTarget()))
	for piece := 1; piece < g.pieces; piece++ {
		before := At(cell(piece))
		here := Choose(Equal(before, to), atTarget, Choose(Equal(before, from), atSource, elsewhere))
		outcome := LookUp(byOutcome(), And(here, At(depth(piece))))
		if piece > 1 || !g.isAlone {
			Store(cell(piece-1), ChooseByTopBit(outcome, to, before))
		}
		Store(depth(piece-1), outcome)
	}
	Store(cell(g.pieces-1), to)
	moverDepthByKind := byKind(func(m moveKind) byte { return m.ofMover().depth() })
	Store(depth(g.pieces-1), LookUp(moverDepthByKind, kind))
}

// stepByTarget gives the step to the neighbour with the low one of its plane.NeighborBits, or 0 for none.
func stepByTarget() Vector {
	var steps [TableSize]byte
	for d := stacks.Right; d <= stacks.Down; d++ {
		steps[plane.NeighborBits(d)%TableSize] = byte(stepOf[d])
	}
	return TableOf(steps)
}

func byDirection(entry func(stacks.Direction) byte) Vector {
	return Table(func(index int) byte {
		if d := stacks.Direction(index); stacks.Right <= d && d <= stacks.Down {
			return entry(d)
		}
		return 0
	})
}

// maxHeight is the most pieces that a stack holds until the game ends.
const maxHeight = stacks.EndHeight - 1

// A moveKind describes a move, apart from its source and target cells.
type moveKind struct {
	above int  // the number of pieces above the mover
	moved int  // the number of pieces that move, or 0 if the mover is blocked
	red   bool // the target cell is red
}

// A moveKind's index is the mover's depth code AND one of these masks. Only two kinds share
// an index, and they have the same effect: a single piece that moves to white, and to red.
const (
	toWhite = 0b1111
	toRed   = 0b0111
	blocked = 0b1110
)

// kindOf returns the index of a move's kind, given the plane.NeighborBits of its target.
func kindOf(moverDepth, targetBits Vector) Vector {
	const red = TableSize - 1 // the bit for red is in the high nibble, so Min clamps to this
	masks := [TableSize]byte{0: blocked, red: toRed}
	for d := stacks.Right; d <= stacks.Down; d++ {
		masks[plane.NeighborBits(d)&0x0f] = toWhite
	}
	return And(LookUp(TableOf(masks), Min(targetBits, Splat(red))), moverDepth)
}

func byKind(entry func(moveKind) byte) Vector {
	var table [TableSize]byte // 0 for the mover of a game that has ended
	for above, code := range plane.DepthCodes {
		table[code&toWhite] = entry(moveKind{above: above, moved: above + 1})
		table[code&toRed] = entry(moveKind{above: above, moved: above + 1, red: true})
		table[code&blocked] = entry(moveKind{above: above})
	}
	return TableOf(table)
}

// An outcome is what a move does to a piece.
type outcome struct {
	carried bool
	above   int // the number of pieces above it afterwards
}

func (o outcome) depth() byte {
	if o.above >= maxHeight {
		return 0
	}
	return plane.DepthCodes[o.above]
}

// atSource returns the outcomes for the pieces that share the mover's cell, by the number of pieces above them.
func (m moveKind) atSource() map[int]outcome {
	outcomes := map[int]outcome{}
	for above := range maxHeight {
		if above != m.above {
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

// atTarget is atSource for the cell that the mover lands on, which is its own if it is blocked.
func (m moveKind) atTarget() map[int]outcome {
	outcomes := map[int]outcome{}
	for above := range maxHeight {
		outcomes[above] = outcome{above: min(above+m.moved, maxHeight)}
	}
	return outcomes
}

func (m moveKind) ofMover() outcome { return m.inSourceStack(m.above) }

// allOutcomes is indexed by a piece's depth code AND a move's mask from outcomeMask. That takes one
// instruction, which also clears the top bit that the previous outcome left in the depth.
// This order was found by a search, so that every kind of move has a mask; outcomeMask panics if one has none.
// A depth of 0 selects the first entry, and so stays 0.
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
	return TableOf(table)
}

// outcomeMask returns a mask that maps each depth code to its wanted entry of allOutcomes.
func outcomeMask(wanted map[int]outcome) byte {
	for mask := range byte(TableSize) {
		matches := true
		for above, o := range wanted {
			matches = matches && allOutcomes[plane.DepthCodes[above]&mask] == o
		}
		if matches {
			return mask
		}
	}
	panic("allOutcomes lacks a kind of move")
}
