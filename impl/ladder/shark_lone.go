package ladder

import (
	"github.com/boardbench/boardbench/impl/internal/vector"
	"github.com/boardbench/boardbench/puzzle/shark"
)

// lone has a byte of a vector for each fish, where bitpack has a nibble of a word.
// It is what hybrid does with a board on its own.
type lone struct{ vector.Lone }

func (l *lone) Shark(dst []int, src []shark.Board) {
	for i := range src {
		dst[i] = l.Search(&src[i])
	}
}
