package hybrid

import (
	"github.com/boardbench/boardbench/impl/internal/packed"
	"github.com/boardbench/boardbench/impl/internal/vector"
	"github.com/boardbench/boardbench/puzzle/shark"
)

func (s *solver) Shark(dst []int, src []shark.Board) {
	switch {
	case !s.hasVectors:
		s.scalar.Shark(dst, src)
	case needFewSearches(src):
		s.frontier.SearchSmallBatch(&s.fishLanes, dst, src)
	default:
		s.frontier.Search(dst, src)
	}
}

// needFewSearches reports whether src suits SearchSmallBatch: few of its boards go on after the first bite.
func needFewSearches(src []shark.Board) bool {
	if len(src) > vector.MaxSmallBatch {
		return false
	}
	searches := uint(0)
	for i := 0; i < len(src) && searches <= vector.FishLanesMaxBoards; i++ {
		_, sharkAt := packed.FirstBite(&src[i])
		searches += sharkAt.HasRayBit()
	}
	return searches <= vector.FishLanesMaxBoards
}
