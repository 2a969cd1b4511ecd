// Package stackspool is the step "pool": recycle the games with a sync.Pool.
//
// A game reuses the rows of an earlier one, and its cells' slices with the
// capacity that they have grown to.
//
// Its base is package structs.
package stackspool

import (
	"slices"
	"sync"

	"github.com/boardbench/boardbench/impl"
	"github.com/boardbench/boardbench/impl/internal/inrange"
	"github.com/boardbench/boardbench/puzzle/stacks"
)

// New returns a solver.
func New() impl.StacksSolver { return solver{} }

type solver struct{}

type point struct{ row, col int }

func (p point) plus(step point) point { return point{p.row + step.row, p.col + step.col} }

func (p point) within(size int) bool {
	return 0 <= p.row && p.row < size && 0 <= p.col && p.col < size
}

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

var gamePool sync.Pool // of *game

// getGame returns a game with arbitrary contents, and capacity for the largest.
func getGame() *game {
	if g, ok := gamePool.Get().(*game); ok {
		return g
	}
	g := &game{board: make([][]square, stacks.MaxSize), pieces: make([]piece, stacks.MaxPieces)}
	for row := range g.board {
		g.board[row] = make([]square, stacks.MaxSize)
	}
	return g
}

func (solver) Stacks(dst []int, src []stacks.Game) {
	for i := range src {
		g := newGame(&src[i])
		dst[i] = g.play()
		gamePool.Put(g)
	}
}

func newGame(from *stacks.Game) *game {
	size, count := inrange.Shape(from)
	g := getGame()
	g.board = g.board[:size]
	g.pieces = g.pieces[:count]
	for row := range g.board {
		g.board[row] = g.board[row][:size]
		for col := range g.board[row] {
			cell := &g.board[row][col]
			cell.color = from.Colors[row][col]
			cell.pieces = cell.pieces[:0]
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
