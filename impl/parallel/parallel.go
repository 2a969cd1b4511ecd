// Package parallel solves one batch on several goroutines.
package parallel

import (
	"context"
	"fmt"
	"runtime"
	"sync/atomic"

	"golang.org/x/sync/errgroup"

	"github.com/boardbench/boardbench/impl"
	"github.com/boardbench/boardbench/puzzle"
	"github.com/boardbench/boardbench/puzzle/shark"
	"github.com/boardbench/boardbench/puzzle/stacks"
)

// Shark sets dst[i] to the answer to src[i], using up to jobs goroutines, or
// GOMAXPROCS if jobs is 0 or less. If ctx ends first it stops within a few
// thousand cases and returns ctx's error, with dst partly set.
func Shark(ctx context.Context, im impl.Implementation, jobs int, dst []int, src []shark.Board) error {
	return solve(ctx, im, puzzle.Shark, jobs, dst, src, func() func([]int, []shark.Board) { return im.NewShark().Shark })
}

// Stacks is like Shark, for the other puzzle.
func Stacks(ctx context.Context, im impl.Implementation, jobs int, dst []int, src []stacks.Game) error {
	return solve(ctx, im, puzzle.Stacks, jobs, dst, src, func() func([]int, []stacks.Game) { return im.NewStacks().Stacks })
}

// A chunk must be large enough to keep vector lanes full, and small enough
// that the goroutines finish together and notice cancellation.
const (
	minChunk     = 256
	maxChunk     = 2048
	chunksPerJob = 8
)

func solve[C puzzle.Case](ctx context.Context, im impl.Implementation, name puzzle.Name, jobs int, dst []int, src []C, newSolver func() func([]int, []C)) error {
	switch {
	case im.Unavailable != nil:
		return fmt.Errorf("%s is unavailable: %w", im.Name, im.Unavailable)
	case !im.Solves(name):
		return fmt.Errorf("%s does not solve %s", im.Name, name)
	case len(dst) < len(src):
		return fmt.Errorf("dst has room for %d answers, but src has %d cases", len(dst), len(src))
	case jobs <= 0:
		jobs = runtime.GOMAXPROCS(0)
	}
	chunk := min(max(len(src)/jobs/chunksPerJob, minChunk), maxChunk)

	var taken atomic.Int64
	var group errgroup.Group
	for range min(jobs, (len(src)+chunk-1)/chunk) {
		group.Go(func() error {
			solver := newSolver()
			for {
				start := int(taken.Add(int64(chunk))) - chunk
				if start >= len(src) {
					return nil
				}
				if err := ctx.Err(); err != nil {
					return err
				}
				end := min(start+chunk, len(src))
				solver(dst[start:end], src[start:end])
			}
		})
	}
	return group.Wait()
}
