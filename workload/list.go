package workload

import (
	"math/rand/v2"
	"slices"

	"github.com/boardbench/boardbench/internal/cases/draw"
	"github.com/boardbench/boardbench/puzzle"
	"github.com/boardbench/boardbench/puzzle/shark"
	"github.com/boardbench/boardbench/puzzle/stacks"
)

// The sizes keep the baseline's pass under 100 ms, and refill 32 lanes many times.

// Shark returns the workloads of the shark puzzle.
func Shark() []Workload[shark.Board] {
	return []Workload[shark.Board]{
		{"uniform", "uniformly random: most end at once", 2048, 1, draw.Board, shark.NewReader},
		{"live", "random, the shark facing into the board", 2048, 2, draw.LiveBoard, shark.NewReader},
		{"deep", "100 states or more, by hill-climbing", 256, 3, draw.DeepBoard, shark.NewReader},
	}
}

// Stacks returns the workloads of the stacks puzzle.
func Stacks() []Workload[stacks.Game] {
	return []Workload[stacks.Game]{
		{"short", "ends within 20 turns", 1024, 4, withAnswerIn(1, 20, draw.Game), stacks.NewReader},
		{
			"long", "N=12, K=10, ends in turn 200 to 1000", 512, 5,
			withAnswerIn(200, stacks.MaxTurns, draw.LargeGame), stacks.NewReader,
		},
		{
			"endless", "the answer is -1", 256, 6,
			withAnswerIn(stacks.Endless, stacks.Endless, draw.Game), stacks.NewReader,
		},
		{"mixed", "random N, K and shares of colour", 512, 7, draw.Game, stacks.NewReader},
	}
}

// withAnswerIn narrows from to the games whose answer is between least and most.
func withAnswerIn(least, most int, from func(*rand.Rand) stacks.Game) func(*rand.Rand) stacks.Game {
	return draw.Where(from, func(g stacks.Game) bool {
		for move := range stacks.Moves(g) {
			if move.Height >= stacks.EndHeight {
				return least <= move.Turn && move.Turn <= most
			}
			if most != stacks.Endless && move.Turn > most {
				return false
			}
		}
		return least == stacks.Endless
	})
}

// SharkNamed returns the workload of the shark puzzle with that name, if there is one.
func SharkNamed(name string) (Workload[shark.Board], bool) { return named(name, Shark()) }

// StacksNamed returns the workload of the stacks puzzle with that name, if there is one.
func StacksNamed(name string) (Workload[stacks.Game], bool) { return named(name, Stacks()) }

func named[C puzzle.Case](name string, all []Workload[C]) (Workload[C], bool) {
	if i := slices.IndexFunc(all, func(w Workload[C]) bool { return w.Name == name }); i >= 0 {
		return all[i], true
	}
	return Workload[C]{}, false
}
