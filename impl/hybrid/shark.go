package hybrid

import (
	"github.com/boardbench/boardbench/impl/internal/packed"
	"github.com/boardbench/boardbench/puzzle/shark"
)

// scalarNodes is the most search nodes that scalar code steps sooner than one vector step would.
const scalarNodes = 1

func (s *solver) Shark(dst []int, src []shark.Board) {
	if s.vectors {
		s.frontier.Search(dst, src, scalarNodes)
		return
	}
	for i := range src {
		dst[i] = packed.Hunt(&src[i])
	}
}
