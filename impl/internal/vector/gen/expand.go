package main

import (
	. "github.com/boardbench/boardbench/impl/internal/vector/gen/simd"
	"github.com/boardbench/boardbench/impl/internal/vector/plane"
	"github.com/boardbench/boardbench/puzzle/shark"
)

// expand moves the fish of a vector of nodes, in place, and tries every bite. It also
// records the scores of the vector before, and leaves its own in their place.
// inUse is the mask of the lanes that hold a node.
func expand(name string, count int) {
	arguments := Kernel(name, "nodes *uint8", "inUse *lanes", "found *bites", "scores *scores")
	n, inUse, found, scores := nodes{arguments[0]}, arguments[1], arguments[2], arguments[3]
	var cells, headings []Vector
	Weave(95, func() { cells, headings = moveFish(n, count) }, func() { raiseBestScores(scores) })

	Comment("Find the fish on each cell of the ray.")
	ray := walkRay(At(n.at(plane.Hunter)))
	prey := [plane.Reach]Vector{Splat(0), Splat(0), Splat(0)}
	for fish, cell := range cells {
		heading := And(headings[fish], Splat(0xf0))
		Store(n.at(fish), Or(heading, cell))
		ranked := Or(heading, Splat(byte(fish+1)))
		for k := range prey {
			prey[k] = Choose(Equal(cell, ray[k]), ranked, prey[k])
		}
	}

	Comment("A shark that is left facing the wall needs no node.")
	highestRank := Splat(0)
	for k := range prey {
		Store(found.Plane(plane.Prey+k), prey[k])
		Store(found.Plane(plane.Ray+k), ray[k])
		ahead := And(LookUp(exitsByCell(), ray[k]), LookUp(byHeading(bitOf), HighNibble(prey[k])))
		StoreBits(found.Plane(plane.Open).Plus(k*Width/8), Unless(IsZero(ahead), At(inUse)))
		highestRank = Max(highestRank, LowNibble(prey[k]))
	}

	Comment("Score the latest bite, and the best of the next.")
	score := Add(At(n.at(plane.Score)), numberOf(At(n.at(count)), n, count+1))
	Store(n.at(plane.Score), score)
	Store(scores.Plane(plane.Best), And(Add(score, numberOf(highestRank, n, count)), At(inUse)))
	boardHigh := And(At(n.at(plane.BoardHigh)), Splat(plane.MaxBoards>>8-1)) // an unused lane has junk
	// Unused lanes get different boards, or each one's update would wait for the last one's.
	boardLow := Choose(At(inUse), At(n.at(plane.BoardLow)), Constant(func(lane int) byte { return byte(0xff - lane) }))
	StorePairs(scores.Plane(plane.Board), boardLow, boardHigh)

	if count == 1 {
		Store(found.Plane(plane.Listed), Splat(0)) // the children have nothing left to eat
		return
	}
	Comment("List the bites that need a node.")
	ListBits(found.Plane(plane.List), found.Plane(plane.Listed), found.Plane(plane.Open), plane.Reach*Width/8)
}

// raiseBestScores records the scores of the vector that was expanded last. That is scalar
// work, so the next vector's moves, which leave the integer units idle, hide most of it.
func raiseBestScores(scores Address) {
	ScatterMax(scores.Plane(plane.NumScorePlanes), scores.Plane(plane.Board), scores.Plane(plane.Best))
}

// flushScores records the scores of a search's last vector, and leaves none for the next search.
func flushScores() {
	scores := Kernel("flushScores", "scores *scores")[0]
	raiseBestScores(scores)
	Store(scores.Plane(plane.Best), Splat(0))
}

// walkRay returns the cells ahead of the shark. One off the board is 0xff, which matches no fish.
func walkRay(hunter Vector) (ray [plane.Reach]Vector) {
	heading, cell := HighNibble(hunter), LowNibble(hunter)
	way, offset := LookUp(byHeading(bitOf), heading), LookUp(byHeading(offsetOf), heading)
	for k := range ray {
		offBoard := IsZero(And(LookUp(exitsByCell(), cell), way))
		cell = Or(LowNibble(Add(cell, offset)), offBoard)
		ray[k] = cell
	}
	return ray
}

// numberOf turns a rank among that many living fish into the fish's number. It puts
// the eaten fish back, the latest first: each moves those from its own rank on up by
// one. The rank 0, for no fish, stays 0.
func numberOf(rank Vector, n nodes, living int) Vector {
	next := Add(rank, Splat(1))
	for eaten := living; eaten < shark.Cells; eaten++ {
		next = Sub(next, Less(At(n.at(eaten)), next))
	}
	return Sub(next, Splat(1))
}
