package suite

import (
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
	const maxCases = 256
	if r.Workload.stored != nil {
		r.Workload.Load = r.Workload.stored
	}
	runner := r.NewRunner()
	cases := min(len(runner.answers), maxCases)
	runner.SolveOne(0) // builds any shared tables
	before := heap.AllocatedSoFar()
	began := time.Now()
	runner.Solve(0, cases)
	elapsed := time.Since(began)
	allocated := heap.AllocatedSoFar().Minus(before)
	scale := float64(r.Workload.Size) / float64(cases)
	return PassCost{Time: time.Duration(scale * float64(elapsed)), Bytes: uint64(scale * float64(allocated.Bytes))}
}
