// Package memo is bitpack with hash tables of the states visited within one case.
//
// The shark's search looks each state up in a transposition table before expanding it.
// A game looks its position up every few turns, and is endless if the position repeats.
// Hybrid shares that cycle detection, so it is History in impl/internal/packed/history.go.
//
// It costs a look-up for each state. On endless games, that saves many times its cost.
// In the search it does not, because two paths almost never reach the same state.
// Benchmarks report the hit rate.
package memo

import (
	"github.com/boardbench/boardbench/impl"
	"github.com/boardbench/boardbench/impl/internal/packed"
)

// Implementation describes this package's solver.
func Implementation() impl.Implementation {
	im := impl.Both("memo", "bitpack with memoisation and cycle detection", New)
	im.Sequential = true
	return im
}

// New returns a solver, which is also an impl.Reporter.
func New() impl.Solver { return new(solver) }

type solver struct {
	table      [1 << tableBits]entry
	generation uint64 // incremented for each board, which invalidates every entry

	game    packed.Game
	history packed.History

	lookups, hits int
}

func (s *solver) Report(metric func(value float64, unit string)) {
	metric(float64(s.hits)/float64(max(s.lookups, 1)), "hits/lookup")
}
