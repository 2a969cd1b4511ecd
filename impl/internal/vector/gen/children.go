package main

import (
	. "github.com/boardbench/boardbench/impl/internal/vector/gen/simd"
	"github.com/boardbench/boardbench/impl/internal/vector/plane"
)

// makeChildren writes the nodes of Width bites, by shuffling the planes of their
// expanded parents. A bite is listed as its parent's lane plus Width for each cell
// that the shark passes. Lanes past the last bite get junk, which nothing counts.
func makeChildren(name string, count int) {
	arguments := Kernel(name, "parents *uint8", "found *bites", "list *uint8", "children *uint8")
	parents, found, list, children := nodes{arguments[0]}, arguments[1], At(arguments[2]), nodes{arguments[3]}

	byBite := newPicker(list, plane.Reach*Width)
	prey := byBite.pick(found.Plane(plane.Prey))
	rank := LowNibble(prey)
	Store(children.at(plane.Hunter), Or(Xor(prey, rank), byBite.pick(found.Plane(plane.Ray))))
	Store(children.at(count-1), rank)

	Comment("The fish after the eaten one close up.")
	byParent := newPicker(And(list, Splat(byte(Width-1))), Width)
	fish := byParent.pick(parents.at(0))
	for i := range count - 1 {
		next := byParent.pick(parents.at(i + 1))
		Store(children.at(i), Choose(Less(Splat(byte(i+1)), rank), fish, next))
		fish = next
	}
	for i := count; i < plane.OfNode; i++ {
		if i != plane.Hunter {
			Store(children.at(i), byParent.pick(parents.at(i)))
		}
	}
}

// A picker looks bytes up in an array that is longer than LookUp reaches.
// It holds the indexes once for each table's worth of the array.
type picker []Vector

func newPicker(indexes Vector, size int) (p picker) {
	for first := 0; first < size; first += TableSize {
		p = append(p, Confine(Xor(indexes, Splat(byte(first)))))
	}
	return p
}

func (p picker) pick(array Address) Vector {
	picked := LookUp(LoadTable(array), p[0])
	for i := 1; i < len(p); i++ {
		picked = Or(picked, LookUp(LoadTable(array.Plus(i*TableSize)), p[i]))
	}
	return picked
}
