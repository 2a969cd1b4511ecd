package burst

import (
	"sync"
	"sync/atomic"
	"time"

	"github.com/boardbench/boardbench/internal/suite"
)

// claimTime is about how much work a goroutine claims at once. With less they would
// contend for the counter, and with more they would finish far apart.
const claimTime = 100 * time.Microsecond

// A threadedSolver divides whole passes among goroutines, each with a solver of its own.
type threadedSolver struct {
	stopwatch
	threads        []thread
	cases          int
	chunkSize      int // the cases in a call of a solver
	chunksPerClaim int
}

// A thread is one goroutine's solver, and the chunks for which it has answers to check.
type thread struct {
	runner *suite.Runner
	solved []bool
}

// newThreadedSolver returns a solver for row, of which one goroutine takes about pass for a pass.
func newThreadedSolver(row suite.Row, cases int, pass time.Duration, w stopwatch) *threadedSolver {
	t := &threadedSolver{stopwatch: w, cases: cases, chunkSize: cases, chunksPerClaim: max(int(claimTime/pass), 1)}
	if row.Impl.Sequential && pass > claimTime {
		t.chunkSize = 1 + int(float64(cases)*float64(claimTime)/float64(pass))
	}
	for range row.Threads {
		t.threads = append(t.threads, thread{runner: row.NewRunner(), solved: make([]bool, t.chunks())})
	}
	return t
}

func (t *threadedSolver) chunks() int { return (t.cases + t.chunkSize - 1) / t.chunkSize }

func (t *threadedSolver) bounds(chunk int) (first, end int) {
	return chunk * t.chunkSize, min((chunk+1)*t.chunkSize, t.cases)
}

// Solve takes only spans of whole passes.
func (t *threadedSolver) Solve(s Span) (Cost, error) {
	c := t.time(func() {
		var claimed atomic.Int64
		var group sync.WaitGroup
		for _, th := range t.threads {
			group.Go(func() { t.work(th, &claimed, s.Repeats*t.chunks()) })
		}
		group.Wait()
	})
	return c, t.check()
}

// work claims and solves chunks until the goroutines have claimed total.
func (t *threadedSolver) work(th thread, claimed *atomic.Int64, total int) {
	for end := 0; end < total; {
		end = int(claimed.Add(int64(t.chunksPerClaim)))
		for i := end - t.chunksPerClaim; i < min(end, total); i++ {
			chunk := i % len(th.solved)
			th.runner.Solve(t.bounds(chunk))
			if !th.solved[chunk] { // a write each time would bounce a cache line between cores
				th.solved[chunk] = true
			}
		}
	}
}

func (t *threadedSolver) check() error {
	for _, th := range t.threads {
		for chunk, solved := range th.solved {
			if !solved {
				continue
			}
			first, end := t.bounds(chunk)
			if err := th.runner.CheckAnswers(th.runner.Answers()[first:end], first); err != nil {
				return err
			}
		}
		clear(th.solved)
	}
	return nil
}

func (t *threadedSolver) Renew() {
	for _, th := range t.threads {
		th.runner.Renew()
	}
}
