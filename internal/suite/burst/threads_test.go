package burst

import (
	"sync/atomic"
	"testing"
	"time"

	"github.com/boardbench/boardbench/impl"
	"github.com/boardbench/boardbench/impl/bitpack"
	"github.com/boardbench/boardbench/internal/cli/exit"
	"github.com/boardbench/boardbench/internal/suite"
	"github.com/boardbench/boardbench/puzzle/shark"
)

// A countingSolver counts the cases of all solvers, and gets the last case wrong if it is told which that is.
type countingSolver struct {
	solved *atomic.Int64
	last   *shark.Board
}

func (c countingSolver) Shark(dst []int, src []shark.Board) {
	bitpack.New().Shark(dst, src)
	c.solved.Add(int64(len(src)))
	if c.last != nil && src[len(src)-1] == *c.last {
		dst[len(src)-1]++
	}
}

func TestThreadsSolveEachCaseOnceInEachPass(t *testing.T) {
	const cases, passes = 2048, 7
	for _, sequential := range []bool{false, true} {
		for _, pass := range []time.Duration{claimTime / 3, 9 * claimTime} {
			counter := countingSolver{solved: new(atomic.Int64)}
			newSolver := func() impl.SharkSolver { return counter }
			row := suite.Row{Workload: suite.Workloads()[0], Threads: 3}
			row.Impl = impl.Implementation{Sequential: sequential, NewShark: newSolver}
			whole := Span{End: cases, Repeats: passes}
			_, err := newThreadedSolver(row, cases, pass, stopwatch{}).Solve(whole)
			if got := counter.solved.Load(); err != nil || got != passes*cases {
				t.Errorf("sequential %t, %v a pass: solved %d cases, with error %v", sequential, pass, got, err)
			}

			counter.last = &suite.Shark().Workloads[0].Load().Cases[cases-1]
			if _, err := newThreadedSolver(row, cases, pass, stopwatch{}).Solve(whole); exit.Code(err) != 1 {
				t.Errorf("sequential %t, %v a pass: a wrong answer gives %v", sequential, pass, err)
			}
		}
	}
}
