package impl

import "github.com/boardbench/boardbench/puzzle"

// A Single solves one case at a time with a batch solver, without allocating.
type Single[C puzzle.Case] struct {
	solve func(dst []int, src []C)
	dst   [1]int
	src   [1]C
}

// NewSingle adapts a solver's Shark or Stacks method.
func NewSingle[C puzzle.Case](solve func(dst []int, src []C)) *Single[C] {
	return &Single[C]{solve: solve}
}

// Solve returns the answer to c.
func (s *Single[C]) Solve(c C) int {
	s.src[0] = c
	s.solve(s.dst[:], s.src[:])
	return s.dst[0]
}
