package vector

import (
	"encoding/binary"
	"math/bits"

	"github.com/boardbench/boardbench/impl/internal/packed"
	"github.com/boardbench/boardbench/puzzle/shark"
)

// fishes has each fish's cell and the heading of its packed.Pose, by number.
// An eaten fish has the heading 0, and is on one of the empty cells.
type fishes struct{ cells, headings [shark.Cells]uint8 }

type loneNode struct {
	fishes
	hunter packed.Pose
	board  uint8 // in a batch of a few
	score  int
}

const (
	// fewNodes is how many may wait before the search turns depth-first. Until
	// then it takes the oldest, whose moves the CPU can overlap with the last node's.
	fewNodes = 8

	// loneNodes leaves room for two more nodes from each bite of the deepest hunt.
	loneNodes = 64
)

// A Lone searches one board at a time, with a lane for each fish of one node.
// That wastes most of a vector's work, but needs no other board to keep it company.
type Lone struct {
	moved [2]lanes // cells and headings
	nodes [loneNodes]loneNode
}

func (l *Lone) at(position uint) *loneNode { return &l.nodes[position%loneNodes] }

// Search returns the answer to b.
func (l *Lone) Search(b *shark.Board) int {
	best, hunter := packed.FirstBite(b)
	if hunter.Ray() == 0 {
		return best
	}
	l.nodes[0].setRoot(b, 0)
	for head, tail := uint(0), uint(1); head < tail; {
		next := head
		if tail-head < fewNodes {
			head++
		} else {
			tail--
			next = tail
		}
		var reached int
		tail, reached = l.expand(next, tail)
		best = max(best, reached)
	}
	return best
}

// expand puts a node's children in the queue from tail on, which may overwrite
// the node. It returns the new tail, and the node's score after its best bite.
func (l *Lone) expand(node, tail uint) (newTail uint, best int) {
	n := l.at(node)
	hunter, board, score := n.hunter, n.board, n.score
	moveFishOfOne(&n.fishes, &cellByPose[hunter.Cell()], &l.moved)
	cells, headings := (*[shark.Cells]uint8)(l.moved[0][:]), (*[shark.Cells]uint8)(l.moved[1][:])
	for ray := hunter.Ray(); ray != 0; ray >>= 8 {
		cell := packed.Pose(ray).Cell()
		fish := fishOn(cell, cells)
		prey := packed.Pose(headings[fish]) | packed.Pose(cell)
		total := score + int(fish+1)*int(prey.Alive())
		best = max(best, total)
		// The child is always written, and kept only if it has a ray: no branch to guess.
		child := l.at(tail)
		child.cells, child.headings, child.hunter, child.board, child.score = *cells, *headings, prey, board, total
		child.headings[fish] = 0
		tail += prey.Onward()
	}
	return tail, best
}

func (n *loneNode) setRoot(b *shark.Board, index uint8) {
	n.board = index
	for cell, fish := range b {
		i := (fish.Number - 1) % shark.Cells
		n.cells[i], n.headings[i] = uint8(cell), uint8(packed.NewPose(0, fish.Direction))
	}
	n.headings[(b[0].Number-1)%shark.Cells] = 0
	n.score, n.hunter = packed.FirstBite(b)
}

// fishOn returns the index of cell in cells.
func fishOn(cell uint64, cells *[shark.Cells]uint8) uint {
	// Byte i holds fish i in its low nibble, and fish 8+i in its high one.
	nibbles := binary.LittleEndian.Uint64(cells[:8]) | binary.LittleEndian.Uint64(cells[8:])<<4
	nibble := uint(bits.TrailingZeros64(packed.NibblesEqualTo(cell, nibbles))) / 4
	return (nibble/2 + nibble%2*8) % shark.Cells
}

// cellByPose gives a fish's cell after its move, by the shark's cell and its pose before.
var cellByPose = makeCellByPose()

func makeCellByPose() (table [shark.Cells][256]uint8) {
	for hunter := range table {
		for i := range table[hunter] {
			pose := packed.Pose(i)
			if pose.Alive() == 1 {
				pose = pose.Moved(packed.Pose(hunter))
			}
			table[hunter][i] = uint8(pose.Cell())
		}
	}
	return table
}
