// Package ladder leads from the textbook solution of each puzzle to SIMD, in steps
// that each add one optimisation, so that benchmarks show what each one gains.
//
// A step that is one of the implementations uses that package. Each of the others is
// one file under internal, named for its puzzle and step and headed by its idea. That file
// is a copy of its base except for the idea, so that it can be read alone or as a diff:
//
//	diff impl/arena/shark.go impl/ladder/internal/sharkprune/sharkprune.go
//
// The steps share no code through generics or func values, which would change the
// generated machine code. TestStepsDifferOnlyByTheirIdea keeps the copies in sync.
// An implementation may add several ideas at once, and its step's Idea then lists them.
package ladder

import (
	"runtime"

	"github.com/boardbench/boardbench/impl"
	"github.com/boardbench/boardbench/impl/arena"
	"github.com/boardbench/boardbench/impl/bitpack"
	"github.com/boardbench/boardbench/impl/hybrid"
	"github.com/boardbench/boardbench/impl/internal/vector"
	"github.com/boardbench/boardbench/impl/ladder/internal/sharkbytes"
	"github.com/boardbench/boardbench/impl/ladder/internal/sharkflat"
	"github.com/boardbench/boardbench/impl/ladder/internal/sharklone"
	"github.com/boardbench/boardbench/impl/ladder/internal/sharkpool"
	"github.com/boardbench/boardbench/impl/ladder/internal/sharkprune"
	"github.com/boardbench/boardbench/impl/ladder/internal/sharktables"
	"github.com/boardbench/boardbench/impl/ladder/internal/sharktakeover"
	"github.com/boardbench/boardbench/impl/ladder/internal/sharkundo"
	"github.com/boardbench/boardbench/impl/ladder/internal/stacksborder"
	"github.com/boardbench/boardbench/impl/ladder/internal/stackscycles"
	"github.com/boardbench/boardbench/impl/ladder/internal/stacksfingerprints"
	"github.com/boardbench/boardbench/impl/ladder/internal/stackshandover"
	"github.com/boardbench/boardbench/impl/ladder/internal/stackspool"
	"github.com/boardbench/boardbench/impl/ladder/internal/stackssparse"
	"github.com/boardbench/boardbench/impl/ladder/internal/stacksvectors"
	"github.com/boardbench/boardbench/impl/memo"
	"github.com/boardbench/boardbench/impl/structs"
)

// A Step is a solver of one puzzle that differs from an earlier step by its Idea.
type Step struct {
	impl.Implementation
	After    string // the name of that step, or "" for the first
	Shortcut bool   // the idea skips work, whereas the others do the same work faster
	Branch   bool   // no later step builds on it
	SameAs   string // the implementation whose solver it is, or ""
}

// Shark returns the steps of the search, in order.
func Shark() []Step {
	return link([]Step{
		sharkStep("deep", "slices of structs, copied deeply (structs)", structs.Implementation().NewShark).
			sameAs("structs"),
		sharkStep("pool", "a sync.Pool recycles the copies", sharkpool.New).
			branch(),
		sharkStep("flat", "arrays in place of slices, copied by value", sharkflat.New),
		sharkStep("undo", "backtracking in place: make and unmake moves", sharkundo.New).
			branch(),
		sharkStep("bytes", "bytes in place of ints", sharkbytes.New),
		sharkStep("arena", "an explicit stack, calls inlined (arena)", arena.Implementation().NewShark).
			sameAs("arena"),
		sharkStep("prune", "pruning: skip the fish's moves at a dead end", sharkprune.New).
			shortcut(),
		sharkStep("tables", "a look-up table of the fish's moves", sharktables.New),
		sharkStep("nibbles", "3-word state, ray table, recursion (bitpack)", bitpack.Implementation().NewShark).
			sameAs("bitpack"),
		sharkStep("memo", "a transposition table (memo)", memo.Implementation().NewShark).
			sameAs("memo").shortcut().branch(),
		sharkStep("lone", "a vector lane per fish, a stack of nodes", sharklone.New).
			branch().needsVectors(),
		sharkStep("takeover", "a lane per fish, or per node in a wide search", sharktakeover.New).
			branch().needsVectors(),
		sharkStep("vectors", "a lane per node, level by level (avx2, neon)", newVectorShark).
			sameAs(vectorImplementation()).batched(),
	})
}

// Stacks returns the steps of the turn loop, in order.
func Stacks() []Step {
	return link([]Step{
		stacksStep("slices", "a slice of pieces for each cell (structs)", structs.Implementation().NewStacks).
			sameAs("structs"),
		stacksStep("pool", "a sync.Pool recycles the slices", stackspool.New).
			branch(),
		stacksStep("arena", "reused byte arrays, indexed pieces (arena)", arena.Implementation().NewStacks).
			sameAs("arena"),
		stacksStep("border", "a sentinel border, one-byte cell indexes", stacksborder.New),
		stacksStep("nibbles", "a pile in one word, fewer branches (bitpack)", bitpack.Implementation().NewStacks).
			sameAs("bitpack"),
		stacksStep("cycles", "Brent's cycle detection, two checkpoints", stackscycles.New).
			shortcut(),
		stacksStep("memo", "cycle detection by a hash table (memo)", memo.Implementation().NewStacks).
			sameAs("memo").shortcut().branch(),
		stacksStep("sparse", "a hash table, checked at growing intervals", stackssparse.New).
			shortcut().branch(),
		stacksStep("vectors", "a vector lane per game", stacksvectors.New).
			batched(),
		stacksStep("fingerprints", "a hash filters the checks for a cycle", stacksfingerprints.New).
			shortcut().batched(),
		stacksStep("handover", "scalar fallback when most lanes would be idle", stackshandover.New).
			batched(),
		stacksStep("grouping", "games grouped by piece count (hybrid)", hybrid.Implementation().NewStacks).
			sameAs("hybrid").batched(),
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
	s.Assembly = true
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

func newVectorShark() impl.SharkSolver { return new(vector.Solver) }

func vectorImplementation() string {
	if runtime.GOARCH == "arm64" {
		return "neon"
	}
	return "avx2"
}

// link sets each step's After to the nearest earlier step that is not a branch.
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
