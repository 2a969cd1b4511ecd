package structs

import (
	"slices"

	"github.com/boardbench/boardbench/puzzle/stacks"
)

var steps = [...]point{stacks.Right: {0, 1}, stacks.Left: {0, -1}, stacks.Up: {-1, 0}, stacks.Down: {1, 0}}

type piece struct {
	at        point
	direction stacks.Direction
}

type square struct {
	color  stacks.Color
	pieces []int // from the bottom up
}

type game struct {
	board  [][]square
	pieces []piece
}

func (solver) Stacks(dst []int, src []stacks.Game) {
	for i := range src {
		dst[i] = 0
		if src[i].Validate() == nil {
			dst[i] = newGame(&src[i]).play()
		}
	}
}

func newGame(from *stacks.Game) game {
	g := game{board: make([][]square, from.Size), pieces: make([]piece, from.Count)}
	for row := range g.board {
		g.board[row] = make([]square, from.Size)
		for col := range g.board[row] {
			g.board[row][col].color = from.Colors[row][col]
		}
	}
	for i := range g.pieces {
		p := from.Pieces[i]
		at := point{int(p.Cell.Row) - 1, int(p.Cell.Col) - 1}
		g.pieces[i] = piece{at, p.Direction}
		g.board[at.row][at.col].pieces = []int{i}
	}
	return g
}

func (g game) play() int {
	for turn := 1; turn <= stacks.MaxTurns; turn++ {
		for i := range g.pieces {
			if g.move(i) >= stacks.EndHeight {
				return turn
			}
		}
	}
	return stacks.Endless
}

// move moves piece i and returns the height of the stack it made, or 0 if it was blocked.
func (g game) move(i int) int {
	p := &g.pieces[i]
	next := p.at.plus(steps[p.direction])
	if g.blocked(next) {
		p.direction = p.direction.Reversed()
		if next = p.at.plus(steps[p.direction]); g.blocked(next) {
			return 0
		}
	}

	from, to := &g.board[p.at.row][p.at.col], &g.board[next.row][next.col]
	level := slices.Index(from.pieces, i)
	moved := from.pieces[level:]
	if to.color == stacks.Red {
		slices.Reverse(moved)
	}
	for _, carried := range moved {
		g.pieces[carried].at = next
	}
	from.pieces, to.pieces = from.pieces[:level], append(to.pieces, moved...)
	return len(to.pieces)
}

func (g game) blocked(p point) bool {
	return !p.within(len(g.board)) || g.board[p.row][p.col].color == stacks.Blue
}
