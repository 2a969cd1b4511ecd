package sample

import (
	"context"
	"runtime"
	"sync/atomic"

	"golang.org/x/sync/errgroup"
)

// Lanes are the CPUs that work is spread over.
type Lanes []int

// AllLanes returns the CPUs that this process may use, as far as its quota goes.
func AllLanes() Lanes {
	cpus := allowedCPUs()
	return cpus[:min(len(cpus), runtime.GOMAXPROCS(0))]
}

// Each calls do for every item, starting them in order, one at a time on each
// CPU. The first error ends the others.
func Each[T any](ctx context.Context, lanes Lanes, items []T, do func(ctx context.Context, cpu int, item T) error) error {
	group, ctx := errgroup.WithContext(ctx)
	var taken atomic.Int64
	for _, cpu := range lanes {
		group.Go(func() error {
			for i := taken.Add(1) - 1; i < int64(len(items)); i = taken.Add(1) - 1 {
				if err := context.Cause(ctx); err != nil {
					return err
				}
				if err := do(ctx, cpu, items[i]); err != nil {
					return err
				}
			}
			return nil
		})
	}
	return group.Wait()
}
