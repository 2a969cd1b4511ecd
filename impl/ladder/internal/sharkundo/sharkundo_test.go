package sharkundo

import (
	"testing"

	"github.com/boardbench/boardbench/workload"
)

func TestSearchRestoresTheState(t *testing.T) {
	live, _ := workload.SharkNamed("live")
	for i, board := range live.Load().Cases[:200] {
		if i%2 == 1 {
			board[5].Number = board[6].Number // an invalid board
		}
		s := newState(board)
		search(&s, point{})
		s.fish[0] = fish{} // swaps with an empty cell write to it, and nothing reads it
		if s != newState(board) {
			t.Fatalf("the state has changed after a search on\n%s", board)
		}
	}
}
