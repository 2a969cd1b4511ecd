package vector

import (
	"encoding/binary"

	"github.com/boardbench/boardbench/impl/internal/packed"
	"github.com/boardbench/boardbench/impl/internal/vector/plane"
	"github.com/boardbench/boardbench/puzzle/shark"
)

// MaxSmallBatch is the most boards that SearchSmallBatch accepts, because a node stores its board's index in a byte.
const MaxSmallBatch = 256

// SearchSmallBatch is like Search, for a batch in which at most FishLanesMaxBoards
// boards need a search after the first bite.
//
// The size of a search is not known in advance. So it expands nodes one at a time
// with l, breadth first, and switches to f once enough are queued to make that faster.
func (f *Frontier) SearchSmallBatch(l *FishLanes, dst []int, src []shark.Board) {
	var queued queue
	for i := range src {
		var sharkAt packed.CellHeading
		dst[i], sharkAt = packed.FirstBite(&src[i])
		if sharkAt.Ray() != 0 {
			l.at(queued.tail).setRoot(&src[i], uint8(i))
			queued.tail++
		}
	}
	// The more boards there are, the wider their levels are likely to stay, so the sooner it switches.
	maxQueued := fishLanesMaxNodes - queued.length()
	for queued.length() > 0 {
		if queued.length() > maxQueued {
			f.finishSearch(l, dst[:len(src)], queued)
			return
		}
		queued = l.expandFirst(dst, queued)
	}
}

// A queue is the range of positions in a FishLanes whose nodes have yet to be expanded.
type queue struct{ head, tail uint }

func (q queue) length() uint { return q.tail - q.head }

// expandFirst expands the first node of q, updates its board's answer, and returns the new queue.
func (l *FishLanes) expandFirst(dst []int, q queue) queue {
	best := &dst[l.at(q.head).board()]
	tail, score := l.expand(q.head, q.tail)
	*best = max(*best, score)
	return queue{q.head + 1, tail}
}

// finishSearch moves the queued nodes to f and finishes their search. They span at most
// two levels, and f needs one, so it first expands those of the upper level with l.
func (f *Frontier) finishSearch(l *FishLanes, dst []int, queued queue) {
	fish := l.at(queued.tail - 1).level()
	for l.at(queued.head).level() > fish {
		queued = l.expandFirst(dst, queued)
	}
	if fish == 0 {
		return
	}

	for i := range queued.length() {
		l.at(queued.head+i).store(&f.stacks[fish%2], i)
	}
	best := f.scores.best[:len(dst)]
	clear(best)
	f.search(level{fish: fish, end: int(queued.length())}, 0)
	flushScores(&f.scores)
	for i, score := range best {
		dst[i] = max(dst[i], int(score))
	}
}

// store writes n as a node of a Frontier, which records each eaten fish by the rank that it had
// when eaten. Any order of eating gives the same node, so store assumes descending
// numbers: then each fish's rank equals its number.
func (n *fishLanesNode) store(to *nodeStack, at uint) {
	fish := n.level()
	living := uint64(n.living())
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
	to[plane.Shark][at] = uint8(n.sharkAt)
	to[plane.Score][at] = uint8(n.score) - latestBite
	to[plane.BoardLow][at] = n.board()
	to[plane.BoardHigh][at] = 0
}

// living returns a bit for each fish that has not been eaten.
func (f *fishArrays) living() uint16 {
	return topBits(f.headings[:8]) | topBits(f.headings[8:])<<8
}

// topBits packs the top bits of eight bytes into one. The multiplication gathers them in the product's top byte.
func topBits(bytes []uint8) uint16 {
	tops := binary.LittleEndian.Uint64(bytes) & 0x8080808080808080
	return uint16(tops * 0x0002040810204081 >> 56)
}
