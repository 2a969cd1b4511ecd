package bench_test

import (
	"fmt"
	"testing"

	"github.com/boardbench/boardbench/bench"
	"github.com/boardbench/boardbench/impl"
	"github.com/boardbench/boardbench/puzzle/shark"
)

// solver stands for your implementation. This one calls the oracle.
type solver struct{ solved int }

func (s *solver) Shark(dst []int, src []shark.Board) {
	for i, board := range src {
		dst[i] = shark.Solve(board).Answer
	}
	s.solved += len(src)
}

func ExampleShark() {
	s := new(solver)
	mine := impl.Implementation{Name: "mine", NewShark: func() impl.SharkSolver { return s }}

	testing.Benchmark(func(b *testing.B) {
		// In a module of your own, this line is the body of BenchmarkShark.
		bench.Shark(b, mine)

		fmt.Println("mine ran:", s.solved > 0)
		fmt.Println("wrong answers:", b.Failed())
	})
	// Output:
	// mine ran: true
	// wrong answers: false
}
