package packed

import (
	"testing"

	"github.com/boardbench/boardbench/puzzle/stacks"
	"github.com/boardbench/boardbench/workload"
)

func TestSparseLooksAreFewAndFindNearlyEveryRepeat(t *testing.T) {
	endless, _ := workload.StacksNamed("endless")
	games := endless.Load().Cases
	count := func(when Schedule) (looks, repeats int) {
		var g Game
		var h History
		for i := range games {
			g.Load(&games[i])
			answer, n, repeated := h.Finish(&g, 0, when)
			if answer != stacks.Endless {
				t.Fatalf("game %d ends in turn %d", i, answer)
			}
			if looks += n; repeated {
				repeats++
			}
		}
		return looks, repeats
	}
	denseLooks, denseRepeats := count(DenseLooks)
	looks, repeats := count(SparseLooks)
	if looks > denseLooks/3 || repeats < denseRepeats*9/10 || denseRepeats < len(games)/2 {
		t.Errorf("%d sparse looks find %d repeats, and %d dense ones %d", looks, repeats, denseLooks, denseRepeats)
	}
}
