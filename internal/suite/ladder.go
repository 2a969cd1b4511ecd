package suite

import (
	"slices"

	"github.com/boardbench/boardbench/impl"
	"github.com/boardbench/boardbench/impl/ladder"
)

// Steps returns the steps of both ladders. Each solves one puzzle.
func Steps() (all []impl.Implementation) {
	for _, step := range slices.Concat(ladder.Shark(), ladder.Stacks()) {
		all = append(all, step.Implementation)
	}
	return all
}

// WithPool returns impls and the step "pool" of both ladders, unless one of impls has that name.
func WithPool(impls []impl.Implementation) []impl.Implementation {
	isPool := func(im impl.Implementation) bool { return im.Name == "pool" }
	if slices.ContainsFunc(impls, isPool) {
		return impls
	}
	both := slices.DeleteFunc(Steps(), func(im impl.Implementation) bool { return !isPool(im) })
	both[0].NewStacks = both[1].NewStacks
	return slices.Insert(slices.Clone(impls), 1, both[0])
}
