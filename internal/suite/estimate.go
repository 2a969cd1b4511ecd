package suite

import (
	"math"
	"time"

	"github.com/boardbench/boardbench/internal/suite/heap"
)

// A PassCost is roughly what one pass of a row takes.
type PassCost struct {
	Time  time.Duration
	Bytes uint64 // allocated
}

// EstimatePass scales up the cost of r's first few cases, since a whole pass may take minutes and gigabytes.
func (r Row) EstimatePass() PassCost {
	const maxCases, tries = 256, 3
	if r.Workload.stored != nil {
		r.Workload.Load = r.Workload.stored
	}
	runner := r.NewRunner()
	cases := min(len(runner.answers), maxCases)
	runner.SolveOne(0) // builds any shared tables

	fastest := time.Duration(math.MaxInt64) // other work on the machine can only add time
	before := heap.AllocatedSoFar()
	for range tries {
		began := time.Now()
		runner.Solve(0, cases)
		fastest = min(fastest, time.Since(began))
	}
	bytes := heap.AllocatedSoFar().Minus(before).Bytes / tries
	scale := float64(r.Workload.Size) / float64(cases)
	return PassCost{Time: time.Duration(scale * float64(fastest)), Bytes: uint64(scale * float64(bytes))}
}
