package stacks

import (
	"iter"
	"slices"
)

// An Outcome is the answer to a game and the work that playing it out takes.
type Outcome struct {
	Answer int // the last turn, or Endless
	Turns  int // the turns begun
	Moves  int // the moves made, blocked ones included
}

// Solve plays g out, following the rules to the letter. It is written to be
// plainly right rather than fast. An invalid game has the zero Outcome.
func Solve(g Game) Outcome { return SolveWithin(g, MaxTurns) }

// SolveWithin is Solve with another limit in the place of MaxTurns.
func SolveWithin(g Game, turns int) Outcome {
	var outcome Outcome
	for move := range movesWithin(g, turns) {
		outcome = Outcome{Answer: Endless, Turns: move.Turn, Moves: outcome.Moves + 1}
		if move.Height >= EndHeight {
			outcome.Answer = move.Turn
		}
	}
	return outcome
}

// A Position says where every piece is. Equal positions at the ends of two
// turns prove a game endless.
type Position struct {
	Pieces [MaxPieces]Piece
	Levels [MaxPieces]uint8 // how many pieces lie under each piece
}

// Stack returns the indexes of the pieces on c, from the bottom up.
func (p *Position) Stack(c Cell) []int { return p.appendStack(nil, c) }

func (p *Position) appendStack(stack []int, c Cell) []int {
	for i, piece := range p.Pieces {
		if piece.Cell == c {
			stack = append(stack, i)
		}
	}
	slices.SortFunc(stack, func(i, j int) int { return int(p.Levels[i]) - int(p.Levels[j]) })
	return stack
}

// A Move is what one piece did in one turn.
type Move struct {
	Turn     int // 1-based
	Piece    int // the mover's index in Game.Pieces
	From, To Cell
	Bounced  bool // it faced blue or the edge, and turned round
	Moved    int  // how many pieces moved, itself included: 0 if blocked both ways
	Reversed bool // they landed on red
	Height   int  // how many pieces are now on To
	After    Position
}

// Moves yields the moves of g until it ends or MaxTurns turns are over.
// An invalid game has none.
func Moves(g Game) iter.Seq[Move] { return movesWithin(g, MaxTurns) }

func movesWithin(g Game, turns int) iter.Seq[Move] {
	return func(yield func(Move) bool) {
		if g.Validate() != nil {
			return
		}
		var position Position
		copy(position.Pieces[:], g.Pieces[:g.Count])
		for turn := 1; turn <= turns; turn++ {
			for piece := range int(g.Count) {
				move := position.move(&g, piece)
				move.Turn, move.After = turn, position
				if !yield(move) || move.Height >= EndHeight {
					return
				}
			}
		}
	}
}

func (p *Position) move(g *Game, piece int) Move {
	mover := &p.Pieces[piece]
	move := Move{Piece: piece, From: mover.Cell, To: mover.Direction.From(mover.Cell)}
	if g.ColorAt(move.To) == Blue {
		mover.Direction = mover.Direction.Reversed()
		move.Bounced, move.To = true, mover.Direction.From(mover.Cell)
	}

	source := p.appendStack(make([]int, 0, MaxPieces), move.From)
	if g.ColorAt(move.To) == Blue {
		move.To, move.Height = move.From, len(source)
		return move
	}
	moved := source[p.Levels[piece]:]
	if g.ColorAt(move.To) == Red {
		slices.Reverse(moved)
		move.Reversed = true
	}
	target := append(p.appendStack(make([]int, 0, MaxPieces), move.To), moved...)
	for level, i := range target {
		p.Pieces[i].Cell, p.Levels[i] = move.To, uint8(level)
	}
	move.Moved, move.Height = len(moved), len(target)
	return move
}
