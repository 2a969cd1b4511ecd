// Package bitpack keeps a state in machine words, four bits to an item.
//
// A shark board is three uint64 words, so a copy never leaves the registers. A fish
// turns by one table look-up and swaps by arithmetic on all sixteen nibbles at
// once. A stack of pieces is nibbles in one word, which a move cuts with a shift.
//
// It costs some 25 KiB of tables and code that is harder to read. It takes no
// shortcut in the turn loop: an endless game is played for all its 1000 turns.
package bitpack

import (
	"github.com/boardbench/boardbench/impl"
	"github.com/boardbench/boardbench/impl/internal/packed"
	"github.com/boardbench/boardbench/puzzle/shark"
	"github.com/boardbench/boardbench/puzzle/stacks"
)

// Implementation describes this package's solver.
func Implementation() impl.Implementation {
	return impl.Both("bitpack", "nibbles in machine words, tables for branches", New)
}

// New returns a solver.
func New() impl.Solver { return new(solver) }

type solver struct{ game packed.Game }

func (*solver) Shark(dst []int, src []shark.Board) {
	for i := range src {
		dst[i] = packed.Hunt(&src[i])
	}
}

func (s *solver) Stacks(dst []int, src []stacks.Game) {
	for i := range src {
		s.game.Load(&src[i])
		dst[i] = s.play()
	}
}

func (s *solver) play() int {
	for turn := 1; turn <= stacks.MaxTurns; turn++ {
		if s.game.Turn() {
			return turn
		}
	}
	return stacks.Endless
}
