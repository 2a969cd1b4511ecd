package vector

import (
	"encoding/binary"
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

	// maxBlock is the most vectors that one kernel call expands. More make fewer calls, and hold more memory.
	maxBlock = 8
)

type (
	nodeStack  = [plane.NumNodePlanes][plane.Capacity]uint8
	bitePlanes = [plane.NumBitePlanes]lanes
)

type scores struct {
	_    [plane.NumScorePlanes]lanes // only the kernels use these
	best [plane.MaxBoards]uint8      // by board
}

// A rootList has the indexes of the boards that need a search.
type rootList struct {
	planes  [plane.NumRootPlanes]lanes
	indexes [plane.MaxBoards + Width]uint16
}

// A Frontier searches many boards at once, with a lane for each search node. Its zero value is ready for use.
//
// It mixes the nodes of many boards, which keeps the lanes full. It searches level by level, where
// a level is the nodes with the same number of living fish. That way no lane spends time on an eaten
// fish, which matters because the swaps cost the square of that number. Each level has its own kernels
// to load into the instruction cache, so a level is expanded for as long as its children have room.
type Frontier struct {
	stacks [2]nodeStack // for the levels with an even and an odd number of fish
	bites  [maxBlock]bitePlanes
	scores scores
	roots  rootList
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
	count, whole := uint(0), len(boards)/Width*Width
	if whole > 0 {
		findRoots(&boards[0], &boards[whole-1], &f.scores.best[0], &f.roots)
		count = uint(binary.LittleEndian.Uint16(f.roots.planes[plane.RootLength][:])) / 2
	}
	for i := whole; i < len(boards); i++ {
		number, sharkAt := packed.FirstBite(&boards[i])
		f.scores.best[i] = uint8(number)
		// To avoid an unpredictable branch, always write the index, but keep it only if the shark has a ray.
		f.roots.indexes[count] = uint16(i)
		count += sharkAt.HasRayBit()
	}
	if count > 0 {
		clear(f.roots.indexes[count:][:Width]) // an unused lane loads a board too
		roots := &f.stacks[maxFish%2][0]
		makeRoots(&boards[0], &f.roots.indexes[0], &roots[0], &roots[count-1])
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
// It expands a block of vectors before it makes their children. Making them loads the lists of
// bites, which would stall right after the small stores that wrote them.
func (f *Frontier) expandWhileRoom(parents *level, top int) level {
	fish := parents.fish
	from, to := &f.stacks[fish%2][0], &f.stacks[(fish-1)%2][0]
	children := level{fish: fish - 1, first: top, end: top}
	limit := max(limitOfChildren(fish, top), top+maxChildren)
	for {
		waiting := (parents.end - parents.first + Width - 1) / Width
		vectors := min(waiting, (limit-children.end)/maxChildren, maxBlock)
		if vectors <= 0 {
			return children
		}
		at := parents.first + (waiting-vectors)*Width
		first, last := &from[at], &from[parents.end-1]
		expand[fish](first, last, firstLanes(parents.end-at), &f.bites[0], &f.scores)
		count := 0
		for i := range vectors {
			count += int(f.bites[i][plane.BiteCount][0])
		}
		if count > 0 {
			room := to[children.end:][:vectors*maxChildren] // the assembly checks no bounds
			makeChildren[fish](first, last, &f.bites[0], &room[0])
		}
		parents.end = at
		children.end += count
	}
}

// limitOfChildren returns where the children of a level must end, if they begin at top. For the deeper
// levels on the same stack, it reserves room for one vector's children each, plus an eighth of the rest.
func limitOfChildren(fish, top int) int {
	free := plane.Capacity - top - fish/2*maxChildren
	return top + free*7/8/Width*Width
}

// firstLanes returns the masks of the first count lanes of a block.
func firstLanes(count int) *uint8 { return &onesThenZeros[maxBlock*Width-count] }

// onesThenZeros is a block's lanes of 0xff followed by Width zeros.
var onesThenZeros = func() (mask [(maxBlock + 1) * Width]uint8) {
	for lane := range maxBlock * Width {
		mask[lane] = 0xff
	}
	return mask
}()
