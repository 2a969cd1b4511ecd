package hybrid

import (
	"slices"
	"testing"

	"github.com/boardbench/boardbench/impl/internal/packed"
	"github.com/boardbench/boardbench/impl/internal/vector"
	"github.com/boardbench/boardbench/workload"
)

// Every method gives the same answers, so these tests look at which scratch memory was written.

func needVectors(t *testing.T) {
	t.Helper()
	if err := vector.Unavailable(); err != nil {
		t.Skip(err)
	}
}

func TestOnlySmallBatchesOfGamesArePlayedInScalarCode(t *testing.T) {
	needVectors(t)
	long, _ := workload.StacksNamed("long")
	for size, wantScalar := range map[int]bool{1: true, fewGames: true, vector.Width: false, 8 * vector.Width: false} {
		// Copies of one game end together, which leaves none to finish in scalar code.
		games := slices.Repeat(long.Load().Cases[:1], size)
		s := New().(*solver)
		s.Stacks(make([]int, size), games)
		usedScalar, usedLanes := s.game != packed.Game{}, s.gameLanes != vector.GameLanes{}
		if usedScalar != wantScalar || usedLanes == wantScalar {
			t.Errorf("%d games: scalar code was used: %t, lanes: %t", size, usedScalar, usedLanes)
		}
	}
}

func TestOnlySmallBatchesOfBoardsGetALaneForEachFish(t *testing.T) {
	needVectors(t)
	live, _ := workload.SharkNamed("live")
	for size, wantFishLanes := range map[int]bool{1: true, vector.Width: false} {
		s := New().(*solver)
		s.Shark(make([]int, size), live.Load().Cases[:size])
		usedFishLanes, usedFrontier := s.fishLanes != vector.FishLanes{}, s.frontier != vector.Frontier{}
		if usedFishLanes != wantFishLanes || (!usedFishLanes && !usedFrontier) {
			t.Errorf("%d boards: fish lanes were used: %t, the frontier: %t", size, usedFishLanes, usedFrontier)
		}
	}
}
