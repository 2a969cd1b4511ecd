package vector

import (
	"github.com/boardbench/boardbench/impl/internal/packed"
	"github.com/boardbench/boardbench/impl/internal/vector/plane"
	"github.com/boardbench/boardbench/puzzle/shark"
)

// A movedNode is a node after its fish have moved.
type movedNode struct {
	plane.Node
	// The OR of these has a byte for each cell of the ray, with the index of the fish on it.
	prey [4]uint32
}

const (
	// maxAtOnce is the most nodes that a FishLanes expands at once.
	maxAtOnce = 8

	// searchAtOnce is how many Search expands at once. That is enough for the CPU to overlap their moves.
	searchAtOnce = 2

	// stackCapacity leaves room for the four nodes that Search may leave behind at each level, and the last six.
	stackCapacity = 64
)

// FishLanes searches a few boards at a time. It expands a single node per kernel call, with a lane
// for each fish. That wastes most of a vector's work, but needs no other boards to fill the lanes.
type FishLanes struct {
	moved [maxAtOnce]movedNode
	nodes [stackCapacity]plane.Node
	eaten uint8 // an argument of a kernel
}

func (l *FishLanes) at(position uint) *plane.Node { return &l.nodes[position%stackCapacity] }

// Search returns the answer to b.
func (l *FishLanes) Search(b *shark.Board) int {
	var best [1]int
	for end := l.addRoot(0, b, best[:], 0); end > 0; {
		end = l.expand(end-min(end, searchAtOnce), end, best[:])
	}
	return best[0]
}

// addRoot scores b's first bite in best[index], and puts a node at end if the search goes on. It returns the new end.
func (l *FishLanes) addRoot(end uint, b *shark.Board, best []int, index uint8) uint {
	score, sharkAt := packed.FirstBite(b)
	best[index] = score
	if sharkAt.Ray() == 0 {
		return end
	}
	n := l.at(end)
	n.Ray, n.SharkAt, n.Board, n.Score = sharkAt.Ray(), sharkAt, index, uint8(score)
	for cell, fish := range b {
		i := (fish.Number - 1) % shark.Cells
		n.Fish.Cells[i] = uint8(cell)
		n.Fish.Headings[i] = uint8(packed.NewCellHeading(0, fish.Direction))
	}
	n.Fish.Headings[(score-1)&(shark.Cells-1)] = 0
	return end + 1
}

// expand replaces the nodes from first to end with their children, and raises their boards' scores in best.
// It returns the new end. All moves come first: they then depend on no child, and the CPU can overlap them.
func (l *FishLanes) expand(first, end uint, best []int) uint {
	moved := l.moved[:end-first]
	for i := range moved {
		n, m := l.at(first+uint(i)), &moved[i]
		m.Ray, m.Board, m.Score = n.Ray, n.Board, n.Score
		moveFishLanes(n, &cellAfterMove[n.SharkAt.Cell()], m)
	}
	end = first
	for i := range moved {
		m := &moved[i]
		prey := m.prey[0] | m.prey[1] | m.prey[2] | m.prey[3]
		highest := best[m.Board]
		for ray := m.Ray; ray != 0; ray, prey = ray>>8, prey>>8 {
			fish := prey % shark.Cells
			sharkAt := packed.CellHeading(m.Fish.Headings[fish] | uint8(ray)%shark.Cells)
			score := m.Score + uint8(fish+1)&-uint8(sharkAt.AliveBit())
			highest = max(highest, int(score))
			// To avoid an unpredictable branch, always write the child, but keep it only if it has a ray.
			child := l.at(end)
			end += sharkAt.HasRayBit()
			child.Ray, child.SharkAt, child.Board, child.Score = sharkAt.Ray(), sharkAt, m.Board, score
			child.Fish = m.Fish
			child.Fish.Headings[fish] = 0
		}
		best[m.Board] = highest
	}
	return end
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
