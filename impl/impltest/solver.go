package impltest

import (
	"errors"
	"fmt"
	"slices"

	"github.com/boardbench/boardbench/puzzle"
	"github.com/boardbench/boardbench/workload"
)

// A solver is one solver of a subject. Once it has hung, it must not be used again.
type solver[C puzzle.Case] struct {
	subject subject[C]
	solve   func(dst []int, src []C) // nil until the first call
}

func (s subject[C]) newSolver() *solver[C] { return &solver[C]{subject: s} }

// verify solves set as one batch, and checks the answers to its valid cases and
// that nothing else was written.
func (s *solver[C]) verify(set workload.Set[C]) error {
	const (
		margin = 8 // elements on each side of dst
		canary = 1 << 20
	)
	size := len(set.Cases)
	src := slices.Clone(set.Cases)
	padded := slices.Repeat([]int{canary}, margin+size+margin)
	dst := padded[margin : margin+size]

	err := s.subject.guard(s.subject.limit, set.Cases, func() {
		if s.solve == nil {
			s.solve = s.subject.construct() // which may hang or panic too
		}
		s.solve(dst, src)
	})
	if errors.Is(err, errHang) {
		return s.subject.explainHang(set.Cases)
	}
	if err != nil {
		return err
	}

	if !slices.Equal(src, set.Cases) {
		return errors.New("the solver changed its input")
	}
	margins := slices.Concat(padded[:margin], padded[margin+size:])
	if slices.ContainsFunc(margins, func(n int) bool { return n != canary }) {
		return errors.New("the solver wrote outside dst")
	}
	for i, c := range set.Cases {
		if dst[i] != set.Answers[i] && c.Validate() == nil {
			return fmt.Errorf("got %d, want %d, for case %d in a batch of %d:\n%s",
				dst[i], set.Answers[i], i+1, size, c)
		}
	}
	return nil
}
