package main

import (
	. "github.com/boardbench/boardbench/impl/internal/vector/gen/simd"
	"github.com/boardbench/boardbench/impl/internal/vector/plane"
	"github.com/boardbench/boardbench/puzzle/shark"
)

// A swap is one fish's move. A fish that was on to ends up on from.
type swap struct{ from, to Vector }

// cellAfter returns where a fish on cell is after swaps.
func cellAfter(swaps []swap, cell Vector) Vector {
	for _, s := range swaps {
		cell = Choose(Equal(cell, s.to), s.from, cell)
	}
	return cell
}

// updateEvery is how many moves pass between the updates of a fish's cell. The cells
// do not all fit AVX2's registers, so this saves half of the loads and stores.
const updateEvery = 2

// moveFish moves the fish of a vector of nodes. It returns their cells, and their
// headings in the high nibble.
func moveFish(n nodes, count int) (cells, headings []Vector) {
	Comment("Move the fish.")
	sharkCell := LowNibble(At(n.at(plane.Shark)))
	o := obstacles{sharkCell, LookUp(previousAlongWall(), sharkCell)}
	cells, headings = make([]Vector, count), make([]Vector, count)
	var swaps []swap
	applied := make([]int, count) // by fish, how many swaps have been applied to its cell
	update := func(fish int) {
		if cells[fish] == nil {
			cells[fish] = LowNibble(At(n.at(fish)))
		}
		cells[fish] = cellAfter(swaps[applied[fish]:], cells[fish])
		applied[fish] = len(swaps)
	}
	for mover := range count {
		update(mover)
		from := cells[mover]
		heading := o.turn(from, HighNibble(At(n.at(mover))))
		to := Add(from, LookUp(byDirectionBits(offsetOf), heading))
		headings[mover] = LookUp(byDirectionBits(func(d shark.Direction) byte { return headingOf(d) << 4 }), heading)
		// Each move depends on the previous one. These updates need only earlier swaps, so they hide that latency.
		for fish := (mover + 1) % updateEvery; fish < count && mover > 0; fish += updateEvery {
			update(fish)
		}
		swaps = append(swaps, swap{from, to})
		cells[mover] = to
		applied[mover] = len(swaps)
	}
	for fish := range count {
		update(fish)
	}
	return cells, headings
}

// obstacles are the cells that make a fish turn, besides those at a wall.
type obstacles struct {
	shark       Vector
	beforeShark Vector // the cell whose step along the wall ends at the shark
}

// turn returns a fish's first open direction from its heading on, as an index of byDirectionBits.
//
// The directions that stay on the board are consecutive, so every fish that meets a wall turns to the same one,
// along the wall. That leaves three steps: turn once at the shark, turn along the wall, and turn once more if
// the shark is there too. A cell has at least three directions, so the last turn cannot meet a wall.
func (o obstacles) turn(cell, heading Vector) Vector {
	// The sum wraps around rows, but then the fish faces a wall, and has to turn anyway.
	facesShark := Equal(cell, Sub(o.shark, LookUp(byDirectionBits(offsetOf), heading)))
	heading = Sub(heading, facesShark)
	atWall := Sub(LookUp(wallsByCell(), cell), Equal(cell, o.beforeShark))
	keptBits := byDirectionBits(func(d shark.Direction) byte { return wallsAhead(d) | directionBits })
	return WrapIndexes(Max(heading, And(atWall, LookUp(keptBits, WrapIndexes(heading)))))
}
