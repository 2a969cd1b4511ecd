package ladder

import (
	"slices"
	"testing"

	"github.com/boardbench/boardbench/impl/impltest"
	"github.com/boardbench/boardbench/impl/internal/packed"
	"github.com/boardbench/boardbench/impl/internal/vector"
	"github.com/boardbench/boardbench/puzzle/stacks"
	"github.com/boardbench/boardbench/workload"
)

func TestConformance(t *testing.T) {
	for _, step := range slices.Concat(Shark(), Stacks()) {
		t.Run(step.Name, func(t *testing.T) {
			t.Parallel()
			impltest.Run(t, step.Implementation)
		})
	}
}

func TestBranchesLeadNowhere(t *testing.T) {
	var after []string
	for _, step := range Shark()[6:] {
		after = append(after, step.After)
	}
	if want := []string{"tables", "nibbles", "nibbles", "nibbles"}; !slices.Equal(after, want) {
		t.Errorf("the last steps come after %v, want %v", after, want)
	}
}

func TestPruningSparesMoves(t *testing.T) {
	live, _ := workload.SharkNamed("live")
	set, moves := live.Load(), 0
	for i := range set.Cases {
		new(frames).hunt(&set.Cases[i], func(s *sea[int8], mouth point[int8]) {
			moves++
			s.moveFish(mouth)
		})
	}
	if moves > set.Work*6/10 {
		t.Errorf("the fish moved in %d of %d states", moves, set.Work)
	}
}

func TestEndlessGamesAreCutShort(t *testing.T) {
	endless, _ := workload.StacksNamed("endless")
	games := endless.Load().Cases
	var c cycles
	var h handover
	byMark, byTable := 0, 0
	for i := range games {
		c.game.Load(&games[i])
		_, turn := c.play()
		h.game.Load(&games[i])
		_, looks, _ := h.history.Finish(&h.game, 0)
		byMark, byTable = byMark+turn, byTable+packed.FirstLook+looks*packed.LookEvery
	}
	if all := len(games) * stacks.MaxTurns; byMark > all*4/10 || byTable > byMark*95/100 {
		t.Errorf("of %d turns, the marks play %d and a table %d", all, byMark, byTable)
	}

	if vector.Unavailable() != nil {
		return
	}
	dst := make([]int, vector.Seats)
	h.seatAll(dst, games[:vector.Seats])
	for range 64 {
		h.playRound(dst)
	}
	if h.table.Playing() > vector.Seats/2 {
		t.Errorf("after a quarter of the turns, %d of %d lanes play on", h.table.Playing(), vector.Seats)
	}
}
