// Package hybrid chooses the fastest method for the CPU and the size of the batch.
//
// It runs the kernels of avx2 or neon while there is enough work to fill their lanes.
// A single board gets a lane for each fish, unless its search turns out to be large.
// Games are grouped by piece count, and stopped as soon as they repeat a position.
// The games of a small batch, and the last of a large one, are played by memo's scalar
// loop with less frequent cycle checks. Without SIMD, it uses that loop and bitpack's search.
//
// It has the most code, and its speed says nothing about any one optimisation:
// package ladder measures each of them.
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
	im := impl.Both("hybrid", "SIMD or scalar by batch size, cycle detection", New)
	im.Assembly = true
	return im
}

// New returns a solver.
func New() impl.Solver {
	return &solver{hasVectors: vector.Unavailable() == nil, scalar: bitpack.New()}
}

type solver struct {
	// The first three are in this order so that each begins on a cache line.
	frontier  vector.Frontier
	gameLanes vector.GameLanes
	game      packed.Game
	history   packed.History

	// byPieces lists the games of each piece count, by their offset in the current window.
	byPieces [stacks.MaxPieces + 1][groupWindow + vector.OrderPadding]uint16

	fishLanes  vector.FishLanes
	scalar     impl.SharkSolver
	hasVectors bool
}
