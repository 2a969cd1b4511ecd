package main

import (
	. "github.com/boardbench/boardbench/impl/internal/vector/gen/simd"
	"github.com/boardbench/boardbench/impl/internal/vector/plane"
	"github.com/boardbench/boardbench/puzzle/stacks"
)

// A group addresses Width games: their planes, followed by each lane's table.
type group struct {
	Address
	tables    Address
	direction Address // of the piece that is to move
	pieces    int
	isAlone   bool // no other group hides its latency
}

func newGroup(at Address, pieces int) *group {
	Store(at.Plane(plane.Turns), Splat(0))
	return &group{Address: at, tables: Pointer(at.Plane(plane.NumGamePlanes)), pieces: pieces}
}

// gatherNeighbors returns the plane.NeighborBits of the cell of the piece that is to move.
func (g *group) gatherNeighbors() Vector {
	Comment("Look up the mover's neighbours, lane by lane.")
	return Gather(g.tables, g.Plane(plane.Cell), g.Plane(plane.Scratch))
}

// playGroup plays a round in one group. It is bound by latency: each move
// depends on its look-up, and each look-up on the previous move.
func playGroup(name string, pieces int) {
	Kernel(name)
	g := newGroup(Param("games *group"), pieces)
	g.isAlone = true
	playRound(func(advance func()) {
		Repeat(pieces, func() {
			g.move(g.gatherNeighbors())
			advance()
		})
	}, g)
}

// playBothGroups plays a round in two groups, which hides that latency: one group moves while
// the other does its look-up. A move mostly uses the vector units, and a look-up the integer and load units.
func playBothGroups(name string, pieces int) {
	Kernel(name)
	firstAt := Param("first *group")
	secondAt := Param("second *group")

	first, second := newGroup(firstAt, pieces), newGroup(secondAt, pieces)
	moveBoth := func(firstNeighbors Vector) Vector {
		const percent = 78 // so that a look-up finishes before the move that needs it begins
		var secondNeighbors Vector
		Overlap(percent,
			func() { first.move(firstNeighbors) },
			func() { secondNeighbors = second.gatherNeighbors() })
		Overlap(percent,
			func() { second.move(secondNeighbors) },
			func() { firstNeighbors = first.gatherNeighbors() })
		return firstNeighbors
	}
	betweenTurns := first.Plane(plane.Neighbors)
	Store(betweenTurns, first.gatherNeighbors())
	playRound(func(advance func()) {
		Store(betweenTurns, RepeatWith(pieces, At(betweenTurns), moveBoth, advance))
	}, first, second)
}

// playRound plays all turns of a round. A turn must call advance after each move.
// A game that ends keeps moving until the round is over; a depth of 0 records that it ended.
func playRound(turn func(advance func()), groups ...*group) {
	Repeat(plane.RoundTurns, func() {
		for _, g := range groups {
			g.direction = Pointer(g.Plane(plane.Direction))
		}
		turn(func() {
			for _, g := range groups {
				Advance(g.direction, Width)
			}
		})
		for _, g := range groups {
			g.countTurn()
		}
	})
	for _, g := range groups {
		g.countRound()
	}
}

func (g *group) countTurn() {
	Comment("Count the turn, unless some depth is 0.")
	survived := Splat(1)
	for i := range g.pieces {
		survived = Min(survived, At(g.Plane(plane.Depth+i)))
	}
	Store(g.Plane(plane.Turns), Add(survived, At(g.Plane(plane.Turns))))
}

func (g *group) countRound() {
	rounds := Add(At(g.Plane(plane.Rounds)), Splat(1))
	Store(g.Plane(plane.Rounds), rounds)
	StoreBits(g.Plane(plane.CheckDue), Equal(Max(rounds, Splat(plane.MinCheckRounds)), rounds))
	StoreBits(g.Plane(plane.MayRepeat), g.mayRepeat())
	StoreBits(g.Plane(plane.Ended), Less(At(g.Plane(plane.Turns)), Splat(plane.RoundTurns)))
	StoreBits(g.Plane(plane.OutOfTurns), Equal(rounds, Splat(stacks.MaxTurns/plane.RoundTurns)))
}
