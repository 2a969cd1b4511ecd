package vector

import (
	"unsafe"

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
)

// A Frontier is the stack of search nodes that await their fish's moves. The
// nodes of many boards mix in it, which keeps the lanes full.
//
// A node is a shark that has just eaten and does not face the wall.
type Frontier struct {
	fish   [capacity][shark.Cells]uint8 // packed.Pose by number; the one just eaten may still look alive
	hunter [capacity]uint8              // packed.Pose
	score  [capacity]uint8
	board  [capacity]int // the index of the answer that the node may raise
	size   int
}

// Search sets dst to the answers to src. Whenever no boards are left to add
// and no more than narrow nodes wait, it steps one of them with scalar code,
// which beats a nearly empty vector.
func (f *Frontier) Search(dst []int, src []shark.Board, narrow int) {
	dst = dst[:len(src)]
	f.size = 0
	for next := 0; next < len(src) || f.size > 0; {
		switch at := f.size; {
		case at < Width && next < len(src):
			planted, read := plant(
				(*[window][shark.Cells]uint8)(f.fish[at:]), (*[window]uint8)(f.hunter[at:]), (*[window]uint8)(f.score[at:]), (*[window]int)(f.board[at:]),
				&src[next][0].Number, next, Width, dst)
			f.size, next = at+planted, read
		case at <= narrow:
			f.stepOne(dst)
		default:
			at = max(at-Width, 0)
			f.size = at + expand(
				(*[window][shark.Cells]uint8)(f.fish[at:]), (*[window]uint8)(f.hunter[at:]), (*[window]uint8)(f.score[at:]), (*[window]int)(f.board[at:]),
				f.size-at, dst)
		}
	}
}

// stepOne does for the top node what expand does for a vector of them.
func (f *Frontier) stepOne(dst []int) {
	f.size--
	hunter, score, board := packed.Pose(f.hunter[f.size]), int(f.score[f.size]), f.board[f.size]
	sea := packed.SeaOf(f.poses(f.size))
	eaten, _ := sea.At(hunter.Cell())
	sea = sea.Without(eaten).Swum(hunter)
	for ray := hunter.Ray(); ray != 0; ray >>= 8 {
		gain, prey := sea.At(packed.Pose(ray).Cell())
		dst[board] = max(dst[board], score+prey.Worth(gain))
		if prey.Ray() != 0 {
			sea.Without(gain).Unpack(f.poses(f.size))
			f.hunter[f.size], f.score[f.size], f.board[f.size] = uint8(prey), uint8(score+gain), board
			f.size++
		}
	}
}

func (f *Frontier) poses(node int) *[shark.Cells]packed.Pose {
	return (*[shark.Cells]packed.Pose)(unsafe.Pointer(&f.fish[node]))
}
