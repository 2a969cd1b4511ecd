package memo

import (
	"github.com/boardbench/boardbench/impl/internal/packed"
	"github.com/boardbench/boardbench/puzzle/stacks"
)

func (s *solver) Stacks(dst []int, src []stacks.Game) {
	for i := range src {
		s.game.Load(&src[i])
		answer, checks, repeated := s.history.Finish(&s.game, 0, packed.DenseChecks)
		dst[i] = answer
		s.lookups += checks
		if repeated {
			s.hits++
		}
	}
}
