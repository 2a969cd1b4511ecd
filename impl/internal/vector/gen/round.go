package main

import (
	. "github.com/boardbench/boardbench/impl/internal/vector/gen/simd"
	"github.com/boardbench/boardbench/impl/internal/vector/plane"
	"github.com/boardbench/boardbench/puzzle/stacks"
)

// A group is Width games: their planes, and then each lane's table of sides.
type group struct {
	Address
	sides     Address
	direction Address // of the piece that is to move
	pieces    int
}

func newGroup(at Address, pieces int) *group {
	Store(at.Plane(plane.Turns), Splat(0))
	return &group{Address: at, sides: Pointer(at.Plane(plane.OfGames)), pieces: pieces}
}

// lookAround returns the sides of the cell of the piece that is to move.
func (g *group) lookAround() Vector {
	Comment("Look up what is around the mover, lane by lane.")
	return Gather(g.sides, g.Plane(plane.Cell), g.Plane(plane.Scratch))
}

// playGroup plays a round in one group. Each move has to wait for its look-up,
// and the look-up for the move before.
func playGroup(name string, pieces int) {
	g := newGroup(Kernel(name, "games *group")[0], pieces)
	playRound(func(advance func()) {
		Repeat(pieces, func() {
			g.move(g.lookAround())
			advance()
		})
	}, g)
}

// playBothGroups fills those waits: one group moves while the other looks around.
// The first mostly takes the vector units, and the second the integer and load units.
func playBothGroups(name string, pieces int) {
	arguments := Kernel(name, "first *group", "second *group")
	first, second := newGroup(arguments[0], pieces), newGroup(arguments[1], pieces)
	moveBoth := func(aroundFirst Vector) Vector {
		const early = 90 // so that a look-up is done when the move that needs it begins
		var aroundSecond Vector
		Weave(early, func() { first.move(aroundFirst) }, func() { aroundSecond = second.lookAround() })
		Weave(early, func() { second.move(aroundSecond) }, func() { aroundFirst = first.lookAround() })
		return aroundFirst
	}
	betweenTurns := first.Plane(plane.Around)
	Store(betweenTurns, first.lookAround())
	playRound(func(advance func()) {
		Store(betweenTurns, RepeatWith(pieces, At(betweenTurns), moveBoth, advance))
	}, first, second)
}

// playRound plays all turns of a round. A turn must call advance after each move.
// A game that ends plays on, as its depth of 0 remembers.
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
	StoreBits(g.Plane(plane.Old), Equal(Max(rounds, Splat(plane.OldRounds)), rounds))
	StoreBits(g.Plane(plane.Ended), Less(At(g.Plane(plane.Turns)), Splat(plane.RoundTurns)))
	StoreBits(g.Plane(plane.OutOfTurns), Equal(rounds, Splat(stacks.MaxTurns/plane.RoundTurns)))
}
