package sharkundo

import (
	"testing"

	"github.com/boardbench/boardbench/workload"
)

func TestAHuntLeavesTheSeaAsItWas(t *testing.T) {
	live, _ := workload.SharkNamed("live")
	for i, board := range live.Load().Cases[:200] {
		if i%2 == 1 {
			board[5].Number = board[6].Number
		}
		s := newSea(board)
		hunt(&s, point{})
		s.fish[0] = fish{} // swaps with an empty cell write to it, and nothing reads it
		if s != newSea(board) {
			t.Fatalf("the sea has changed after a hunt on\n%s", board)
		}
	}
}
