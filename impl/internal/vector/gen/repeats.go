package main

import (
	. "github.com/boardbench/boardbench/impl/internal/vector/gen/simd"
	"github.com/boardbench/boardbench/impl/internal/vector/plane"
	"github.com/boardbench/boardbench/puzzle/stacks"
)

// findRepeats runs one step of Brent's cycle detection in every lane, after a round. It compares
// each game with two checkpoints. After rounds 1, 2, 4, 8 and so on, it overwrites them
// alternately, so that each is kept long enough for a long cycle to return to it.
func findRepeats(name string, pieces int) {
	Kernel(name)
	games := Param("games *group")

	rounds := At(games.Plane(plane.Rounds))
	isPowerOfTwo := IsZero(And(rounds, Sub(rounds, Splat(1))))
	isOddPower := IsZero(And(rounds, Splat(0b01010101)))
	overwrite := [2]Vector{AndNot(isOddPower, isPowerOfTwo), And(isOddPower, isPowerOfTwo)}

	differences := [2]Vector{Splat(0), Splat(0)}
	compare := func(index int, now Vector) {
		for c := range differences {
			checkpoint := games.Plane(plane.Checkpoints + c*plane.NumCheckpointPlanes + index)
			saved := At(checkpoint)
			differences[c] = Or(differences[c], Xor(now, saved))
			Store(checkpoint, Choose(overwrite[c], now, saved))
		}
	}
	inHighNibble := byDirection(func(d stacks.Direction) byte { return byte(d) << 4 })
	for i := range pieces {
		compare(plane.Cell+i, At(games.Plane(plane.Cell+i)))
		direction := LookUp(inHighNibble, At(games.Plane(plane.Direction+i)))
		compare(plane.Depth+i, Or(direction, At(games.Plane(plane.Depth+i))))
	}
	StoreBits(games.Plane(plane.Repeated), IsZero(Min(differences[0], differences[1])))
}
