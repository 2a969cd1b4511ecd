package main

import (
	. "github.com/boardbench/boardbench/impl/internal/vector/gen/simd"
	"github.com/boardbench/boardbench/impl/internal/vector/plane"
	"github.com/boardbench/boardbench/puzzle/stacks"
)

// findRepeats is Brent's cycle detection in every lane at once, after a round. Each game is compared
// with two marks. One of them moves on after rounds 1, 2, 4, 8 and so on, each in its turn, so that a
// mark stays long enough for a long cycle to come back to it.
func findRepeats(name string, pieces int) {
	games := Kernel(name, "games *group")[0]
	rounds := At(games.Plane(plane.Rounds))
	isPowerOfTwo, isOddPower := IsZero(And(rounds, Sub(rounds, Splat(1)))), IsZero(And(rounds, Splat(0b01010101)))
	due := [2]Vector{Unless(isOddPower, isPowerOfTwo), And(isOddPower, isPowerOfTwo)}

	differences := [2]Vector{Splat(0), Splat(0)}
	compare := func(index int, now Vector) {
		for m := range differences {
			mark := games.Plane(plane.Marks + m*plane.OfMark + index)
			marked := At(mark)
			differences[m] = Or(differences[m], Xor(now, marked))
			Store(mark, Choose(due[m], now, marked))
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
