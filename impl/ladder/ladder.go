// Package ladder leads from the textbook solution of each puzzle to vectors, in
// steps that each add one idea, so that benchmarks show what each idea buys.
//
// A step that is one of the implementations uses that package. Each of the
// others is a file here, which is meant to be read as a diff against the step before.
package ladder

import (
	"runtime"

	"github.com/boardbench/boardbench/impl"
	"github.com/boardbench/boardbench/impl/arena"
	"github.com/boardbench/boardbench/impl/bitpack"
	"github.com/boardbench/boardbench/impl/hybrid"
	"github.com/boardbench/boardbench/impl/internal/vector"
	"github.com/boardbench/boardbench/impl/memo"
	"github.com/boardbench/boardbench/impl/structs"
)

// A Step is a solver of one puzzle that differs from an earlier step by its Idea.
type Step struct {
	impl.Implementation
	After    string // the name of that step, or "" for the first
	Shortcut bool   // the idea leaves work out, where the others do the same work in less time
	Branch   bool   // no later step builds on it
	SameAs   string // the implementation whose solver it is, or ""
}

// Shark returns the steps of the search, in order.
func Shark() []Step {
	return link([]Step{
		sharkStep("deep", "slices of structs, copied deeply (structs)", structs.Implementation().NewShark).sameAs("structs"),
		sharkStep("flat", "arrays in place of slices, copied in one piece", func() impl.SharkSolver { return flat{} }),
		sharkStep("bytes", "bytes in place of ints", func() impl.SharkSolver { return narrow{} }),
		sharkStep("arena", "a loop over reused frames (arena)", arena.Implementation().NewShark).sameAs("arena"),
		sharkStep("prune", "no fish move for a shark that faces the wall", func() impl.SharkSolver { return new(pruning) }).shortcut(),
		sharkStep("tables", "a look-up turns a fish", func() impl.SharkSolver { return new(tables) }),
		sharkStep("nibbles", "a state in three words (bitpack)", bitpack.Implementation().NewShark).sameAs("bitpack"),
		sharkStep("memo", "a table of the states seen (memo)", memo.Implementation().NewShark).sameAs("memo").shortcut().branch(),
		sharkStep("lone", "a vector lane for each fish", func() impl.SharkSolver { return new(lone) }).branch().needsVectors(),
		sharkStep("vectors", "a vector lane for each state (avx2, neon)", func() impl.SharkSolver { return new(vector.Solver) }).sameAs(vectorImplementation()).batched(),
	})
}

// Stacks returns the steps of the turn loop, in order.
func Stacks() []Step {
	return link([]Step{
		stacksStep("slices", "a slice of pieces for each cell (structs)", structs.Implementation().NewStacks).sameAs("structs"),
		stacksStep("arena", "piles of fixed size, reused (arena)", arena.Implementation().NewStacks).sameAs("arena"),
		stacksStep("border", "a blue border, so that a cell is one byte", func() impl.StacksSolver { return new(bordered) }),
		stacksStep("nibbles", "a pile in one word (bitpack)", bitpack.Implementation().NewStacks).sameAs("bitpack"),
		stacksStep("cycles", "a game that is back at a mark is endless", func() impl.StacksSolver { return new(cycles) }).shortcut(),
		stacksStep("memo", "a table of all positions, not two marks (memo)", memo.Implementation().NewStacks).sameAs("memo").shortcut().branch(),
		stacksStep("vectors", "a vector lane for each game", func() impl.StacksSolver { return new(lanes) }).batched(),
		stacksStep("handover", "scalar code finishes the last games", func() impl.StacksSolver { return new(handover) }).batched(),
		stacksStep("grouping", "like plays with like (hybrid)", hybrid.Implementation().NewStacks).sameAs("hybrid").batched(),
	})
}

func sharkStep(name, idea string, newSolver func() impl.SharkSolver) Step {
	return Step{Implementation: impl.Implementation{Name: name, Idea: idea, NewShark: newSolver, Sequential: true}}
}

func stacksStep(name, idea string, newSolver func() impl.StacksSolver) Step {
	return Step{Implementation: impl.Implementation{Name: name, Idea: idea, NewStacks: newSolver, Sequential: true}}
}

func (s Step) shortcut() Step {
	s.Shortcut = true
	return s
}

func (s Step) branch() Step {
	s.Branch = true
	return s
}

func (s Step) needsVectors() Step {
	s.Unavailable = vector.Unavailable()
	return s
}

// batched marks a step that keeps many cases in vector lanes at once.
func (s Step) batched() Step {
	s.Sequential = false
	return s.needsVectors()
}

func (s Step) sameAs(implementation string) Step {
	s.SameAs = implementation
	return s
}

func vectorImplementation() string {
	if runtime.GOARCH == "arm64" {
		return "neon"
	}
	return "avx2"
}

// link puts each step after the last one that is not a branch.
func link(steps []Step) []Step {
	last := ""
	for i := range steps {
		steps[i].After = last
		if !steps[i].Branch {
			last = steps[i].Name
		}
	}
	return steps
}
