// Package stacksborder is the step "border": surround the board with sentinel cells.
//
// A piece bounces off the edge as it does off blue, so a blue border replaces the test
// for the edge. The rows have a fixed stride, so a cell is one byte that indexes the board.
//
// Its base is package arena.
package stacksborder

import (
	"github.com/boardbench/boardbench/impl"
	"github.com/boardbench/boardbench/impl/internal/inrange"
	"github.com/boardbench/boardbench/puzzle/stacks"
)

// New returns a solver.
func New() impl.StacksSolver { return new(solver) }

type solver struct{ game game }

// A point is row*stride + column. Both count from 1, which leaves room for the border.
type point uint8

const stride = 16

func (p point) plus(step point) point { return p + step }

// steps gives what a move adds to a point, modulo 256.
var steps = [...]point{stacks.Right: 1, stacks.Left: 256 - 1, stacks.Up: 256 - stride, stacks.Down: stride}

// A pile is a cell and its pieces, from the bottom up. It has room for two
// stacks that are each one piece short of ending the game.
type pile struct {
	color  stacks.Color
	height uint8
	pieces [2 * (stacks.EndHeight - 1)]uint8
}

type piece struct {
	at        point
	level     uint8 // its index in its pile
	direction stacks.Direction
}

type game struct {
	piles  [256]pile // by point
	pieces [stacks.MaxPieces]piece
}

func (s *solver) Stacks(dst []int, src []stacks.Game) {
	for i := range src {
		dst[i] = s.play(&src[i])
	}
}

func (s *solver) play(from *stacks.Game) int {
	g := &s.game
	size, count := inrange.Shape(from)
	blue := pile{color: stacks.Blue}
	for row := range size {
		for col, color := range from.Colors[row][:size] {
			g.piles[(row+1)*stride+uint8(col)+1] = pile{color: color}
		}
	}
	for i := uint8(1); i <= size; i++ {
		g.piles[i], g.piles[(size+1)*stride+i] = blue, blue
		g.piles[i*stride], g.piles[i*stride+size+1] = blue, blue
	}
	for i, p := range from.Pieces[:count] {
		row, col, direction := inrange.Piece(p, size)
		at := point((row+1)*stride + col + 1)
		if g.pileAt(at).height > 0 {
			return 0 // the game is invalid, and its pile could overflow
		}
		g.pieces[i].direction = direction
		g.put(uint8(i), at)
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
func (g *game) move(p *piece) uint8 {
	next := p.at.plus(steps[p.direction])
	if g.blocked(next) {
		p.direction = p.direction.Reversed()
		next = p.at.plus(steps[p.direction])
		if g.blocked(next) {
			return 0
		}
	}

	from, to := g.pileAt(p.at), g.pileAt(next)
	moved := from.pieces[p.level:from.height]
	from.height = p.level
	for i := range moved {
		if to.color == stacks.Red {
			i = len(moved) - 1 - i // red reverses the order
		}
		g.put(moved[i], next)
	}
	return to.height
}

// put places piece i on top of the pile at a cell.
func (g *game) put(i uint8, at point) {
	to := g.pileAt(at)
	g.pieces[i].at, g.pieces[i].level = at, to.height
	to.pieces[to.height] = i
	to.height++
}

func (g *game) pileAt(p point) *pile { return &g.piles[p] }

func (g *game) blocked(p point) bool { return g.pileAt(p).color == stacks.Blue }
