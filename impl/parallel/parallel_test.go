package parallel_test

import (
	"context"
	"errors"
	"fmt"
	"log"
	"slices"
	"sync/atomic"
	"testing"

	"github.com/boardbench/boardbench/impl"
	"github.com/boardbench/boardbench/impl/hybrid"
	"github.com/boardbench/boardbench/impl/parallel"
	"github.com/boardbench/boardbench/puzzle/shark"
	"github.com/boardbench/boardbench/workload"
)

func ExampleStacks() {
	mixed, _ := workload.StacksNamed("mixed")
	set := mixed.Load()
	answers := make([]int, len(set.Cases))
	if err := parallel.Stacks(context.Background(), hybrid.Implementation(), 0, answers, set.Cases); err != nil {
		log.Fatal(err)
	}
	fmt.Println(slices.Equal(answers, set.Answers))
	// Output: true
}

func TestAnswersAreInInputOrder(t *testing.T) {
	live, _ := workload.SharkNamed("live")
	set := live.Load().Repeat(20_000)
	for _, jobs := range []int{-1, 1, 2, 7, 1 << 20} {
		for _, size := range []int{0, 1, 255, 257, 20_000} {
			got := make([]int, size)
			err := parallel.Shark(t.Context(), hybrid.Implementation(), jobs, got, set.Cases[:size])
			if err != nil || !slices.Equal(got, set.Answers[:size]) {
				t.Errorf("%d jobs on %d cases: wrong answers, or %v", jobs, size, err)
			}
		}
	}
}

type canceller struct {
	cancel func()
	seen   *atomic.Int64
}

func (c canceller) Shark(_ []int, src []shark.Board) {
	c.seen.Add(int64(len(src)))
	c.cancel()
}

func TestCancellationStopsTheWork(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	var seen atomic.Int64
	im := impl.Implementation{NewShark: func() impl.SharkSolver { return canceller{cancel, &seen} }}
	err := parallel.Shark(ctx, im, 2, make([]int, 100_000), make([]shark.Board, 100_000))
	if !errors.Is(err, context.Canceled) || seen.Load() > 5000 {
		t.Errorf("got %v after %d cases", err, seen.Load())
	}
}

func TestInvalidArgumentsAreErrors(t *testing.T) {
	unavailable := hybrid.Implementation()
	unavailable.Unavailable = errors.ErrUnsupported
	one := make([]shark.Board, 1)
	for name, err := range map[string]error{
		"unavailable":  parallel.Shark(t.Context(), unavailable, 1, make([]int, 1), one),
		"other puzzle": parallel.Shark(t.Context(), impl.Implementation{}, 1, make([]int, 1), one),
		"short dst":    parallel.Shark(t.Context(), hybrid.Implementation(), 1, nil, one),
	} {
		if err == nil {
			t.Errorf("%s: no error", name)
		}
	}
}
