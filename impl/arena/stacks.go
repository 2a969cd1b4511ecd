package arena

import (
	"github.com/boardbench/boardbench/impl/internal/inrange"
	"github.com/boardbench/boardbench/puzzle/stacks"
)

// maxPiles is one for each cell of the largest board.
const maxPiles = stacks.MaxSize * stacks.MaxSize

var steps = [...]point{stacks.Right: {0, 1}, stacks.Left: {0, -1}, stacks.Up: {-1, 0}, stacks.Down: {1, 0}}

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
	size   uint8
	piles  []pile // row by row
	pieces [stacks.MaxPieces]piece
}

func (s *solver) Stacks(dst []int, src []stacks.Game) {
	for i := range src {
		dst[i] = s.play(&src[i])
	}
}

func (s *solver) play(from *stacks.Game) int {
	s.piles.freeAll()
	size, count := inrange.Shape(from)
	for row := range size {
		for _, color := range from.Colors[row][:size] {
			*s.piles.alloc() = pile{color: color}
		}
	}
	g := game{size: size, piles: s.piles}
	for i, p := range from.Pieces[:count] {
		row, col, direction := inrange.Piece(p, size)
		at := point{int8(row), int8(col)}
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

func (g *game) pileAt(p point) *pile { return &g.piles[int(p.row)*int(g.size)+int(p.col)] }

func (g *game) blocked(p point) bool { return !p.within(g.size) || g.pileAt(p).color == stacks.Blue }
