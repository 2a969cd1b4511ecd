package main

import (
	"slices"

	. "github.com/boardbench/boardbench/impl/internal/vector/gen/simd"
	"github.com/boardbench/boardbench/impl/internal/vector/plane"
	"github.com/boardbench/boardbench/puzzle/stacks"
)

// move moves one piece in every lane.
//
// There is no board of stacks: a piece knows its cell and its depth, so a move is
// the same few operations on every piece, with no scatter. Each piece's cell and
// depth are written one plane down, and the mover's last. So the mover is always
// first, and after a turn all are back in order.
func (g *group) move(around Vector) {
	Comment("Bounce off blue or the edge, and look again.")
	direction := At(g.direction)
	sideByDirection := byDirection(plane.Side)
	bounces := IsZero(And(around, LookUp(sideByDirection, direction)))
	direction = Choose(bounces, LookUp(byDirection(func(d stacks.Direction) byte { return byte(d.Reversed()) }), direction), direction)
	Store(g.direction, direction)
	side := LookUp(sideByDirection, direction)
	ahead := And(around, side)
	blocked, red := IsZero(ahead), Equal(ahead, side)

	from := At(g.Plane(plane.Cell))
	to := Add(from, Unless(blocked, LookUp(byDirection(func(d stacks.Direction) byte { return byte(stepOf[d]) }), direction)))
	kind := Sub(At(g.Plane(plane.Depth)), Or(And(red, Splat(redKinds)), And(blocked, Splat(blockedKinds))))
	atSource := LookUp(byKind(func(m moveKind) byte { return effect(m.atSource()) }), kind)
	atTarget := LookUp(byKind(func(m moveKind) byte { return effect(m.atTarget()) }), kind)

	Comment("Let the move act on each other piece.")
	for i := 1; i < g.pieces; i++ {
		cell := At(g.Plane(plane.Cell + i))
		here := Choose(Equal(cell, from), atSource, Choose(Equal(cell, to), atTarget, Splat(effect(moveKind{}.atTarget()))))
		index := Sub(At(g.Plane(plane.Depth+i)), here)
		Store(g.Plane(plane.Cell+i-1), Choose(LookUp(byFate(fate.carriedMask), index), to, cell))
		Store(g.Plane(plane.Depth+i-1), LookUp(byFate(fate.depth), index))
	}
	Store(g.Plane(plane.Cell+g.pieces-1), to)
	Store(g.Plane(plane.Depth+g.pieces-1), LookUp(byKind(func(m moveKind) byte { return m.ofMover().depth() }), kind))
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

// A kind is numbered by the mover's depth, less these. A parked piece
// may have no direction, and then counts as both red and blocked.
const (
	redKinds     = 4
	blockedKinds = 8
)

func byKind(entry func(moveKind) byte) Vector {
	var table [TableSize]byte // 0 for the mover of a game that has ended
	for above := range tallest {
		depth := plane.OnTop + above
		table[depth] = entry(moveKind{above: above, moved: above + 1})
		table[depth-redKinds] = entry(moveKind{above: above, moved: above + 1, red: true})
		table[depth-blockedKinds] = entry(moveKind{above: above})
		table[depth-blockedKinds-redKinds] = entry(moveKind{above: above})
	}
	return Table(func(kind int) byte { return table[kind] })
}

// A fate is what a move does to a piece.
type fate struct {
	carried bool
	above   int // afterwards
}

func (f fate) depth() byte {
	if f.above >= tallest {
		return 0
	}
	return byte(plane.OnTop + f.above)
}

func (f fate) carriedMask() byte {
	if f.carried {
		return 0xff
	}
	return 0
}

// atSource returns the fates of the pieces on the cell that the mover leaves, from the top down.
func (m moveKind) atSource() (fates [tallest]fate) {
	for above := range fates {
		switch {
		case above >= m.moved:
			fates[above] = fate{above: above - m.moved}
		case m.red:
			fates[above] = fate{carried: true, above: m.moved - 1 - above}
		default:
			fates[above] = fate{carried: true, above: above}
		}
	}
	return fates
}

// atTarget is the same for the cell that it lands on.
func (m moveKind) atTarget() (fates [tallest]fate) {
	for above := range fates {
		fates[above] = fate{above: min(above+m.moved, tallest)}
	}
	return fates
}

func (m moveKind) ofMover() fate { return m.atSource()[m.above] }

// allFates has the fates of every kind of move side by side. They overlap, to fit one table.
var allFates = []fate{
	{true, 0}, {true, 1}, {true, 2}, {true, 1}, {true, 0},
	{false, 0}, {false, 1}, {false, 2}, {false, 3}, {false, 3}, {false, 3},
	{true, 0}, {true, 1}, {false, 0},
}

func byFate(entry func(fate) byte) Vector {
	return Table(func(index int) byte { return entry(allFates[index%len(allFates)]) })
}

// effect returns what to take from a piece's depth for its index in allFates. It is
// positive, so a depth of 0 gives a negative index, for which LookUp gives 0 again.
func effect(fates [tallest]fate) byte {
	for first := range len(allFates) - tallest + 1 {
		if slices.Equal(allFates[first:first+tallest], fates[:]) {
			return byte(plane.OnTop - first)
		}
	}
	panic("allFates lacks a kind of move")
}
