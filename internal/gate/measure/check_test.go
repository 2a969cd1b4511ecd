package measure

import (
	"fmt"
	"math"
	"slices"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"github.com/boardbench/boardbench/internal/gate/gatetest"
	"github.com/boardbench/boardbench/internal/gate/judge"
	"github.com/boardbench/boardbench/internal/gate/runner"
	"github.com/boardbench/boardbench/internal/gate/verdict"
)

// By short samples alone, each of these slowdowns would pass as unchanged or as faster.
func TestMisleadingSamplesAreReplanned(t *testing.T) {
	countsOps := func(name string) gatetest.Benchmark {
		return gatetest.Benchmark{Name: name, Run: func(c *call) {
			hitChange(c, 1)
			c.State["ops"] += c.N
		}}
	}
	slowerAfter := func(name string, ops int) gatetest.Benchmark {
		return gatetest.Benchmark{Name: name, Run: func(c *call) {
			c.Ops(us, us)
			if c.State["ops"] >= ops {
				c.Ops(us, 3*us)
			}
		}}
	}
	for name, test := range map[string]struct {
		fake   *gatetest.Fake
		change float64 // of the last row
		note   string  // part of its note
	}{
		"after a sibling": {
			fake:   gatetest.New(countsOps("A/x"), slowerAfter("A/y", 1)),
			change: 2,
			note:   "after the earlier rows of its function, as go test read",
		},
		"after an earlier function": {
			fake:   gatetest.New(countsOps("A"), slowerAfter("B", 1)),
			change: 2,
			note:   "of 100ms with the machine to itself, after all earlier rows",
		},
		"after a full run of a sibling": {
			fake:   gatetest.New(countsOps("A/x"), slowerAfter("A/y", 900_000)),
			change: 2,
			note:   "of 1s with the machine to itself, after all earlier rows",
		},
		"a small change, reached late": {
			fake: single(func(c *call) {
				c.Ops(us, us)
				if c.N > 200_000 {
					hitChange(c, 1.06)
				}
			}),
			change: 0.06,
			note:   "ops, as short runs do not reach m.changed",
		},
		"a small change, reached only after a sibling": {
			fake: gatetest.New(countsOps("A/x"), gatetest.Benchmark{Name: "A/y", Run: func(c *call) {
				c.Ops(us, us)
				if c.State["ops"] > 0 {
					hitChange(c, 1.1)
				}
			}}),
			change: 0.1,
			note:   "of its function, as short runs do not reach m.changed",
		},
		"slower only on later inputs": {
			fake: single(func(c *call) {
				hitChange(c, 1)
				if c.N > 50_000 {
					hitChange(c, 1.4)
				}
			}),
			change: 0.4,
			note:   "ops, as short samples read",
		},
		"a small change in later, much longer ops": {
			fake: single(func(c *call) {
				hitChange(c, 1)
				if c.N > 50_000 {
					c.Ops(4000, 4200)
				}
			}),
			change: 0.05,
			note:   "ops, as short samples read",
		},
		"work until a deadline": {
			fake: single(func(c *call) {
				hitChange(c, 1.8)
				if c.Paired {
					hitChange(c, 0.9)
				}
			}),
			change: 0.8,
			note:   "with the machine to itself, as short samples read",
		},
	} {
		synctest.Test(t, func(t *testing.T) {
			c := compareFully(t, test.fake, 75*time.Second)
			r := c.Rows[len(c.Rows)-1]
			if r.Verdict != verdict.Slower || !r.Replanned || !strings.Contains(r.Note, test.note) {
				t.Errorf("%s: got %s, %+v", name, verdicts(c), r)
			} else if math.Abs(math.Log1p(*r.Change)-math.Log1p(test.change)) > 0.06 {
				t.Errorf("%s: got a change of %v, want %v", name, *r.Change, test.change)
			}
		})
	}
}

// For an empty loop, go test reports about a millionth of a nanosecond per op, give or take half.
func TestEmptyLoopIsNotReplanned(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		empty := func(name string, hits bool) gatetest.Benchmark {
			return gatetest.Benchmark{Name: name, Run: func(c *call) {
				c.Hits = hits
				c.Work = 400
				if c.New && c.N > 1e8 {
					c.Work = 900
				}
			}}
		}
		c := compareFully(t, gatetest.New(empty("Touched", true), empty("Other", false)), time.Minute)
		requireVerdicts(t, c, "Touched:same Other:untouched")
		if r := c.Rows[0]; r.Replanned || r.Unchecked {
			t.Errorf("got %+v", r)
		}
	})
}

func TestOneSlowReferenceRunChangesNoPlan(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		wasSlow := false
		f := single(func(c *call) {
			c.Ops(us, us)
			if c.New && c.N > 500_000 && !wasSlow {
				wasSlow = true
				c.Ops(us, 3*us)
			}
		})
		requireVerdicts(t, compareFully(t, f, time.Minute), "A:untouched")
		if !wasSlow {
			t.Error("there was no reference run")
		}
	})
}

func TestBusyMachineChangesNoPlan(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		f := gatetest.New(changed("A", 1.04))
		f.Busy = 0.6
		r := compareFully(t, f, time.Minute).Rows[0]
		if r.Verdict != verdict.Slower || r.Replanned || r.Unchecked {
			t.Errorf("got %+v", r)
		}
	})
}

func TestRunWithoutEarlierRowsLeavesRowUnchecked(t *testing.T) {
	const last = 20
	first := gatetest.Benchmark{Name: "First", Run: func(c *call) {
		hitChange(c, 1)
		c.State["first ran"] = 1
	}}
	benchmarks := append([]gatetest.Benchmark{first}, manyUntouched(last)...)
	benchmarks[last].Run = func(c *call) {
		c.Ops(us, us)
		if c.State["first ran"] > 0 {
			c.Ops(us, 1600)
		}
	}
	synctest.Test(t, func(t *testing.T) {
		r := compareFully(t, gatetest.New(benchmarks...), 45*time.Second).Rows[last]
		if r.Reference == nil || !r.Unchecked {
			t.Errorf("got %+v", r)
		}
	})
}

func TestQuickMakesNoReferenceRun(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		f := gatetest.New(changed("A", 3), untouched("B"))
		c := compareQuickly(t, f, time.Minute)
		requireVerdicts(t, c, "A:slower B:untouched")
		if slices.ContainsFunc(f.Jobs(), func(job runner.Job) bool { return job.Length.Time >= time.Second }) {
			t.Error("it made a reference run")
		}
		if orders := len(c.Rows[0].Samples.Old); orders >= judge.FirstInterimOrders {
			t.Errorf("a gross change took %d link orders", orders)
		}
	})
}

func TestFailureOnlyInReferenceRun(t *testing.T) {
	inLongRuns := func(misbehave func(*call)) *gatetest.Fake {
		a := gatetest.Benchmark{Name: "A", Run: func(c *call) {
			c.Ops(us, us)
			if c.N > 500_000 {
				misbehave(c)
			}
		}}
		return gatetest.New(a, untouched("B"))
	}
	synctest.Test(t, func(t *testing.T) {
		c := compareFully(t, inLongRuns(func(c *call) { c.Fails = c.New }), time.Minute)
		requireVerdicts(t, c, "A:not compared B:untouched")
		if err := outcome(c); !strings.HasPrefix(fmt.Sprint(err), "BenchmarkA failed in the working tree") {
			t.Errorf("a new failure gives %v", err)
		}
		for name, misbehave := range map[string]func(*call){
			"fails on both sides": func(c *call) { c.Fails = true },
			"times out":           func(c *call) { c.Untimed = time.Hour },
		} {
			c := compareFully(t, inLongRuns(misbehave), 2*time.Minute)
			warned := strings.Contains(fmt.Sprint(c.Warnings), "under go test are unchecked: A.")
			if verdicts(c) != "A:same B:untouched" || !c.Rows[0].Unchecked || !warned {
				t.Errorf("a row that %s: got %s, %v", name, verdicts(c), c.Warnings)
			}
		}
	})
}

func TestTimeoutOnlyOnNewSideIsSampled(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		f := single(func(c *call) {
			c.Ops(us, us)
			if c.N > 100_000 {
				c.Ops(us, 30*us)
			}
		})
		r := compareFully(t, f, 75*time.Second).Rows[0]
		if r.Verdict != verdict.Slower || !strings.Contains(r.Note, "timed out on the new side only") {
			t.Errorf("got %+v", r)
		}
	})
}

func TestGrossDisagreementNeverPassesForLackOfTime(t *testing.T) {
	for budget := 5 * time.Second; budget < 80*time.Second; budget += 5 * time.Second {
		synctest.Test(t, func(t *testing.T) {
			f := single(func(c *call) {
				c.Ops(us, us)
				if c.N > 200_000 {
					c.Ops(us, 5*us)
				}
			})
			c := compareFully(t, f, budget)
			r := c.Rows[0]
			passedDespiteReference := r.Reference != nil && outcome(c) == nil
			missedDespiteTime := budget > 70*time.Second && r.Verdict != verdict.Slower
			if r.Untouched || passedDespiteReference || missedDespiteTime {
				t.Errorf("in %v: got %s", budget, verdicts(c))
			}
		})
	}
}
