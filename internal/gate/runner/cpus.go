package runner

import (
	"context"
	"runtime"
	"sync/atomic"

	"golang.org/x/sync/errgroup"
)

// CPUs are those that work is spread over.
type CPUs []int

// AllCPUs returns the CPUs that this process may use, as far as its quota goes.
func AllCPUs() CPUs {
	cpus := allowedCPUs()
	return cpus[:min(len(cpus), runtime.GOMAXPROCS(0))]
}

// Each calls do for every index below count, starting them in order, one at a
// time on each CPU. The first error is returned, and no call starts after it.
func (cpus CPUs) Each(ctx context.Context, count int, do func(i, cpu int) error) error {
	group, ctx := errgroup.WithContext(ctx)
	var taken atomic.Int64
	for _, cpu := range cpus {
		group.Go(func() error {
			for i := int(taken.Add(1)) - 1; i < count; i = int(taken.Add(1)) - 1 {
				if err := context.Cause(ctx); err != nil {
					return err
				}
				if err := do(i, cpu); err != nil {
					return err
				}
			}
			return nil
		})
	}
	return group.Wait()
}

// EachOrAlone is Each for benchmarks. One that fails may have needed a port or
// a file that another held, so it is tried again at the end, alone.
func (cpus CPUs) EachOrAlone(ctx context.Context, count int, do func(i, cpu int, alone bool) error) error {
	failed := make([]bool, count)
	err := cpus.Each(ctx, count, func(i, cpu int) error {
		err := do(i, cpu, false)
		if failed[i] = Failed(err); failed[i] {
			return nil
		}
		return err
	})
	for i := 0; i < count && err == nil; i++ {
		if failed[i] {
			err = do(i, cpus[0], true)
		}
	}
	return err
}
