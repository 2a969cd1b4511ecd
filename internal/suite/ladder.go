package suite

import (
	"slices"

	"github.com/boardbench/boardbench/impl"
	"github.com/boardbench/boardbench/impl/ladder"
	"github.com/boardbench/boardbench/internal/sys/seq"
)

// Steps returns the steps of both ladders. Each solves one puzzle.
func Steps() []impl.Implementation {
	steps := slices.Concat(ladder.Shark(), ladder.Stacks())
	return seq.Map(steps, func(s ladder.Step) impl.Implementation { return s.Implementation })
}

// WithPool returns impls and the step "pool" of both ladders, unless one of impls has that name.
func WithPool(impls []impl.Implementation) []impl.Implementation {
	isPool := func(im impl.Implementation) bool { return im.Name == "pool" }
	if slices.ContainsFunc(impls, isPool) {
		return impls
	}
	both := seq.Filter(Steps(), isPool)
	both[0].NewStacks = both[1].NewStacks
	return slices.Insert(slices.Clone(impls), 1, both[0])
}
