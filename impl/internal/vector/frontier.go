package vector

import (
	"github.com/boardbench/boardbench/impl/internal/packed"
	"github.com/boardbench/boardbench/puzzle/shark"
)

const (
	// window is the room that one step needs: each node has up to three children.
	window = 3 * Width

	// capacity bounds the stack. A step replaces the top nodes by a block of
	// children, each deeper than the shallowest node taken. So the blocks' least
	// depths rise strictly up the stack, and a hunt has at most shark.Cells bites.
	capacity = (shark.Cells + 2) * window

	// maxBoards is how many boards two bytes can tell apart.
	maxBoards = 1 << 16
)

// nodes has a plane for each byte of a node, so that a vector load takes that
// byte of Width nodes. The first planes are the fish's packed.Pose, by number;
// the fish just eaten may still look alive.
type nodes = [planes][capacity]uint8

const (
	hunterPlane = shark.Cells + iota // a packed.Pose
	scorePlane
	boardLowPlane // with the next, the index of the answer that the node may raise
	boardHighPlane
	planes
)

// A Frontier is the stack of search nodes that await their fish's moves. The
// nodes of many boards mix in it, which keeps the lanes full. Its zero value is empty.
//
// A node is a shark that has just eaten and does not face the wall.
type Frontier struct {
	nodes nodes
	size  int
}

// Search sets dst to the answers to src.
func (f *Frontier) Search(dst []int, src []shark.Board) {
	dst = dst[:len(src):len(dst)] // panics if dst is short, before the assembly could overrun it
	for len(src) > 0 {
		count := min(len(src), maxBoards)
		for next := 0; next < count; {
			var planted int
			planted, next = plant(&f.nodes, f.size, &src[next][0].Number, next, dst[:count])
			for f.size += planted; f.size >= Width; {
				f.step(dst)
			}
		}
		f.Drain(dst)
		dst, src = dst[count:], src[count:]
	}
}

// Push adds a node of board 0 that scalar code has reached. There is room for two vectors of them.
func (f *Frontier) Push(n *packed.Node) {
	for fish, pose := range n.Sea.Poses() {
		f.nodes[fish][f.size] = uint8(pose)
	}
	f.nodes[hunterPlane][f.size], f.nodes[scorePlane][f.size] = uint8(n.Hunter), uint8(n.Score)
	f.nodes[boardLowPlane][f.size], f.nodes[boardHighPlane][f.size] = 0, 0
	f.size++
}

// Drain searches on until no node is left. dst must have an answer for every node's board.
func (f *Frontier) Drain(dst []int) {
	for f.size > 0 {
		f.step(dst)
	}
}

func (f *Frontier) step(dst []int) {
	at := max(f.size-Width, 0)
	_ = f.nodes[0][at+window-1] // the assembly checks no bounds
	f.size = at + expand(&f.nodes, at, f.size-at, dst)
}
