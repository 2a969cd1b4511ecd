package vector

import (
	"encoding/binary"
	"math/bits"

	"github.com/boardbench/boardbench/impl/internal/packed"
	"github.com/boardbench/boardbench/impl/internal/vector/plane"
	"github.com/boardbench/boardbench/puzzle/shark"
)

// MaxFewBoards is the most boards that SearchFew takes, as a byte tells them apart.
const MaxFewBoards = 256

// SearchFew is Search for a batch in which at most LoneSearches boards go on after the first bite.
//
// Nothing tells a small search from a large one in advance. So it expands nodes
// one by one with l, breadth first, until so many wait that vectors are faster.
func (f *Frontier) SearchFew(l *Lone, dst []int, src []shark.Board) {
	var waiting queue
	for i := range src {
		var hunter packed.Pose
		dst[i], hunter = packed.FirstBite(&src[i])
		if hunter.Ray() != 0 {
			l.at(waiting.tail).setRoot(&src[i], uint8(i))
			waiting.tail++
		}
	}
	// The more boards there are, the wider their levels are likely to stay.
	for most := loneWidth - waiting.length(); waiting.length() > 0; waiting = l.expandFirst(dst, waiting) {
		if waiting.length() > most {
			f.takeOver(l, dst[:len(src)], waiting)
			return
		}
	}
}

// A queue is the positions of the nodes that wait in a Lone.
type queue struct{ head, tail uint }

func (q queue) length() uint { return q.tail - q.head }

func (l *Lone) expandFirst(dst []int, q queue) queue {
	best := &dst[l.at(q.head).board]
	tail, reached := l.expand(q.head, q.tail)
	*best = max(*best, reached)
	return queue{q.head + 1, tail}
}

// takeOver finishes the search of the waiting nodes, which are of one level or two.
func (f *Frontier) takeOver(l *Lone, dst []int, waiting queue) {
	fish := l.at(waiting.tail - 1).count()
	for l.at(waiting.head).count() > fish {
		waiting = l.expandFirst(dst, waiting)
	}
	if fish == 0 {
		return
	}

	for i := range waiting.length() {
		l.at(waiting.head+i).store(&f.stacks[fish%2], i)
	}
	best := f.scores.best[:len(dst)]
	clear(best)
	f.search(level{fish: fish, end: int(waiting.length())}, 0)
	flushScores(&f.scores)
	for i, score := range best {
		dst[i] = max(dst[i], int(score))
	}
}

// store writes n as a node of a Frontier. That lists the eaten fish by the ranks that they
// had. Any order of eating serves, and from the highest number down, a rank is a number.
func (n *loneNode) store(to *nodeStack, at uint) {
	fish, living := n.count(), uint64(n.living())
	eaten := ^living
	for i := range fish {
		next := lowestBit(living) % shark.Cells
		to[i][at] = n.headings[next] | n.cells[next]
		living &= living - 1
	}
	for i := fish; i < shark.Cells; i++ {
		to[i][at] = uint8(lowestBit(eaten) + 1)
		eaten &= eaten - 1
	}
	latestBite := to[fish][at]
	to[plane.Hunter][at], to[plane.Score][at] = uint8(n.hunter), uint8(n.score)-latestBite
	to[plane.BoardLow][at], to[plane.BoardHigh][at] = n.board, 0
}

func (f *fishes) count() int { return bits.OnesCount16(f.living()) }

// living has a bit for each fish that has not been eaten.
func (f *fishes) living() uint16 {
	return topBits(f.headings[:8]) | topBits(f.headings[8:])<<8
}

// topBits packs the top bits of eight bytes. The product moves each to a place of its own in its last byte.
func topBits(bytes []uint8) uint16 {
	tops := binary.LittleEndian.Uint64(bytes) & 0x8080808080808080
	return uint16(tops * 0x0002040810204081 >> 56)
}
