package ladder

import "github.com/boardbench/boardbench/puzzle/shark"

// pruning is arena with one more condition. A shark that faces the wall gains
// nothing wherever the fish go, so they need not move. TestPruningSparesMoves counts them.
type pruning struct{ frames }

func (p *pruning) Shark(dst []int, src []shark.Board) {
	for i := range src {
		dst[i] = p.hunt(&src[i], (*sea[int8]).moveFish)
	}
}

// A frame is the sea after a bite, and how far along its ray the shark has looked.
type frame struct {
	sea[int8]
	looked    point[int8]
	direction int8
	score     int
}

// frames has room for each bite of the longest possible hunt.
type frames [shark.Cells]frame

func (stack *frames) hunt(board *shark.Board, moveFish func(*sea[int8], point[int8])) int {
	bite := func(f *frame) {
		eaten, direction := f.eat(f.looked)
		f.score, f.direction = f.score+eaten, direction
		if f.looked.ahead(direction).onBoard() {
			moveFish(&f.sea, f.looked)
		}
	}
	stack[0] = frame{sea: newSea[int8](board)}
	bite(&stack[0])

	best := stack[0].score
	for depth := 0; depth >= 0; {
		top := &stack[depth]
		top.looked = top.looked.ahead(top.direction)
		switch {
		case !top.looked.onBoard():
			depth--
		case top.grid[top.looked.row][top.looked.col] != 0:
			depth++
			stack[depth] = *top
			bite(&stack[depth])
			best = max(best, stack[depth].score)
		}
	}
	return best
}
