// Package impl is the interface between the puzzles' solvers and their users.
//
// Solvers take batches, because a vector kernel needs many cases at once.
// Every solver guarantees that
//
//   - it sets dst[i] to the answer to src[i], and may panic if dst is shorter than src;
//   - it neither changes nor keeps src, and caches nothing from one case to the next;
//   - an invalid case gets some answer, and never changes a valid case's answer, corrupts memory,
//     panics or hangs (the suite's own solvers do not validate: they only force values into range);
//   - it owns its scratch memory, so each goroutine needs a solver of its own.
//
// Package impltest checks these guarantees.
package impl

import (
	"github.com/boardbench/boardbench/puzzle"
	"github.com/boardbench/boardbench/puzzle/shark"
	"github.com/boardbench/boardbench/puzzle/stacks"
)

// A SharkSolver solves the shark puzzle.
type SharkSolver interface {
	Shark(dst []int, src []shark.Board)
}

// A StacksSolver solves the stacks puzzle.
type StacksSolver interface {
	Stacks(dst []int, src []stacks.Game)
}

// A Solver solves both puzzles.
type Solver interface {
	SharkSolver
	StacksSolver
}

// A Reporter is a solver with metrics of its own, which benchmarks report
// beside the times.
type Reporter interface {
	// Report calls metric with each value for the cases solved so far.
	// Its parameters are those of testing.B.ReportMetric.
	Report(metric func(value float64, unit string))
}

// An Implementation names a way of solving one puzzle or both.
type Implementation struct {
	Name string // lower-case letters, digits and underscores
	Idea string // one short line

	NewShark  func() SharkSolver  // nil if it does not solve shark
	NewStacks func() StacksSolver // nil if it does not solve stacks

	// Sequential says that its solvers finish one case before they start the next, so
	// that the size of a batch does not change their speed. Boardbench may then time
	// a slow pass in parts, which gives steadier results.
	Sequential bool

	// Assembly says that it runs assembly where it can, so that it is not recommended for builds without.
	Assembly bool

	// Unavailable says why it cannot run on this machine. It is nil if it can.
	Unavailable error
}

// Both returns an implementation of both puzzles.
func Both(name, idea string, newSolver func() Solver) Implementation {
	return Implementation{
		Name:      name,
		Idea:      idea,
		NewShark:  func() SharkSolver { return newSolver() },
		NewStacks: func() StacksSolver { return newSolver() },
	}
}

// Solves reports whether im has a solver for the puzzle.
func (im Implementation) Solves(p puzzle.Name) bool {
	return (p == puzzle.Shark && im.NewShark != nil) || (p == puzzle.Stacks && im.NewStacks != nil)
}
