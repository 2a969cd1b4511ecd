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
	newSolver := func() solveFunc[shark.Board] { return im.NewShark().Shark }
	return solve(ctx, im, puzzle.Shark, jobs, dst, src, newSolver)
}

// Stacks is like Shark, for the other puzzle.
func Stacks(ctx context.Context, im impl.Implementation, jobs int, dst []int, src []stacks.Game) error {
	newSolver := func() solveFunc[stacks.Game] { return im.NewStacks().Stacks }
	return solve(ctx, im, puzzle.Stacks, jobs, dst, src, newSolver)
}

// A chunk must be large enough to keep vector lanes full, and small enough
// that the goroutines finish together and notice cancellation.
const (
	minChunk     = 256
	maxChunk     = 2048
	chunksPerJob = 8
)

// A solveFunc is a solver's Shark or Stacks method.
type solveFunc[C puzzle.Case] func(dst []int, src []C)

func solve[C puzzle.Case](
	ctx context.Context, im impl.Implementation, name puzzle.Name, jobs int,
	dst []int, src []C, newSolver func() solveFunc[C],
) error {
	switch {
	case im.Unavailable != nil:
		return fmt.Errorf("%s is unavailable: %w", im.Name, im.Unavailable)
	case !im.Solves(name):
		return fmt.Errorf("%s does not solve %s", im.Name, name)
	case len(dst) < len(src):
		return fmt.Errorf("dst has room for %d answers, but src has %d cases", len(dst), len(src))
	}
	if jobs <= 0 {
		jobs = runtime.GOMAXPROCS(0)
	}
	chunk := min(max(len(src)/jobs/chunksPerJob, minChunk), maxChunk)
	chunks := (len(src) + chunk - 1) / chunk

	var claimed atomic.Int64 // how many cases the goroutines have claimed
	var group errgroup.Group
	for range min(jobs, chunks) {
		group.Go(func() error {
			solver := newSolver()
			for {
				start := int(claimed.Add(int64(chunk))) - chunk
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
