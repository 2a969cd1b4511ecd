package sharkpool

import (
	"slices"
	"testing"

	"github.com/boardbench/boardbench/impl/structs"
	"github.com/boardbench/boardbench/workload"
)

// Only an invalid board can leave part of a pooled state unset, and impltest accepts any answer to one.
func TestAnswersDoNotDependOnEarlierBoards(t *testing.T) {
	live, _ := workload.SharkNamed("live")
	boards := live.Load().Cases[:200]
	for i := 1; i < len(boards); i += 2 {
		boards[i][5].Number = boards[i][6].Number
	}
	got, want := make([]int, len(boards)), make([]int, len(boards))
	New().Shark(got, boards)
	structs.New().Shark(want, boards)
	if !slices.Equal(got, want) {
		t.Errorf("got %v, but structs gives %v", got, want)
	}
}
