// Package oracle gives both puzzles' plain simulations the same signature, for generic code.
package oracle

import (
	"github.com/boardbench/boardbench/puzzle"
	"github.com/boardbench/boardbench/puzzle/shark"
	"github.com/boardbench/boardbench/puzzle/stacks"
)

// A Func returns the answer to a case, and the work that it took.
type Func[C puzzle.Case] func(C) (answer, work int)

// Shark counts its work in states.
func Shark(b shark.Board) (answer, work int) {
	outcome := shark.Solve(b)
	return outcome.Answer, outcome.States
}

// Stacks counts its work in turns.
func Stacks(g stacks.Game) (answer, work int) {
	outcome := stacks.Solve(g)
	return outcome.Answer, outcome.Turns
}
