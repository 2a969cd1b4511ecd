// Package bitpack keeps a state in machine words, four bits to an item.
//
// A shark board is three uint64 words, so a copy never leaves the registers. A fish
// turns by one table look-up and swaps by arithmetic on all sixteen nibbles at
// once. A stack of pieces is nibbles in one word, which a move cuts with a shift.
// Memo and hybrid share those steps, so they are in impl/internal/packed: read
// Sea.Moved in sea.go, and Game.Turn in game.go.
//
// It costs some 20 KiB of tables and code that is harder to read. Its one shortcut is
// that it moves no fish for a shark that faces the wall. An endless game is played for
// all its 1000 turns.
package bitpack

import (
	"github.com/boardbench/boardbench/impl"
	"github.com/boardbench/boardbench/impl/internal/packed"
)

// Implementation describes this package's solver.
func Implementation() impl.Implementation {
	im := impl.Both("bitpack", "nibbles in machine words, tables for branches", New)
	im.Sequential = true
	return im
}

// New returns a solver.
func New() impl.Solver { return new(solver) }

type solver struct{ game packed.Game }
