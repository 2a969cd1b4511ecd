//go:build !race

// Under the race detector, a sync.Pool drops some of its items on purpose.

package ladder

import (
	"testing"

	"github.com/boardbench/boardbench/workload"
)

func TestOnlyTheFirstStepsAllocateOnceWarm(t *testing.T) {
	const size = 100
	live, _ := workload.SharkNamed("live")
	mixed, _ := workload.StacksNamed("mixed")
	boards := live.Load().Cases[:size]
	games := mixed.Load().Cases[:size]
	dst := make([]int, size)
	for _, step := range Shark() {
		if step.Unavailable == nil {
			solver := step.NewShark()
			checkAllocs(t, step, func() { solver.Shark(dst, boards) })
		}
	}
	for _, step := range Stacks() {
		if step.Unavailable == nil {
			solver := step.NewStacks()
			checkAllocs(t, step, func() { solver.Stacks(dst, games) })
		}
	}
}

func checkAllocs(t *testing.T, step Step, solve func()) {
	t.Helper()
	isFirst := step.After == ""
	// AllocsPerRun warms the solver with a run that it does not count. It rounds
	// the mean down, so an occasional allocation by the runtime does not count either.
	if allocs := testing.AllocsPerRun(4, solve); (allocs > 0) != isFirst {
		t.Errorf("%s (%s) makes %v allocations", step.Name, step.Idea, allocs)
	}
}
