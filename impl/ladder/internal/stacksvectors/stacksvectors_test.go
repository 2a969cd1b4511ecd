package stacksvectors

import (
	"testing"

	"github.com/boardbench/boardbench/impl/internal/vector"
	"github.com/boardbench/boardbench/workload"
)

func TestEndlessGamesAreCutShort(t *testing.T) {
	if err := vector.Unavailable(); err != nil {
		t.Skip(err)
	}
	endless, _ := workload.StacksNamed("endless")
	s := new(solver)
	dst := make([]int, vector.NumGameLanes)
	s.loadAll(dst, endless.Load().Cases[:vector.NumGameLanes])
	for range 64 {
		s.playRound(dst)
	}
	if s.lanes.Playing() > vector.NumGameLanes/2 {
		t.Errorf("after a quarter of the turns, %d of %d games still run", s.lanes.Playing(), vector.NumGameLanes)
	}
}
