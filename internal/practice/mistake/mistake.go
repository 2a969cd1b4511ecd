// Package mistake solves the puzzles wrongly, in the ways that people do.
package mistake

import "github.com/boardbench/boardbench/puzzle"

// A Mistake is a solver with one misreading of the rules. Mistakes that share
// a name are different ways of coding the same misreading.
type Mistake[C puzzle.Case] struct {
	Name  string
	Rule  string // what the problem really asks
	Solve func(C) int
}

func (m Mistake[C]) String() string { return m.Name + ": " + m.Rule }
