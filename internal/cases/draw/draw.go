// Package draw makes random valid cases. A seed gives the same cases on every machine.
package draw

import (
	"math/rand/v2"

	"github.com/boardbench/boardbench/puzzle"
	"github.com/boardbench/boardbench/puzzle/shark"
	"github.com/boardbench/boardbench/puzzle/stacks"
)

// Seeded returns the source of randomness for a seed.
func Seeded(seed uint64) *rand.Rand { return rand.New(rand.NewPCG(seed, 19236)) }

// Many returns n draws.
func Many[C puzzle.Case](r *rand.Rand, n int, draw func(*rand.Rand) C) []C {
	cases := make([]C, n)
	for i := range cases {
		cases[i] = draw(r)
	}
	return cases
}

// Where narrows draw to the cases that keep accepts.
func Where[C puzzle.Case](draw func(*rand.Rand) C, keep func(C) bool) func(*rand.Rand) C {
	return func(r *rand.Rand) C {
		for {
			if c := draw(r); keep(c) {
				return c
			}
		}
	}
}

// Board returns a uniformly random board.
func Board(r *rand.Rand) shark.Board {
	var b shark.Board
	for cell := range b {
		b[cell] = shark.Fish{Number: uint8(cell + 1), Direction: anyDirection(r)}
	}
	r.Shuffle(len(b), func(i, j int) { b[i], b[j] = b[j], b[i] })
	return b
}

func anyDirection(r *rand.Rand) shark.Direction { return shark.Up + shark.Direction(r.IntN(8)) }

// LiveBoard returns a random board whose shark does not start facing the wall.
func LiveBoard(r *rand.Rand) shark.Board {
	b := Board(r)
	b[0].Direction = shark.Down + shark.Direction(r.IntN(3))
	return b
}

// Climb returns a board whose score is at least goal, found by hill-climbing.
// It restarts whenever it is stuck, so goal must be reachable.
func Climb(r *rand.Rand, score func(shark.Board) int, goal int) shark.Board {
	const restartAfter = 300 // steps without improvement
	var best shark.Board
	bestScore := 0
	sinceImproved := restartAfter
	for bestScore < goal {
		b := best
		i, j := r.IntN(shark.Cells), r.IntN(shark.Cells)
		switch {
		case sinceImproved == restartAfter:
			b = LiveBoard(r)
			bestScore = 0
		case r.IntN(2) == 0:
			b[i].Direction = anyDirection(r)
		default:
			b[i].Number, b[j].Number = b[j].Number, b[i].Number
		}
		s := score(b)
		sinceImproved++
		if s > bestScore {
			sinceImproved = 0
		}
		if s >= bestScore {
			best, bestScore = b, s
		}
	}
	return best
}

// DeepBoard returns a board with 100 states or more.
func DeepBoard(r *rand.Rand) shark.Board {
	return Climb(r, func(b shark.Board) int { return shark.Solve(b).States }, 100)
}

// A Shape is the kind of game to draw. Red and Blue are percentages of the cells.
type Shape struct{ Size, Count, Red, Blue int }

// Game returns a random game of shape s.
func (s Shape) Game(r *rand.Rand) stacks.Game {
	g := stacks.Game{Size: uint8(s.Size), Count: uint8(s.Count)}
	for row := range s.Size {
		for col := range s.Size {
			switch percent := r.IntN(100); {
			case percent < s.Blue:
				g.Colors[row][col] = stacks.Blue
			case percent < s.Blue+s.Red:
				g.Colors[row][col] = stacks.Red
			}
		}
	}
	for i, cell := range r.Perm(s.Size * s.Size)[:s.Count] {
		g.Pieces[i] = stacks.Piece{
			Cell:      stacks.Cell{Row: uint8(cell/s.Size + 1), Col: uint8(cell%s.Size + 1)},
			Direction: stacks.Right + stacks.Direction(r.IntN(4)),
		}
	}
	return g
}

// Game returns a game of random size, with up to 50% red and 40% blue.
func Game(r *rand.Rand) stacks.Game {
	return Shape{
		Size:  stacks.MinSize + r.IntN(stacks.MaxSize-stacks.MinSize+1),
		Count: stacks.MinPieces + r.IntN(stacks.MaxPieces-stacks.MinPieces+1),
		Red:   r.IntN(51),
		Blue:  r.IntN(41),
	}.Game(r)
}

// LargeGame returns a game of the largest size, 30% red and 10% blue.
func LargeGame(r *rand.Rand) stacks.Game {
	return Shape{Size: stacks.MaxSize, Count: stacks.MaxPieces, Red: 30, Blue: 10}.Game(r)
}
