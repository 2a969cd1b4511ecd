package vector

import (
	"slices"

	"github.com/boardbench/boardbench/impl/internal/packed"
	"github.com/boardbench/boardbench/impl/internal/vector/plane"
	"github.com/boardbench/boardbench/puzzle/shark"
)

const (
	// mostFish is how many are left after the first bite.
	mostFish = shark.Cells - 1

	// mostChildren is the room that the children of a vector of nodes may need.
	mostChildren = plane.Reach * Width
)

type (
	nodeStack = [plane.OfNode][plane.Capacity]uint8
	bites     = [plane.OfBites]lanes
)

type scores struct {
	_    [plane.NumScorePlanes]lanes // only the kernels use these
	best [plane.MaxBoards]uint8      // by board
}

// A Frontier is the search nodes that await their fish's moves. Its zero value is ready for use.
//
// The nodes of many boards mix in it, which keeps the lanes full. It searches by levels, which
// are the nodes with the same number of fish, so that no lane spends time on an eaten fish: the
// swaps cost the square of that number. Each level has kernels of its own to bring into the cache,
// so it is expanded in as long a run as there is room for.
type Frontier struct {
	stacks [2]nodeStack // of the levels with an even and an odd number of fish
	found  [2]bites
	scores scores
	roots  [plane.MaxBoards + Width]uint16 // the boards that need a search
}

// A level is the nodes from first, a multiple of Width, to end on the stack for that many fish.
type level struct{ fish, first, end int }

// Search sets dst to the answers to src.
func (f *Frontier) Search(dst []int, src []shark.Board) {
	for boards := range slices.Chunk(src, plane.MaxBoards) {
		f.search(f.takeFirstBites(boards), 0)
		flushScores(&f.scores)
		for i, score := range f.scores.best[:len(boards)] {
			dst[i] = int(score)
		}
		dst = dst[len(boards):]
	}
}

// takeFirstBites scores each board's first bite, and returns a node for each that needs a search.
func (f *Frontier) takeFirstBites(boards []shark.Board) level {
	count := uint(0)
	for i := range f.scores.best[:len(boards)] {
		number, hunter := packed.FirstBite(&boards[i])
		f.scores.best[i] = uint8(number)
		// The index is always written, and kept only if the shark has a ray: no branch to guess.
		f.roots[count%plane.MaxBoards] = uint16(i)
		count += hunter.Onward()
	}
	clear(f.roots[count:][:Width]) // an unused lane loads a board too
	for at := uint(0); at < count; at += Width {
		makeRoots(&boards[0], (*[Width]uint16)(f.roots[at:]), &f.stacks[mostFish%2][0][at])
	}
	return level{fish: mostFish, end: int(count)}
}

// search expands a level's nodes and all that follow from them. The other stack is free from top on.
func (f *Frontier) search(parents level, top int) {
	for parents.end > parents.first {
		children := f.expandWhileRoom(&parents, top)
		f.search(children, parents.end)
	}
}

// expandWhileRoom takes vectors off the end of parents, at least one, and returns their children.
//
// Each vector is expanded before the children of the last one are made. Those need its list of
// bites, and a load of bytes that were just stored in pieces would stall.
func (f *Frontier) expandWhileRoom(parents *level, top int) level {
	fish, first := parents.fish, parents.first
	from, to := &f.stacks[fish%2][0], &f.stacks[(fish-1)%2][0]
	expand, makeChildren := expand[fish], makeChildren[fish]
	found, next := &f.found[0], &f.found[1]
	at, end, limit := (parents.end-1)/Width*Width, top, limitOfChildren(fish, top)

	expand(&from[at], firstLanes(parents.end-at), found, &f.scores)
	for {
		more := at > first && end+2*mostChildren <= limit
		if more {
			expand(&from[at-Width], firstLanes(Width), next, &f.scores)
		}
		count := int(found[plane.Listed][0])
		for done := 0; done < count; done += Width {
			room := to[end+done:][:Width] // the assembly checks no bounds
			makeChildren(&from[at], found, &found[plane.List+done/Width][0], &room[0])
		}
		end += count
		if !more {
			parents.end = at
			return level{fish - 1, top, end}
		}
		at, found, next = at-Width, next, found
	}
}

// limitOfChildren returns where the children of a level must end, if they begin at top. The
// deeper levels on their stack keep room for one vector's children each, and an eighth of the rest.
func limitOfChildren(fish, top int) int {
	free := plane.Capacity - top - fish/2*mostChildren
	return top + free*7/8/Width*Width
}

// firstLanes returns the mask of the first count lanes.
func firstLanes(count int) *lanes { return (*lanes)(halfSet[Width-count:]) }

var halfSet = func() (mask [2 * Width]uint8) {
	for lane := range Width {
		mask[lane] = 0xff
	}
	return mask
}()
