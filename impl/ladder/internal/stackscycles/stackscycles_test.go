package stackscycles

import (
	"testing"

	"github.com/boardbench/boardbench/impl/internal/packed"
	"github.com/boardbench/boardbench/puzzle/stacks"
	"github.com/boardbench/boardbench/workload"
)

func TestEndlessGamesAreCutShort(t *testing.T) {
	endless, _ := workload.StacksNamed("endless")
	games := endless.Load().Cases
	var s solver
	var history packed.History
	withCheckpoints, withTable := 0, 0
	for i := range games {
		s.game.Load(&games[i])
		_, turn := s.play()
		withCheckpoints += turn

		s.game.Load(&games[i])
		_, checks, _ := history.Finish(&s.game, 0, packed.DenseChecks)
		withTable += packed.FirstCheckTurn + checks*packed.CheckInterval
	}
	all := len(games) * stacks.MaxTurns
	if withCheckpoints > all*4/10 || withTable > withCheckpoints*95/100 {
		t.Errorf("of %d turns, %d are played with checkpoints and %d with a table", all, withCheckpoints, withTable)
	}
}
