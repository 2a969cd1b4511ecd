// Package oracle gives both puzzles' plain simulations the same signature, for generic code.
package oracle

import (
	"github.com/boardbench/boardbench/puzzle"
	"github.com/boardbench/boardbench/puzzle/shark"
	"github.com/boardbench/boardbench/puzzle/stacks"
	"github.com/boardbench/boardbench/workload"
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

// Answered returns cases with their answers.
func (solve Func[C]) Answered(cases []C) workload.Set[C] {
	set := workload.Set[C]{Cases: cases, Answers: make([]int, len(cases))}
	for i, c := range cases {
		answer, work := solve(c)
		set.Answers[i] = answer
		set.Work += work
	}
	return set
}
