package ladder

import (
	"github.com/boardbench/boardbench/impl/internal/inrange"
	"github.com/boardbench/boardbench/puzzle/stacks"
)

// bordered is arena on a board of fixed width, with blue all round. A cell is
// then one byte, a move adds a step to it, and a bounce negates the step.
type bordered struct {
	piles  [256]pile
	pieces [stacks.MaxPieces]piece
}

const stride = 16

var stepOf = [...]uint8{stacks.Right: 1, stacks.Left: 256 - 1, stacks.Up: 256 - stride, stacks.Down: stride}

type pile struct {
	color  stacks.Color
	height uint8
	pieces [2 * (stacks.EndHeight - 1)]uint8 // from the bottom up
}

type piece struct{ cell, level, step uint8 }

func (g *bordered) Stacks(dst []int, src []stacks.Game) {
	for i := range src {
		dst[i] = g.play(&src[i])
	}
}

func (g *bordered) play(from *stacks.Game) int {
	size, count := inrange.Shape(from)
	for row := range size + 2 {
		for col := range size + 2 {
			g.piles[row*stride+col] = pile{color: from.ColorAt(stacks.Cell{Row: row, Col: col})}
		}
	}
	for i, p := range from.Pieces[:count] {
		row, col, direction := inrange.Piece(p, size)
		cell := (row+1)*stride + col + 1
		if g.piles[cell].height > 0 {
			return 0 // the game is invalid, and its pile could overflow
		}
		g.pieces[i].step = stepOf[direction]
		g.put(uint8(i), cell)
	}

	for turn := 1; turn <= stacks.MaxTurns; turn++ {
		for i := range count {
			if g.move(&g.pieces[i]) >= stacks.EndHeight {
				return turn
			}
		}
	}
	return stacks.Endless
}

// move moves p and returns the height of the stack it made, or 0 if it was blocked.
func (g *bordered) move(p *piece) uint8 {
	if g.piles[p.cell+p.step].color == stacks.Blue {
		p.step = -p.step
	}
	next := p.cell + p.step
	from, to := &g.piles[p.cell], &g.piles[next]
	if to.color == stacks.Blue {
		return 0
	}

	moved := from.pieces[p.level:from.height]
	from.height = p.level
	for i := range moved {
		if to.color == stacks.Red {
			i = len(moved) - 1 - i
		}
		g.put(moved[i], next)
	}
	return to.height
}

func (g *bordered) put(i, cell uint8) {
	to := &g.piles[cell]
	g.pieces[i].cell, g.pieces[i].level = cell, to.height
	to.pieces[to.height] = i
	to.height++
}
