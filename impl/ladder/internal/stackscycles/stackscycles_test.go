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
	byMarks, byTable := 0, 0
	for i := range games {
		s.game.Load(&games[i])
		_, turn := s.play()
		byMarks += turn

		s.game.Load(&games[i])
		_, looks, _ := history.Finish(&s.game, 0, packed.DenseChecks)
		byTable += packed.FirstCheckTurn + looks*packed.CheckInterval
	}
	if all := len(games) * stacks.MaxTurns; byMarks > all*4/10 || byTable > byMarks*95/100 {
		t.Errorf("of %d turns, the marks play %d and a table %d", all, byMarks, byTable)
	}
}
