package packed

import (
	"testing"

	"github.com/boardbench/boardbench/puzzle/stacks"
	"github.com/boardbench/boardbench/workload"
)

func TestSparseChecksAreFewAndFindNearlyEveryRepeat(t *testing.T) {
	endless, _ := workload.StacksNamed("endless")
	games := endless.Load().Cases
	count := func(schedule Schedule) (checks, repeats int) {
		var g Game
		var h History
		for i := range games {
			g.Load(&games[i])
			answer, n, repeated := h.Finish(&g, 0, schedule)
			if answer != stacks.Endless {
				t.Fatalf("game %d ends in turn %d", i, answer)
			}
			checks += n
			if repeated {
				repeats++
			}
		}
		return checks, repeats
	}
	denseChecks, denseRepeats := count(DenseChecks)
	checks, repeats := count(SparseChecks)
	if checks > denseChecks/3 || repeats < denseRepeats*9/10 || denseRepeats < len(games)/2 {
		t.Errorf("%d sparse checks find %d repeats, and %d dense ones find %d",
			checks, repeats, denseChecks, denseRepeats)
	}
}
