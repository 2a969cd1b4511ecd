package memo

import (
	"testing"

	"github.com/boardbench/boardbench/workload"
)

// A second search of a board must not hit the entries of the first.
func TestNothingIsRememberedAcrossCases(t *testing.T) {
	deep, _ := workload.SharkNamed("deep")
	board := deep.Load().Cases[:1]
	s := new(solver)
	s.Shark(make([]int, 1), board)
	lookups, hits := s.lookups, s.hits
	s.Shark(make([]int, 1), board)
	if lookups == 0 || s.lookups != 2*lookups || s.hits != 2*hits {
		t.Errorf("%d hits in %d look-ups, and %d in %d after solving it again", hits, lookups, s.hits, s.lookups)
	}
}

func TestOnlyEndlessGamesHit(t *testing.T) {
	for _, name := range []string{"long", "endless"} {
		w, _ := workload.StacksNamed(name)
		s := new(solver)
		s.Stacks(make([]int, 50), w.Load().Cases[:50])
		rate := -1.0
		s.Report(func(value float64, _ string) { rate = value })
		if rate < 0 || (rate > 0) != (w.Name == "endless") {
			t.Errorf("the hit rate on %s is %v", w.Name, rate)
		}
	}
}
