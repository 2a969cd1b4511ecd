package runner

import (
	"context"
	"runtime"
	"sync/atomic"

	"golang.org/x/sync/errgroup"

	"github.com/boardbench/boardbench/internal/sys/seq"
)

// CPUs lists the IDs of the CPUs to spread work over.
type CPUs []int

// AllCPUs returns the CPUs that this process may use, limited to its CPU quota.
func AllCPUs() CPUs {
	cpus := allowedCPUs()
	return cpus[:min(len(cpus), runtime.GOMAXPROCS(0))]
}

// OnePerCore returns cpus without those that are another hardware thread of an earlier one's core.
func (cpus CPUs) OnePerCore() CPUs { return cpus.firstOfEach(coreOf) }

func (cpus CPUs) firstOfEach(coreOf func(cpu int) string) CPUs { return seq.DistinctBy(cpus, coreOf) }

// Each calls do for every index below count, starting them in order, one at a
// time on each CPU. The first error is returned, and no call starts after it.
func (cpus CPUs) Each(ctx context.Context, count int, do func(i, cpu int) error) error {
	group, ctx := errgroup.WithContext(ctx)
	var started atomic.Int64
	for _, cpu := range cpus {
		group.Go(func() error {
			for {
				i := int(started.Add(1)) - 1
				if i >= count {
					return nil
				}
				if err := context.Cause(ctx); err != nil {
					return err
				}
				if err := do(i, cpu); err != nil {
					return err
				}
			}
		})
	}
	return group.Wait()
}
