package vector

import (
	"github.com/boardbench/boardbench/impl/internal/vector/plane"
	"github.com/boardbench/boardbench/puzzle/shark"
)

// MaxSmallBatch is the most boards that SearchSmallBatch accepts, because a node stores its board's index in a byte.
const MaxSmallBatch = 256

// SearchSmallBatch is like Search, for a batch in which at most FishLanesMaxBoards
// boards need a search after the first bite.
//
// The size of a search is not known in advance. So it expands one level at a time
// with l, and switches to f once a level is wide enough to make that faster.
func (f *Frontier) SearchSmallBatch(l *FishLanes, dst []int, src []shark.Board) {
	count := uint(0)
	for i := range src {
		count = l.addRoot(count, &src[i], dst, uint8(i))
	}
	// The level follows from the depth alone. An invalid board may have fewer fish,
	// and a count of them would put other boards' nodes on the wrong level.
	for fish := maxFish; count > 0 && fish > 0; fish-- {
		if count > fishLanesMaxNodes {
			f.finishSearch(l, level{fish: fish, end: int(count)}, dst[:len(src)])
			return
		}
		count = l.expand(0, count, dst)
	}
}

// finishSearch moves a level's nodes from l to f, and finishes their search.
func (f *Frontier) finishSearch(l *FishLanes, nodes level, dst []int) {
	stack := &f.stacks[nodes.fish%2]
	l.eaten = uint8(shark.Cells - nodes.fish)
	for at := 0; at < nodes.end; at += Width {
		transposeNodes(&l.nodes[at:][:Width][0], &l.eaten, &stack[0][at])
	}
	for i, latestBite := range stack[nodes.fish][:nodes.end] {
		stack[plane.Score][i] -= latestBite
	}
	best := f.scores.best[:len(dst)]
	clear(best)
	f.search(nodes, 0)
	flushScores(&f.scores)
	for i, score := range best {
		dst[i] = max(dst[i], int(score))
	}
}
