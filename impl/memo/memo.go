// Package memo is bitpack with a memory of the states that one case has been in.
//
// The shark's search looks each state up in a hash table before exploring it.
// A game looks its position up every few turns, and is endless if it was there before.
// Hybrid shares that table, so it is History in impl/internal/packed/history.go.
//
// It costs a look-up for each state. The turn loop wins that back many times
// on endless games. The search does not, because two hunts almost never reach
// the same state. Benchmarks report the share of look-ups that hit.
package memo

import (
	"github.com/boardbench/boardbench/impl"
	"github.com/boardbench/boardbench/impl/internal/packed"
)

// Implementation describes this package's solver.
func Implementation() impl.Implementation {
	im := impl.Both("memo", "bitpack, remembering states within one case", New)
	im.Sequential = true
	return im
}

// New returns a solver, which is also an impl.Reporter.
func New() impl.Solver { return new(solver) }

type solver struct {
	table  [1 << tableBits]entry
	search uint64 // numbers the boards, so that a new one voids every entry

	game    packed.Game
	history packed.History

	lookups, hits int
}

func (s *solver) Report(metric func(value float64, unit string)) {
	metric(float64(s.hits)/float64(max(s.lookups, 1)), "hits/lookup")
}
