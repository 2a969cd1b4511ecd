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
	randomBoards = answered(oracle.Shark, 4000, draw.Board)
	randomGames  = answered(oracle.Stacks, 400, cluttered)
)

func answered[C puzzle.Case](solve oracle.Func[C], n int, from func(*rand.Rand) C) func() workload.Set[C] {
	return sync.OnceValue(func() workload.Set[C] { return withAnswers(solve, draw.Many(draw.Seeded(100), n, from)) })
}

func withAnswers[C puzzle.Case](solve oracle.Func[C], cases []C) workload.Set[C] {
	set := workload.Set[C]{Cases: cases, Answers: make([]int, len(cases))}
	for i, c := range cases {
		set.Answers[i], _ = solve(c)
	}
	return set
}

// cluttered returns a valid game with junk in the colours and pieces that it does not use.
func cluttered(r *rand.Rand) stacks.Game {
	g := draw.Game(r)
	for row := range g.Colors {
		for col := range g.Colors[row] {
			if max(row, col) >= int(g.Size) {
				g.Colors[row][col] = stacks.Color(junk(r))
			}
		}
	}
	for i := g.Count; i < stacks.MaxPieces; i++ {
		g.Pieces[i] = g.Pieces[0]
	}
	return g
}

func sharkSubject(im impl.Implementation, limit time.Duration) subject[shark.Board] {
	uniform, _ := workload.SharkNamed("uniform")
	return subject[shark.Board]{
		puzzle: puzzle.Shark, oracle: oracle.Shark, workloads: workload.Shark(), limit: limit,
		construct: func() func([]int, []shark.Board) { return im.NewShark().Shark },
		hard:      hard.Shark(), random: randomBoards, arbitrary: anyBoard(), large: uniform,
		corrupt: func(r *rand.Rand, b shark.Board) shark.Board {
			b[0].Direction = shark.DownRight // so that the search starts
			for range 1 << r.IntN(6) {
				b[r.IntN(len(b))].Number = junk(r)
				b[r.IntN(len(b))].Direction = shark.Direction(junk(r))
			}
			return b
		},
	}
}

func stacksSubject(im impl.Implementation, limit time.Duration) subject[stacks.Game] {
	short, _ := workload.StacksNamed("short")
	return subject[stacks.Game]{
		puzzle: puzzle.Stacks, oracle: oracle.Stacks, workloads: workload.Stacks(), limit: limit,
		construct: func() func([]int, []stacks.Game) { return im.NewStacks().Stacks },
		hard:      hard.Stacks(), random: randomGames, arbitrary: anyGame(), large: short,
		corrupt: func(r *rand.Rand, g stacks.Game) stacks.Game {
			for range 1 << r.IntN(6) {
				switch piece := &g.Pieces[r.IntN(len(g.Pieces))]; r.IntN(6) {
				case 0:
					g.Size = junk(r)
				case 1:
					g.Count = junk(r)
				case 2:
					g.Colors[r.IntN(stacks.MinSize)][r.IntN(stacks.MinSize)] = stacks.Color(junk(r))
				case 3:
					piece.Cell = g.Pieces[0].Cell
				case 4:
					piece.Cell = stacks.Cell{Row: junk(r), Col: junk(r)}
				default:
					piece.Direction = stacks.Direction(junk(r))
				}
			}
			return g
		},
	}
}

// junk is as often near the valid range as anywhere in a byte.
func junk(r *rand.Rand) uint8 { return uint8(r.IntN([]int{18, 256}[r.IntN(2)])) }
