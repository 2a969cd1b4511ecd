package main

import (
	. "github.com/boardbench/boardbench/impl/internal/vector/gen/simd"
	"github.com/boardbench/boardbench/impl/internal/vector/plane"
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
	for _, first := range []int{plane.Cell, plane.Depth, plane.Direction} {
		for i := first; i < first+pieces; i++ {
			now := At(games.Plane(i))
			for m := range differences {
				mark := games.Plane(plane.Marks + m*plane.OfPosition + i)
				marked := At(mark)
				differences[m] = Or(differences[m], Xor(now, marked))
				Store(mark, Choose(due[m], now, marked))
			}
		}
	}
	StoreBits(games.Plane(plane.Repeated), IsZero(Min(differences[0], differences[1])))
}
