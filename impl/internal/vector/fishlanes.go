package vector

import (
	"encoding/binary"
	"math/bits"

	"github.com/boardbench/boardbench/impl/internal/packed"
	"github.com/boardbench/boardbench/puzzle/shark"
)

// fishArrays holds each fish's cell and heading, indexed by its number minus one. A heading is in the
// high nibble, as in packed.CellHeading. An eaten fish has the heading 0, and occupies an empty cell.
type fishArrays struct{ cells, headings [shark.Cells]uint8 }

// A fishLanesNode is a search node of a FishLanes.
type fishLanesNode struct {
	fishArrays
	sharkAt packed.CellHeading
	boardAndLevel
	score int
}

// A boardAndLevel has the index of a node's board in the batch, and its level: the number of living fish.
// They share a word, so that a child takes one store for both.
//
// The level follows from the depth alone. An invalid board may have fewer fish,
// and a count of them would put other boards' nodes on the wrong level.
type boardAndLevel uint16

const oneLevel = 1 << 8

func (b boardAndLevel) board() uint8 { return uint8(b) }
func (b boardAndLevel) level() int   { return int(b / oneLevel) }

const (
	// depthFirstLength is the queue length at which the search turns depth-first. Below it, the
	// search takes the oldest node, whose moves the CPU can overlap with those of the previous one.
	depthFirstLength = 8

	// queueCapacity leaves room for two more nodes per level of the deepest search.
	queueCapacity = 64
)

// FishLanes searches one board at a time. It expands a single node per kernel call, with a lane
// for each fish. That wastes most of a vector's work, but needs no other boards to fill the lanes.
type FishLanes struct {
	moved [2]lanes                     // cells and headings
	nodes [queueCapacity]fishLanesNode // a ring buffer
}

func (l *FishLanes) at(position uint) *fishLanesNode { return &l.nodes[position%queueCapacity] }

// Search returns the answer to b.
func (l *FishLanes) Search(b *shark.Board) int {
	best, sharkAt := packed.FirstBite(b)
	if sharkAt.Ray() == 0 {
		return best
	}
	l.nodes[0].setRoot(b, 0)
	for head, tail := uint(0), uint(1); head < tail; {
		next := head
		if tail-head < depthFirstLength {
			head++
		} else {
			tail--
			next = tail
		}
		var score int
		tail, score = l.expand(next, tail)
		best = max(best, score)
	}
	return best
}

// expand puts a node's children in the queue from tail on, which may overwrite
// the node. It returns the new tail, and the node's score after its best bite.
func (l *FishLanes) expand(node, tail uint) (newTail uint, best int) {
	n := l.at(node)
	sharkAt, nextLevel, score := n.sharkAt, n.boardAndLevel-oneLevel, n.score
	moveFishLanes(&n.fishArrays, &cellAfterMove[sharkAt.Cell()], &l.moved)
	cells := (*[shark.Cells]uint8)(l.moved[0][:])
	headings := (*[shark.Cells]uint8)(l.moved[1][:])
	for ray := sharkAt.Ray(); ray != 0; ray >>= 8 {
		cell := packed.CellHeading(ray).Cell()
		fish := fishOn(cell, cells)
		prey := packed.CellHeading(headings[fish]) | packed.CellHeading(cell)
		total := score + int(fish+1)*int(prey.AliveBit())
		best = max(best, total)
		// To avoid an unpredictable branch, always write the child, but keep it only if it has a ray.
		child := l.at(tail)
		child.cells, child.headings = *cells, *headings
		child.sharkAt = prey
		child.boardAndLevel = nextLevel
		child.score = total
		child.headings[fish] = 0
		tail += prey.HasRayBit()
	}
	return tail, best
}

// setRoot sets n to b after the first bite.
func (n *fishLanesNode) setRoot(b *shark.Board, index uint8) {
	n.boardAndLevel = maxFish*oneLevel | boardAndLevel(index)
	for cell, fish := range b {
		i := (fish.Number - 1) % shark.Cells
		n.cells[i] = uint8(cell)
		n.headings[i] = uint8(packed.NewCellHeading(0, fish.Direction))
	}
	n.headings[(b[0].Number-1)%shark.Cells] = 0
	n.score, n.sharkAt = packed.FirstBite(b)
}

// fishOn returns the index of cell in cells.
func fishOn(cell uint64, cells *[shark.Cells]uint8) uint {
	// Byte i holds fish i in its low nibble, and fish 8+i in its high one.
	nibbles := binary.LittleEndian.Uint64(cells[:8]) | binary.LittleEndian.Uint64(cells[8:])<<4
	nibble := uint(bits.TrailingZeros64(packed.NibblesEqualTo(cell, nibbles))) / 4
	return (nibble/2 + nibble%2*8) % shark.Cells
}

// cellAfterMove gives a fish's cell after its move, indexed by the shark's cell and the fish's packed.CellHeading.
var cellAfterMove = makeCellAfterMove()

func makeCellAfterMove() (table [shark.Cells][256]uint8) {
	for sharkCell := range table {
		for i := range table[sharkCell] {
			fishAt := packed.CellHeading(i)
			if fishAt.AliveBit() == 1 {
				fishAt = fishAt.Moved(packed.CellHeading(sharkCell))
			}
			table[sharkCell][i] = uint8(fishAt.Cell())
		}
	}
	return table
}
