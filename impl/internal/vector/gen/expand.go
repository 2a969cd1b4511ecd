package main

import (
	. "github.com/boardbench/boardbench/impl/internal/vector/gen/simd"
	"github.com/boardbench/boardbench/impl/internal/vector/plane"
	"github.com/boardbench/boardbench/puzzle/shark"
)

// expand expands each vector of nodes up to the one that has last, and fills one bitePlanes for each.
// inUse has a mask of the lanes that hold a node for each too.
func expand(name string, count int) {
	Kernel(name)
	n := nodes{Param("nodes *uint8")}
	last := Param("last *uint8")
	inUse := Param("inUse *uint8")
	bites := Param("bites *bitePlanes")
	scores := Param("scores *scores")

	RepeatThrough(n.Address, last, func() {
		expandVector(n, count, inUse, bites, scores)
		Advance(n.Address, Width)
		Advance(inUse, Width)
		Advance(bites, plane.NumBitePlanes*Width)
	})
}

// expandVector moves the fish of a vector of nodes, in place, and evaluates every bite. It also
// records the pending scores of the previous vector, and replaces them with its own.
func expandVector(n nodes, count int, inUse, bites, scores Address) {
	var cells, headings []Vector
	Overlap(95,
		func() { cells, headings = moveFish(n, count) },
		func() { raiseBestScores(scores) })

	Comment("Find the fish on each cell of the ray.")
	ray := walkRay(At(n.at(plane.Shark)))
	prey := [plane.MaxRay]Vector{Splat(0), Splat(0), Splat(0)}
	for fish, cell := range cells {
		Store(n.at(fish), Or(headings[fish], cell))
		ranked := Or(headings[fish], Splat(byte(fish+1)))
		for k := range prey {
			prey[k] = Choose(Equal(cell, ray[k]), ranked, prey[k])
		}
	}

	Comment("A shark that is left facing the wall needs no node.")
	highestRank := Splat(0)
	for k := range prey {
		Store(bites.Plane(plane.Prey+k), prey[k])
		Store(bites.Plane(plane.Ray+k), ray[k])
		ahead := And(LookUp(exitsByCell(), ray[k]), LookUp(byHeading(bitOf), HighNibble(prey[k])))
		StoreBits(bites.Plane(plane.NeedsNode).Plus(k*Width/8), AndNot(IsZero(ahead), At(inUse)))
		highestRank = Max(highestRank, LowNibble(prey[k]))
	}

	Comment("Score the latest bite, and the best of the next.")
	score := Add(At(n.at(plane.Score)), numberOf(At(n.at(count)), n, count+1))
	Store(n.at(plane.Score), score)
	best := Add(score, numberOf(highestRank, n, count))
	Store(scores.Plane(plane.BestScore), And(best, At(inUse)))
	boardHigh := And(At(n.at(plane.BoardHigh)), Splat(plane.MaxBoards>>8-1)) // keeps unused lanes in range
	// Unused lanes get different boards, so that their updates do not form a dependency chain.
	distinctBoards := Constant(func(lane int) byte { return byte(0xff - lane) })
	boardLow := Choose(At(inUse), At(n.at(plane.BoardLow)), distinctBoards)
	StorePairs(scores.Plane(plane.BoardIndex), boardLow, boardHigh)

	if count == 1 {
		Store(bites.Plane(plane.BiteCount), Splat(0)) // the children have nothing left to eat
		return
	}
	Comment("List the bites that need a node.")
	list, length := bites.Plane(plane.BiteList), bites.Plane(plane.BiteCount)
	ListBits(list, length, bites.Plane(plane.NeedsNode), plane.MaxRay)
}

// raiseBestScores records the scores of the vector that was expanded last. That is scalar
// work, so the next vector's moves, which leave the integer units idle, hide most of it.
func raiseBestScores(scores Address) {
	ScatterMax(scores.Plane(plane.NumScorePlanes), scores.Plane(plane.BoardIndex), scores.Plane(plane.BestScore))
}

// flushScores records the scores of a search's last vector, and leaves none for the next search.
func flushScores() {
	Kernel("flushScores")
	scores := Param("scores *scores")

	raiseBestScores(scores)
	Store(scores.Plane(plane.BestScore), Splat(0))
}

// walkRay returns the cells ahead of the shark. One off the board is 0xff, which matches no fish.
func walkRay(sharkAt Vector) (ray [plane.MaxRay]Vector) {
	heading, cell := HighNibble(sharkAt), LowNibble(sharkAt)
	directionBit := LookUp(byHeading(bitOf), heading)
	offset := LookUp(byHeading(offsetOf), heading)
	for k := range ray {
		offBoard := IsZero(And(LookUp(exitsByCell(), cell), directionBit))
		cell = Or(LowNibble(Add(cell, offset)), offBoard)
		ray[k] = cell
	}
	return ray
}

// numberOf converts a rank among that many living fish to the fish's number. It reinserts
// the eaten fish, latest first: each adds one to the ranks at or above its own.
// The rank 0, for no fish, stays 0.
func numberOf(rank Vector, n nodes, living int) Vector {
	next := Add(rank, Splat(1))
	for eaten := living; eaten < shark.Cells; eaten++ {
		next = Sub(next, Less(At(n.at(eaten)), next))
	}
	return Sub(next, Splat(1))
}
