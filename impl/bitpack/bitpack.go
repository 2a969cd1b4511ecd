// Package bitpack packs a state into machine words, four bits to an item.
//
// A shark board is three uint64 words, so a copy stays in registers. A fish turns
// by one table look-up, and swaps by arithmetic on all sixteen nibbles at once.
// A stack of pieces is nibbles in one word, which a move splits with a shift.
// Memo and hybrid share that code, so it is in impl/internal/packed: read
// Board.Moved in board.go, and Game.Turn in game.go.
//
// It costs some 20 KiB of tables, and code that is harder to read. Its only pruning
// is to skip the fish's moves when the shark faces the wall. It has no cycle
// detection, so it plays all 1000 turns of an endless game.
package bitpack

import (
	"github.com/boardbench/boardbench/impl"
	"github.com/boardbench/boardbench/impl/internal/packed"
)

// Implementation describes this package's solver.
func Implementation() impl.Implementation {
	im := impl.Both("bitpack", "nibbles in machine words, look-up tables", New)
	im.Sequential = true
	return im
}

// New returns a solver.
func New() impl.Solver { return new(solver) }

type solver struct{ game packed.Game }
