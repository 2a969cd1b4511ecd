package impltest

import (
	"math/rand/v2"
	"sync"
	"time"

	"github.com/boardbench/boardbench/impl"
	"github.com/boardbench/boardbench/internal/cases/draw"
	"github.com/boardbench/boardbench/internal/cases/hard"
	"github.com/boardbench/boardbench/internal/cases/oracle"
	"github.com/boardbench/boardbench/puzzle"
	"github.com/boardbench/boardbench/puzzle/shark"
	"github.com/boardbench/boardbench/puzzle/stacks"
	"github.com/boardbench/boardbench/workload"
)

// The oracle is slow, so all implementations share its answers. They are only read.
var (
	randomBoards = lazyRandomSet(oracle.Shark, 4000, draw.Board)
	randomGames  = lazyRandomSet(oracle.Stacks, 400, gameWithUnusedData)
)

// lazyRandomSet returns a function that generates and solves n cases on its first call.
func lazyRandomSet[C puzzle.Case](solve oracle.Func[C], n int, generate func(*rand.Rand) C) func() workload.Set[C] {
	return sync.OnceValue(func() workload.Set[C] {
		return solve.Answered(draw.Many(draw.Seeded(100), n, generate))
	})
}

// gameWithUnusedData returns a valid game with arbitrary values in the colours and pieces that it does not use.
func gameWithUnusedData(r *rand.Rand) stacks.Game {
	g := draw.Game(r)
	for row := range g.Colors {
		for col := range g.Colors[row] {
			if max(row, col) >= int(g.Size) {
				g.Colors[row][col] = stacks.Color(randomByte(r))
			}
		}
	}
	for i := g.Count; i < stacks.MaxPieces; i++ {
		g.Pieces[i] = g.Pieces[0]
	}
	return g
}

func sharkSubject(im impl.Implementation, limit time.Duration) subject[shark.Board] {
	return subject[shark.Board]{
		puzzle:    puzzle.Shark,
		construct: func() func([]int, []shark.Board) { return im.NewShark().Shark },
		oracle:    oracle.Shark,
		workloads: workload.Shark(),
		hard:      hard.Shark(),
		random:    randomBoards,
		arbitrary: anyBoard(),
		corrupt:   corruptBoard,
		limit:     limit,
	}
}

func stacksSubject(im impl.Implementation, limit time.Duration) subject[stacks.Game] {
	return subject[stacks.Game]{
		puzzle:    puzzle.Stacks,
		construct: func() func([]int, []stacks.Game) { return im.NewStacks().Stacks },
		oracle:    oracle.Stacks,
		workloads: workload.Stacks(),
		hard:      hard.Stacks(),
		random:    randomGames,
		arbitrary: anyGame(),
		corrupt:   corruptGame,
		limit:     limit,
	}
}

func corruptBoard(r *rand.Rand, b shark.Board) shark.Board {
	b[0].Direction = shark.DownRight // so that the search starts
	for range 1 << r.IntN(6) {
		b[r.IntN(len(b))].Number = randomByte(r)
		b[r.IntN(len(b))].Direction = shark.Direction(randomByte(r))
	}
	return b
}

func corruptGame(r *rand.Rand, g stacks.Game) stacks.Game {
	for range 1 << r.IntN(6) {
		piece := &g.Pieces[r.IntN(len(g.Pieces))]
		switch r.IntN(6) {
		case 0:
			g.Size = randomByte(r)
		case 1:
			g.Count = randomByte(r)
		case 2:
			g.Colors[r.IntN(stacks.MinSize)][r.IntN(stacks.MinSize)] = stacks.Color(randomByte(r))
		case 3:
			piece.Cell = g.Pieces[0].Cell
		case 4:
			piece.Cell = stacks.Cell{Row: randomByte(r), Col: randomByte(r)}
		default:
			piece.Direction = stacks.Direction(randomByte(r))
		}
	}
	return g
}

// randomByte returns a value in or near the valid ranges half of the time, and otherwise any byte.
func randomByte(r *rand.Rand) uint8 {
	if r.IntN(2) == 0 {
		return uint8(r.IntN(18))
	}
	return uint8(r.IntN(256))
}
