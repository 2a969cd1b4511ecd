package check

import (
	"math/rand/v2"
	"slices"

	"github.com/boardbench/boardbench/internal/cases/draw"
	"github.com/boardbench/boardbench/internal/cases/hard"
	"github.com/boardbench/boardbench/internal/practice/mistake"
	"github.com/boardbench/boardbench/internal/suite"
	"github.com/boardbench/boardbench/puzzle"
	"github.com/boardbench/boardbench/puzzle/shark"
	"github.com/boardbench/boardbench/puzzle/stacks"
)

// A Subject is what a check knows about a puzzle.
type Subject[C puzzle.Case] struct {
	suite.Puzzle[C]
	hard     []hard.Case[C]
	mistakes []mistake.Mistake[C]
	random   func(*rand.Rand) C
	// simpler returns valid cases that are each one step simpler, the largest simplifications first.
	simpler func(C) []C
}

// Shark returns the shark puzzle's subject.
func Shark() Subject[shark.Board] {
	return Subject[shark.Board]{suite.Shark(), hard.Shark(), mistake.Shark(), draw.LiveBoard, simplerBoards}
}

// Stacks returns the stacks puzzle's subject.
func Stacks() Subject[stacks.Game] {
	return Subject[stacks.Game]{suite.Stacks(), hard.Stacks(), mistake.Stacks(), draw.Game, simplerGames}
}

// simplerBoards turns a fish to face up or moves it to its sorted position, as no fish can be removed.
func simplerBoards(b shark.Board) []shark.Board {
	var boards []shark.Board
	for cell, fish := range b {
		if fish.Direction != shark.Up {
			turned := b
			turned[cell].Direction = shark.Up
			boards = append(boards, turned)
		}
		if home := int(fish.Number) - 1; home != cell {
			swapped := b
			swapped[cell].Number, swapped[home].Number = b[home].Number, fish.Number
			boards = append(boards, swapped)
		}
	}
	return boards
}

// simplerGames drops a piece, trims the board, moves a piece towards the first
// corner, or whitens a row or a cell.
func simplerGames(g stacks.Game) []stacks.Game {
	var games []stacks.Game
	for i := range int(g.Count) {
		fewer := g
		fewer.Count--
		_ = slices.Delete(fewer.Pieces[:], i, i+1) // in place
		games = append(games, fewer)
	}
	for corner := range uint8(4) {
		games = append(games, trimmed(g, corner/2, corner%2))
	}
	for i, p := range g.Pieces[:g.Count] {
		for _, d := range []stacks.Direction{stacks.Up, stacks.Left} {
			nearer := g
			nearer.Pieces[i].Cell = d.From(p.Cell)
			games = append(games, nearer)
		}
	}
	for _, span := range []uint8{g.Size, 1} {
		for row := range g.Size {
			for col := uint8(0); col < g.Size; col += span {
				whiter := g
				clear(whiter.Colors[row][col : col+span])
				games = append(games, whiter)
			}
		}
	}
	return slices.DeleteFunc(games, func(other stacks.Game) bool { return other == g || other.Validate() != nil })
}

// trimmed returns g one size smaller, starting that many rows and columns in. It may not be valid.
func trimmed(g stacks.Game, rows, cols uint8) stacks.Game {
	small := stacks.Game{Size: g.Size - 1, Count: g.Count}
	for row := range small.Size {
		copy(small.Colors[row][:small.Size], g.Colors[row+rows][cols:])
	}
	for i, p := range g.Pieces[:g.Count] {
		cell := stacks.Cell{Row: p.Cell.Row - rows, Col: p.Cell.Col - cols}
		small.Pieces[i] = stacks.Piece{Cell: cell, Direction: p.Direction}
	}
	return small
}
