package main

import (
	. "github.com/boardbench/boardbench/impl/internal/vector/gen/simd"
	"github.com/boardbench/boardbench/impl/internal/vector/plane"
	"github.com/boardbench/boardbench/puzzle/stacks"
)

// findRepeats runs one step of Brent's cycle detection in every lane, after a round. It compares each game
// with two checkpoints. Whenever a game's rounds have doubled, it saves a new one in place of the
// earlier, so that each is kept long enough for a long cycle to return to it.
func findRepeats(name string, pieces int) {
	Kernel(name)
	g := group{Address: Param("games *group"), pieces: pieces}

	rounds, nextSave := At(g.Plane(plane.Rounds)), At(g.Plane(plane.NextSave))
	saves := Equal(Max(rounds, nextSave), rounds)
	capped := Min(rounds, Splat(0x7f))
	Store(g.Plane(plane.NextSave), Choose(saves, Add(capped, capped), nextSave))

	differences := [2]Vector{Splat(0), Splat(0)}
	compare := func(index int, now Vector) {
		later := now
		for c := range differences {
			saved := At(g.checkpoint(c, index))
			differences[c] = Or(differences[c], Xor(now, saved))
			Store(g.checkpoint(c, index), Choose(saves, later, saved))
			later = saved
		}
	}
	inHighNibble := byDirection(func(d stacks.Direction) byte { return byte(d) << 4 })
	for i := range pieces {
		compare(plane.Cell+i, At(g.Plane(plane.Cell+i)))
		direction := LookUp(inHighNibble, At(g.Plane(plane.Direction+i)))
		compare(plane.Depth+i, Or(direction, At(g.Plane(plane.Depth+i))))
	}
	for i, sum := range g.fingerprint() {
		compare(plane.SavedFingerprint+i, sum)
	}
	StoreBits(g.Plane(plane.Repeated), IsZero(Min(differences[0], differences[1])))
}

func (g *group) checkpoint(which, index int) Address {
	return g.Plane(plane.Checkpoints + which*plane.NumCheckpointPlanes + index)
}

// fingerprint sums the cells of the even pieces, and of the odd ones. Equal positions have equal
// fingerprints. Each cell counts one more, so that pieces that a game lacks add nothing.
func (g *group) fingerprint() (sums [plane.NumFingerprintPlanes]Vector) {
	for i := range sums {
		sums[i] = Splat(byte((g.pieces + len(sums) - 1 - i) / len(sums)))
		for piece := i; piece < g.pieces; piece += len(sums) {
			sums[i] = Add(sums[i], At(g.Plane(plane.Cell+piece)))
		}
	}
	return sums
}

// mayRepeat is the mask of the games that have the fingerprint of a checkpoint.
func (g *group) mayRepeat() Vector {
	sums := g.fingerprint()
	matches := func(c int) Vector {
		saved := g.checkpoint(c, plane.SavedFingerprint)
		return And(Equal(sums[0], At(saved)), Equal(sums[1], At(saved.Plane(1))))
	}
	return Or(matches(0), matches(1))
}
