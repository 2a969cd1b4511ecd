package structs

import (
	"slices"

	"github.com/boardbench/boardbench/impl/internal/inrange"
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
		dst[i] = newGame(&src[i]).play()
	}
}

func newGame(from *stacks.Game) game {
	size, count := inrange.Shape(from)
	g := game{board: make([][]square, size), pieces: make([]piece, count)}
	for row := range g.board {
		g.board[row] = make([]square, size)
		for col := range g.board[row] {
			g.board[row][col].color = from.Colors[row][col]
		}
	}
	for i := range g.pieces {
		row, col, direction := inrange.Piece(from.Pieces[i], size)
		g.pieces[i] = piece{point{int(row), int(col)}, direction}
		g.board[row][col].pieces = append(g.board[row][col].pieces, i)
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
		next = p.at.plus(steps[p.direction])
		if g.blocked(next) {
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
	remaining := from.pieces[:level]
	from.pieces, to.pieces = remaining, append(to.pieces, moved...)
	return len(to.pieces)
}

func (g game) blocked(p point) bool {
	return !p.within(len(g.board)) || g.board[p.row][p.col].color == stacks.Blue
}
