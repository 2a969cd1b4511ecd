package measure

import (
	"testing"
	"testing/synctest"
	"time"

	"github.com/boardbench/boardbench/internal/cli/exit"
	"github.com/boardbench/boardbench/internal/gate/gatetest"
	"github.com/boardbench/boardbench/internal/gate/judge"
	"github.com/boardbench/boardbench/internal/gate/verdict"
)

func TestSmallBudgetSamplesTouchedRowsAndLeavesOthersUnchecked(t *testing.T) {
	const others = 60
	benchmarks := append(manyUntouched(others), changed("Last", 1))
	synctest.Test(t, func(t *testing.T) {
		c := compareFully(t, gatetest.New(benchmarks...), 40*time.Second)
		checked := c.Count(func(r verdict.Row) bool { return r.Untouched })
		unchecked := c.Count(verdict.Row.Unreached)
		if checked < 10 || checked > 30 || checked+unchecked != others {
			t.Errorf("got %s", verdicts(c))
		}
		if last := c.Rows[others]; last.Verdict != verdict.Same || !last.Unchecked {
			t.Errorf("got %+v", last)
		}
		plain := exit.Code(outcome(c))
		c.MaxDoubt = new(0.5)
		strict := exit.Code(outcome(c))
		if plain != 0 || strict != 2 {
			t.Errorf("it exits %d, and %d with --max-doubt", plain, strict)
		}
	})
}

func TestUnusedSamplingTimeGoesToReferenceRuns(t *testing.T) {
	const last = 20
	benchmarks := append([]gatetest.Benchmark{changed("First", 1.022)}, manyUntouched(last)...)
	// The last row is slow once, at a point when there is no time to repeat all rows.
	wasSlow := false
	benchmarks[last].Run = func(c *call) {
		c.Ops(us, us)
		if c.New && c.N > 500_000 && !wasSlow {
			wasSlow = true
			c.Ops(us, 1600)
		}
	}
	synctest.Test(t, func(t *testing.T) {
		c := compareFully(t, gatetest.New(benchmarks...), 90*time.Second)
		if !c.Rows[last].Untouched {
			t.Errorf("got %s", verdicts(c))
		}
	})
}

func TestBudgetGoesToRowsThatCanGetAVerdict(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		slow := gatetest.Benchmark{Name: "Slow", Run: func(c *call) {
			hitChange(c, 1)
			c.Untimed = 3 * time.Second
		}}
		quick := changed("Quick", 1.1)
		c := compareFully(t, gatetest.New(slow, quick), 30*time.Second)
		requireVerdicts(t, c, "Slow:undersampled Quick:slower")

		suggested := time.Duration(c.BudgetNeeded) * time.Second
		c = compareFully(t, gatetest.New(slow, quick), suggested)
		if c.Rows[0].Undersampled {
			t.Errorf("the suggested budget of %v is too small", suggested)
		}
	})
}

// Time is reserved whichever way a row seems to move, so that no verdict decides when sampling stops.
func TestExplanationReserveIgnoresDirection(t *testing.T) {
	for ratio, want := range map[float64]time.Duration{1.1: time.Second, 1 / 1.1: time.Second, 1.01: 0} {
		samples := verdict.Samples{
			Old: [][]verdict.Sample{{{Ns: 1}}},
			New: [][]verdict.Sample{{{Ns: ratio}}},
		}
		s := &sampler{
			Budget: Budget{ExplainTime: time.Second},
			rule:   judge.Rule{Threshold: 0.02},
			rows:   []*series{{samples: samples}},
		}
		if got := s.explanationReserve(); got != want {
			t.Errorf("at a ratio of %v: got %v, want %v", ratio, got, want)
		}
	}
}
