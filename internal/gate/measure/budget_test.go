package measure

import (
	"fmt"
	"sync/atomic"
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
		if checked < 5 || checked > 15 || checked+unchecked != others {
			t.Errorf("got %s", verdicts(c))
		}
		if last := c.Rows[others]; last.Verdict != verdict.Same || last.Unchecked {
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

func TestTouchedRowsGetFullLengthFirst(t *testing.T) {
	last := gatetest.Benchmark{Name: "Last", Run: func(c *call) {
		if hitChange(c, 1); c.N > 50_000 {
			hitChange(c, 2)
		}
	}}
	synctest.Test(t, func(t *testing.T) {
		c := compareFully(t, gatetest.New(append(manyUntouched(30), last)...), 20*time.Second)
		if c.Rows[30].Verdict != verdict.Slower {
			t.Errorf("got %s", verdicts(c))
		}
	})
}

func TestRowWithoutFullLengthIsNeverTheSameNorSlower(t *testing.T) {
	var benchmarks []gatetest.Benchmark
	for i := range 30 {
		benchmarks = append(benchmarks, changed(fmt.Sprint("A/", i), 1+0.1*float64(i/10%2)))
	}
	synctest.Test(t, func(t *testing.T) {
		c := compareFully(t, gatetest.New(benchmarks...), 25*time.Second)
		for i, r := range c.Rows {
			isSlower := i/10 == 1
			lacksVerdict := r.Verdict == verdict.Inconclusive && r.Undersampled == isSlower
			if r.Unchecked && !lacksVerdict || !r.Unchecked && r.Verdict != verdict.Slower {
				t.Fatalf("got %s", verdicts(c))
			}
		}
		if !c.Any(func(r verdict.Row) bool { return r.Undersampled }) || exit.Code(outcome(c)) != 1 {
			t.Errorf("got %v with %s", outcome(c), verdicts(c))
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
	for ratio, want := range map[float64]bool{1.1: true, 1 / 1.1: true, 1.01: false} {
		samples := verdict.Samples{
			Old:     [][]verdict.Sample{{{Ns: 1}}},
			New:     [][]verdict.Sample{{{Ns: ratio}}},
			Settled: true,
		}
		s := &sampler{
			Budget: Budget{ExplainTime: time.Hour, Deadline: time.Now().Add(time.Hour + time.Minute)},
			rule:   judge.Rule{Threshold: 0.02},
			rows:   []*series{{samples: samples}},
		}
		s.assess(s.rows...)
		if got := s.timeLeft() < time.Hour; got != want {
			t.Errorf("at a ratio of %v: got %v, want %v", ratio, got, want)
		}
	}
}

func TestPlainSlowdownIsFoundAmongManySlowSetUps(t *testing.T) {
	for _, slowRow := range []int{0, 120, 199} {
		var benchmarks []gatetest.Benchmark
		for i := range 200 {
			benchmarks = append(benchmarks, gatetest.Benchmark{Name: fmt.Sprint("A/", i), Run: func(c *call) {
				if hitChange(c, 1); i == slowRow && c.N > 1 { // the first op gives no hint
					hitChange(c, 10)
				}
				c.Untimed = 400 * time.Millisecond
			}})
		}
		synctest.Test(t, func(t *testing.T) {
			c := compareFully(t, gatetest.New(benchmarks...), 5*time.Minute)
			if c.Rows[slowRow].Verdict != verdict.Slower || exit.Code(outcome(c)) != 1 {
				t.Errorf("row %d: got %v with %+v", slowRow, outcome(c), c.Rows[slowRow])
			}
		})
	}
}

func TestRegressionCutsTheComparisonShort(t *testing.T) {
	for ratio, wantShort := range map[float64]bool{1.06: true, 1: false} {
		benchmarks := append(manyUntouched(60), changed("A", ratio), changed("B", ratio), changed("Faster", 0.9))
		synctest.Test(t, func(t *testing.T) {
			began := time.Now()
			c := compareFully(t, gatetest.New(benchmarks...), 5*time.Minute)
			took, findings := time.Since(began), c.Count(verdict.Row.Regression)
			faster := c.Count(verdict.Is(verdict.Faster))
			if (took <= time.Minute) != wantShort || (findings == 2) != wantShort || faster != 1 {
				t.Errorf("at %v, it took %v for %s", ratio, took, verdicts(c))
			}
		})
	}
}

func TestWithTimesOffItTakesOnlyWhatAllocationsNeed(t *testing.T) {
	header := verdict.Comparison{Overrides: []verdict.Override{{For: verdict.TimeUnit}}}
	for bytes, wantCode := range map[float64]int{0: 0, 16: 1} {
		synctest.Test(t, func(t *testing.T) {
			late := gatetest.Benchmark{Name: "Late", Run: func(c *call) {
				if hitChange(c, 1.02); c.New && c.N > 500_000 {
					c.Bytes = bytes
				}
			}}
			began := time.Now()
			c := compare(t, gatetest.New(changed("Slower", 3), late), 5*time.Minute, header)
			took := time.Since(began)
			if exit.Code(outcome(c)) != wantCode || c.Rows[0].Verdict != verdict.Slower || took > 20*time.Second {
				t.Errorf("with %v bytes: got %v and %s in %v", bytes, outcome(c), verdicts(c), took)
			}
		})
	}
}

func TestChangeBelowTheFloorIsNoRegression(t *testing.T) {
	for floor, wantCode := range map[float64]int{90: 1, 110: 0} {
		synctest.Test(t, func(t *testing.T) {
			c := compare(t, gatetest.New(changed("A", 1.1)), time.Minute, verdict.Comparison{Floor: floor})
			if exit.Code(outcome(c)) != wantCode || c.Rows[0].Verdict != verdict.Slower {
				t.Errorf("with %v ns: got %v and %s", floor, outcome(c), verdicts(c))
			}
		})
	}
}

func TestOnePairAtFullLengthIsTooFew(t *testing.T) {
	pair := []verdict.Sample{{Ns: 1}}
	p := judge.Rule{Threshold: 0.02}.Progress(verdict.Samples{Full: &verdict.Pairs{Old: pair, New: pair}})
	if !p.Undersampled {
		t.Errorf("got %+v", p)
	}
}

// Its short pairs are slow, and too noisy to be settled early.
func TestPlainSlowdownGetsFullLengthBeforeTheTimeIsGone(t *testing.T) {
	for budget := 36 * time.Second; budget <= 50*time.Second; budget += time.Second {
		synctest.Test(t, func(t *testing.T) {
			var calls atomic.Int64
			f := single(func(c *call) {
				hitChange(c, []float64{1.2, 2, 3}[calls.Add(1)%3])
				c.Writes, c.Untimed = true, 1200*time.Millisecond
			})
			if c := compareFully(t, f, budget); c.Rows[0].Unchecked {
				t.Errorf("in %v: got %s", budget, verdicts(c))
			}
		})
	}
}

// Some processes of each side are several times slower, as when a large heap is being marked.
func TestNoisyRowThatLooksFarSlowerNeverPasses(t *testing.T) {
	for budget := 30 * time.Second; budget <= 45*time.Second; budget += time.Second {
		synctest.Test(t, func(t *testing.T) {
			oldCalls := 0
			f := single(func(c *call) {
				hitChange(c, 2)
				c.Writes, c.Untimed = true, 1200*time.Millisecond
				if !c.New && c.N < 50_000 {
					if oldCalls++; oldCalls%4 == 0 {
						c.Work *= 5
					}
				}
			})
			if c := compareFully(t, f, budget); outcome(c) == nil {
				t.Errorf("in %v: got %s", budget, verdicts(c))
			}
		})
	}
}
