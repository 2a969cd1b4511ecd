package impltest_test

import (
	"testing"

	"github.com/boardbench/boardbench/impl"
	"github.com/boardbench/boardbench/impl/impltest"
	"github.com/boardbench/boardbench/puzzle/shark"
)

type solver struct{}

func (solver) Shark(dst []int, src []shark.Board) {
	for i, board := range src {
		dst[i] = shark.Solve(board).Answer
	}
}

// This is the example in Run's comment. An Example function has no testing.T to run it with.
func TestConformance(t *testing.T) {
	impltest.Run(t, impl.Implementation{Name: "mine", NewShark: func() impl.SharkSolver { return solver{} }})
}
