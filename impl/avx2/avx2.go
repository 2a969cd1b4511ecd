// Package avx2 advances 32 states at once, one in each byte lane of a vector register.
//
// The search expands nodes of many boards together. They are stored as a structure of
// arrays, so that a register holds one fish of 32 nodes. The turn loop gives each lane
// a game, and refills the lane when the game ends. Every branch becomes a blend.
//
// This package and neon are generated from one description of each kernel, so the code is
// in impl/internal/vector. There, frontier.go and gamelanes.go keep the lanes full, and
// gen/fish.go and gen/move.go describe the core of the two kernels.
//
// A vector operation costs the same with one lane in use as with 32, so it is slow on small
// batches. Like bitpack, it skips the fish's moves when the shark faces the wall, and plays
// all 1000 turns of an endless game. It needs an x86-64 CPU with AVX2.
package avx2

import (
	"github.com/boardbench/boardbench/impl"
	"github.com/boardbench/boardbench/impl/internal/vector"
)

// Implementation describes this package's solver, and says if it is unavailable.
func Implementation() impl.Implementation {
	im := impl.Both("avx2", "SIMD: 32 search nodes or games per vector", newSolver)
	im.Assembly = true
	im.Unavailable = unavailable()
	return im
}

// New returns a solver, or the reason why it cannot run on this machine.
func New() (impl.Solver, error) {
	if err := unavailable(); err != nil {
		return nil, err
	}
	return newSolver(), nil
}

func unavailable() error { return vector.UnavailableAs("AVX2", "amd64") }

// newSolver panics rather than run other code under this package's name.
func newSolver() impl.Solver {
	if err := unavailable(); err != nil {
		panic(err)
	}
	return new(vector.Solver)
}
