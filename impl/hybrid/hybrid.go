// Package hybrid uses whatever is fastest for this CPU and this much work.
//
// It runs the kernels of avx2 or neon while there is enough to fill their lanes. A board on
// its own gets a lane for each fish, unless its search turns out large. Games are grouped by
// their number of pieces and dropped as soon as they repeat a position. memo's scalar code,
// with fewer looks for a repeat, plays the games of a small batch and the last of a large
// one. Without vectors, it is that turn loop and bitpack's search.
//
// It costs the most code, and its speed says nothing about any one idea: package
// ladder shows what each of them buys.
package hybrid

import (
	"github.com/boardbench/boardbench/impl"
	"github.com/boardbench/boardbench/impl/bitpack"
	"github.com/boardbench/boardbench/impl/internal/packed"
	"github.com/boardbench/boardbench/impl/internal/vector"
	"github.com/boardbench/boardbench/puzzle/stacks"
)

// Implementation describes this package's solver.
func Implementation() impl.Implementation {
	return impl.Both("hybrid", "vector or scalar by batch, with sound shortcuts", New)
}

// New returns a solver.
func New() impl.Solver { return &solver{vectors: vector.Unavailable() == nil, scalar: bitpack.New()} }

type solver struct {
	// The first three are in this order so that each begins on a cache line.
	frontier vector.Frontier
	lanes    vector.GameLanes
	game     packed.Game
	history  packed.History
	byPieces [stacks.MaxPieces + 1][groupWindow + vector.OrderPadding]uint16 // places in the window
	lone     vector.FishLanes
	scalar   impl.SharkSolver
	vectors  bool
}
