package main

import (
	. "github.com/boardbench/boardbench/impl/internal/vector/gen/simd"
	"github.com/boardbench/boardbench/impl/internal/vector/plane"
)

// makeChildren writes the children of each vector of expanded parents up to the one that has last,
// with no gaps. It may write arbitrary nodes after them, up to MaxRay for each lane of the parents.
func makeChildren(name string, count int) {
	Kernel(name)
	parents := nodes{Param("parents *uint8")}
	last := Param("last *uint8")
	bites := Param("bites *bitePlanes")
	lastChild := Param("children *uint8")

	Advance(lastChild, -1)
	RepeatThrough(parents.Address, last, func() {
		children := nodes{Pointer(lastChild.Plus(1))}
		list := Pointer(bites.Plane(plane.BiteList))
		AdvanceBy(lastChild, bites.Plane(plane.BiteCount))
		RepeatThrough(children.Address, lastChild, func() {
			makeVectorOfChildren(children, parents, count, bites, At(list))
			Advance(children.Address, Width)
			Advance(list, Width)
		})
		Advance(parents.Address, Width)
		Advance(bites, plane.NumBitePlanes*Width)
	})
}

// makeVectorOfChildren writes the child nodes of Width bites, by shuffling the planes of their
// parents. The list encodes a bite as its parent's lane, plus Width for each cell
// that the shark passes over. Lanes past the last bite get arbitrary values, which are ignored.
func makeVectorOfChildren(children, parents nodes, count int, bites Address, list Vector) {
	byBite := newWideLookUp(list, plane.MaxRay*Width)
	prey := byBite.from(bites.Plane(plane.Prey))
	rank := LowNibble(prey)
	heading := Xor(prey, rank)
	cell := byBite.from(bites.Plane(plane.Ray))
	Store(children.at(plane.Shark), Or(heading, cell))
	Store(children.at(count-1), rank)

	Comment("Remove the eaten fish: those after it move down one plane.")
	byParent := newWideLookUp(And(list, Splat(byte(Width-1))), Width)
	fish := byParent.from(parents.at(0))
	for i := range count - 1 {
		next := byParent.from(parents.at(i + 1))
		beforeEaten := Less(Splat(byte(i+1)), rank)
		Store(children.at(i), Choose(beforeEaten, fish, next))
		fish = next
	}
	for i := count; i < plane.NumNodePlanes; i++ {
		if i != plane.Shark {
			Store(children.at(i), byParent.from(parents.at(i)))
		}
	}
}

// A wideLookUp looks up bytes in an array that is longer than TableSize.
// It holds a vector of indexes for each TableSize bytes of the array.
type wideLookUp []Vector

func newWideLookUp(indexes Vector, size int) (w wideLookUp) {
	for first := 0; first < size; first += TableSize {
		w = append(w, LimitIndexes(Xor(indexes, Splat(byte(first)))))
	}
	return w
}

func (w wideLookUp) from(array Address) Vector {
	result := LookUp(LoadTable(array), w[0])
	for i := 1; i < len(w); i++ {
		result = Or(result, LookUp(LoadTable(array.Plus(i*TableSize)), w[i]))
	}
	return result
}
