// Package neon solves 16 states a step, one in each byte of a vector register.
//
// The search expands nodes of many boards together, stored so that a register
// holds one fish of 16 nodes. The turn loop gives each lane a game, and refills
// the lane when the game ends. Every branch becomes a blend.
//
// One description of each kernel serves both this package and avx2, so the code is in
// impl/internal/vector. There, frontier.go and table.go keep the lanes full, and
// gen/fish.go and gen/move.go are the heart of the two kernels.
//
// It costs the same for a step of one lane as for 16, so it loses on small batches.
// Like bitpack, it moves no fish for a shark that faces the wall, and plays an endless
// game for all its 1000 turns. It needs an arm64 CPU.
package neon

import (
	"github.com/boardbench/boardbench/impl"
	"github.com/boardbench/boardbench/impl/internal/vector"
)

// Implementation describes this package's solver, and says if it is unavailable.
func Implementation() impl.Implementation {
	im := impl.Both("neon", "16 search nodes or games in each vector step", newSolver)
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

func unavailable() error { return vector.UnavailableAs("NEON", "arm64") }

// newSolver panics rather than run other code under this package's name.
func newSolver() impl.Solver {
	if err := unavailable(); err != nil {
		panic(err)
	}
	return new(vector.Solver)
}
