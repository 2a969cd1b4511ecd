package vector

import (
	"slices"

	"github.com/boardbench/boardbench/impl/internal/packed"
	"github.com/boardbench/boardbench/impl/internal/vector/plane"
	"github.com/boardbench/boardbench/puzzle/shark"
)

const (
	// maxFish is the number of fish left after the first bite.
	maxFish = shark.Cells - 1

	// maxChildren is the room that the children of a vector of nodes may need.
	maxChildren = plane.MaxRay * Width
)

type (
	nodeStack  = [plane.NumNodePlanes][plane.Capacity]uint8
	bitePlanes = [plane.NumBitePlanes]lanes
)

type scores struct {
	_    [plane.NumScorePlanes]lanes // only the kernels use these
	best [plane.MaxBoards]uint8      // by board
}

// A Frontier searches many boards at once, with a lane for each search node. Its zero value is ready for use.
//
// It mixes the nodes of many boards, which keeps the lanes full. It searches level by level, where
// a level is the nodes with the same number of living fish. That way no lane spends time on an eaten
// fish, which matters because the swaps cost the square of that number. Each level has its own kernels
// to load into the instruction cache, so a level is expanded for as long as its children have room.
type Frontier struct {
	stacks [2]nodeStack // for the levels with an even and an odd number of fish
	bites  [2]bitePlanes
	scores scores
	roots  [plane.MaxBoards + Width]uint16 // the boards that need a search
}

// A level is a range of nodes on the stack for that many fish. Its first is a multiple of Width.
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
		number, sharkAt := packed.FirstBite(&boards[i])
		f.scores.best[i] = uint8(number)
		// To avoid an unpredictable branch, always write the index, but keep it only if the shark has a ray.
		f.roots[count%plane.MaxBoards] = uint16(i)
		count += sharkAt.HasRayBit()
	}
	clear(f.roots[count:][:Width]) // an unused lane loads a board too
	for at := uint(0); at < count; at += Width {
		makeRoots(&boards[0], (*[Width]uint16)(f.roots[at:]), &f.stacks[maxFish%2][0][at])
	}
	return level{fish: maxFish, end: int(count)}
}

// search expands a level's nodes and all their descendants. The other stack is free from top on.
func (f *Frontier) search(parents level, top int) {
	for parents.end > parents.first {
		children := f.expandWhileRoom(&parents, top)
		f.search(children, parents.end)
	}
}

// expandWhileRoom removes vectors from the end of parents, at least one, and returns their children.
//
// The loop is software-pipelined: it expands the next vector before it makes the children of the
// current one. Making them loads the list of bites, which would stall right after the small stores that wrote it.
func (f *Frontier) expandWhileRoom(parents *level, top int) level {
	fish, first := parents.fish, parents.first
	from, to := &f.stacks[fish%2][0], &f.stacks[(fish-1)%2][0]
	expand, makeChildren := expand[fish], makeChildren[fish]
	bites, next := &f.bites[0], &f.bites[1]
	at := (parents.end - 1) / Width * Width // the current vector of parents
	end := top                              // of the children
	limit := limitOfChildren(fish, top)

	expand(&from[at], firstLanes(parents.end-at), bites, &f.scores)
	for {
		more := at > first && end+2*maxChildren <= limit
		if more {
			expand(&from[at-Width], firstLanes(Width), next, &f.scores)
		}
		count := int(bites[plane.BiteCount][0])
		for done := 0; done < count; done += Width {
			room := to[end+done:][:Width] // the assembly checks no bounds
			makeChildren(&from[at], bites, &bites[plane.BiteList+done/Width][0], &room[0])
		}
		end += count
		if !more {
			parents.end = at
			return level{fish: fish - 1, first: top, end: end}
		}
		at -= Width
		bites, next = next, bites
	}
}

// limitOfChildren returns where the children of a level must end, if they begin at top. For the deeper
// levels on the same stack, it reserves room for one vector's children each, plus an eighth of the rest.
func limitOfChildren(fish, top int) int {
	free := plane.Capacity - top - fish/2*maxChildren
	return top + free*7/8/Width*Width
}

// firstLanes returns the mask of the first count lanes.
func firstLanes(count int) *lanes { return (*lanes)(onesThenZeros[Width-count:]) }

// onesThenZeros is Width bytes of 0xff followed by Width zeros.
var onesThenZeros = func() (mask [2 * Width]uint8) {
	for lane := range Width {
		mask[lane] = 0xff
	}
	return mask
}()
