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
	"github.com/boardbench/boardbench/internal/gate/probe"
	"github.com/boardbench/boardbench/internal/gate/runner"
	"github.com/boardbench/boardbench/internal/gate/verdict"
)

// byLength returns a fake whose one row has another ratio in runs of over 50,000 ops.
func byLength(short, full float64) *gatetest.Fake {
	return single(func(c *call) {
		if hitChange(c, short); c.N > 50_000 {
			hitChange(c, full)
		}
	})
}

// slowerAfter returns a fake whose second row is three times slower once the first has run that many ops.
func slowerAfter(ops int, firstHits, secondHits bool) *gatetest.Fake {
	first := gatetest.Benchmark{Name: "A/x", Run: func(c *call) {
		c.Ops(us, us)
		c.Hits = firstHits
		c.State["ops"] += c.N
	}}
	return gatetest.New(first, gatetest.Benchmark{Name: "A/y", Run: func(c *call) {
		c.Hits = secondHits
		if c.Ops(us, us); c.State["ops"] >= ops {
			c.Ops(us, 3*us)
		}
	}})
}

func TestFullLengthDecidesWhereShortSamplesMislead(t *testing.T) {
	for name, test := range map[string]struct {
		fake   *gatetest.Fake
		want   verdict.Verdict
		change float64 // of the last row
	}{
		"after an earlier row":            {slowerAfter(1, true, false), verdict.Slower, 2},
		"after its full length":           {slowerAfter(900_000, true, false), verdict.Slower, 2},
		"touched, after that":             {slowerAfter(900_000, true, true), verdict.Slower, 2},
		"touched, after an untouched row": {slowerAfter(900_000, false, true), verdict.Slower, 2},
		"slower only on later inputs":     {byLength(1, 1.4), verdict.Slower, 0.4},
		"a little slower on later inputs": {byLength(1, 1.05), verdict.Slower, 0.05},
		"slower only in a young process":  {byLength(1.3, 1), verdict.Same, 0},
		"a little slower in a young one":  {byLength(1.03, 1), verdict.Same, 0},
		"a small change, reached late": {single(func(c *call) {
			if c.Ops(us, us); c.N > 200_000 {
				hitChange(c, 1.06)
			}
		}), verdict.Slower, 0.06},
		"work until a deadline": {single(func(c *call) {
			if hitChange(c, 1.8); c.Pairing == probe.OneCPU {
				hitChange(c, 0.9)
			}
		}), verdict.Slower, 0.8},
	} {
		synctest.Test(t, func(t *testing.T) {
			c := compareFully(t, test.fake, 75*time.Second)
			r := c.Rows[len(c.Rows)-1]
			if r.Verdict != test.want || !r.Replanned || math.Abs((1+*r.Change)/(1+test.change)-1) > 0.02 {
				t.Errorf("%s: got %s, %+v", name, verdicts(c), r)
			}
		})
	}
}

func TestFiguresComeFromFullLength(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		f := single(func(c *call) {
			hitChange(c, 1)
			c.Work += 5 * time.Millisecond // a fixed cost
			c.Units = map[string]float64{"hits/op": 0.1}
			if c.N > 50_000 && !c.New {
				c.Units["hits/op"] = 0.8 + float64(c.N%10)/1000
			} else if c.N > 50_000 {
				c.Bytes = 32
			}
		})
		r := compare(t, f, time.Minute, verdict.Comparison{Gates: []string{"hits/op"}}).Rows[0]
		if r.Time.Old > 1020 || !r.AllocsRose || r.Bytes.New != 32 || !r.Units[0].Regression() || r.Units[0].Old < 0.8 {
			t.Errorf("got %+v in %v", r, r.Time)
		}
	})
}

func TestOneTimeAllocationIsNotARegression(t *testing.T) {
	for _, quick := range []bool{false, true} {
		for once, want := range map[bool]bool{true: false, false: true} {
			synctest.Test(t, func(t *testing.T) {
				f := single(func(c *call) {
					if hitChange(c, 1); c.New && once {
						c.Bytes = math.Floor(4e6 / float64(c.N))
					} else if c.New {
						c.Bytes = 3
					}
				})
				r := compare(t, f, time.Minute, verdict.Comparison{Quick: quick}).Rows[0]
				if r.AllocsRose != want || r.Bytes.New > 4 {
					t.Errorf("quick %t, once %t: got %+v, with %v B/op", quick, once, r, r.Bytes)
				}
			})
		}
	}
}

// For an empty loop, go test reports about a millionth of a nanosecond per op, give or take half.
func TestEmptyLoopIsTheSame(t *testing.T) {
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
	})
}

func TestOneSlowFullLengthPassChangesNoVerdict(t *testing.T) {
	for hits, want := range map[bool]string{false: "First:untouched A:untouched", true: "First:untouched A:same"} {
		synctest.Test(t, func(t *testing.T) {
			wasSlow := false
			a := gatetest.Benchmark{Name: "A", Run: func(c *call) {
				c.Hits = hits
				if c.Ops(us, us); c.New && c.N > 500_000 && !wasSlow {
					wasSlow = true
					c.Ops(us, 1300)
				}
			}}
			requireVerdicts(t, compareFully(t, gatetest.New(untouched("First"), a), time.Minute), want)
			if !wasSlow {
				t.Error("there was no full-length pass")
			}
		})
	}
}

func TestQuickTakesNoFullLengthPass(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		f := gatetest.New(changed("A", 3), untouched("B"))
		c := compareQuickly(t, f, time.Minute)
		requireVerdicts(t, c, "A:slower B:untouched")
		if slices.ContainsFunc(f.Jobs(), func(job runner.Job) bool { return job.Length.Time >= time.Second }) {
			t.Error("it took a full-length pass")
		}
		if orders := len(c.Rows[0].Samples.Old); orders >= judge.FirstInterimOrders {
			t.Errorf("a gross change took %d link orders", orders)
		}
	})
}

func TestFailureOnlyAtFullLength(t *testing.T) {
	for want, misbehave := range map[string]func(*call){
		"BenchmarkA failed in the working tree":      func(c *call) { c.Fails = c.New },
		"BenchmarkA failed on both sides":            func(c *call) { c.Fails = true },
		"BenchmarkA was stopped in the working tree": func(c *call) { c.Ops(us, time.Second) },
	} {
		synctest.Test(t, func(t *testing.T) {
			a := gatetest.Benchmark{Name: "A", Run: func(c *call) {
				if c.Ops(us, us); c.N > 500_000 {
					misbehave(c)
				}
			}}
			c := compareFully(t, gatetest.New(a, untouched("B")), 5*time.Minute)
			requireVerdicts(t, c, "A:not compared B:untouched")
			if err := outcome(c); !strings.HasPrefix(fmt.Sprint(err), want) {
				t.Errorf("got %v, want %s", err, want)
			}
		})
	}
}

func TestGrossDisagreementNeverPassesForLackOfTime(t *testing.T) {
	for budget := 5 * time.Second; budget < 80*time.Second; budget += 5 * time.Second {
		synctest.Test(t, func(t *testing.T) {
			f := single(func(c *call) {
				if c.Ops(us, us); c.N > 200_000 {
					c.Ops(us, 5*us)
				}
			})
			c := compareFully(t, f, budget)
			r := c.Rows[0]
			passedDespiteFull := r.Reference != nil && outcome(c) == nil
			missedDespiteTime := budget > 50*time.Second && r.Verdict != verdict.Slower
			if r.Untouched || passedDespiteFull || missedDespiteTime {
				t.Errorf("in %v: got %s", budget, verdicts(c))
			}
		})
	}
}

func TestNoiseIsNotBlamedOnEarlierRowsThatDidNotRun(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		wasSlow := false
		a := gatetest.Benchmark{Name: "A", Run: func(c *call) {
			if hitChange(c, 1); c.New && c.N > 500_000 && !wasSlow {
				wasSlow = true
				hitChange(c, 2)
			}
		}}
		f := gatetest.New(untouched("First"), a)
		compareFully(t, f, 2*time.Minute)
		withFirst := slices.DeleteFunc(f.Jobs(), func(job runner.Job) bool {
			return job.Rows["BenchmarkFirst"].Time < time.Second
		})
		if len(withFirst) != 2 {
			t.Errorf("First ran at full length in %d processes", len(withFirst))
		}
	})
}

// slowerAtFullLength returns a fake whose last row, after 30 untouched ones, has these ratios in turn at full length.
func slowerAtFullLength(ratios ...float64) *gatetest.Fake {
	pairs := 0
	return gatetest.New(append(manyUntouched(30), gatetest.Benchmark{Name: "Last", Run: func(c *call) {
		if hitChange(c, 1); c.New && c.N > 50_000 {
			if c.State["pair"] == 0 {
				pairs++
				c.State["pair"] = pairs
			}
			hitChange(c, ratios[(c.State["pair"]-1)%len(ratios)])
		}
	}})...)
}

// Three pairs that vary this much are too few for the t-test.
func TestRowThatIsFarSlowerAtFullLengthIsSettledBeforeOthersAreChecked(t *testing.T) {
	for budget := 13 * time.Second; budget <= 30*time.Second; budget += time.Second {
		synctest.Test(t, func(t *testing.T) {
			c := compareFully(t, slowerAtFullLength(2.3, 1.9, 1.7), budget)
			isChecked := func(r verdict.Row) bool { return r.Untouched }
			if outcome(c) == nil || c.Rows[30].Verdict != verdict.Slower && c.Any(isChecked) {
				t.Errorf("in %v: got %v with %s", budget, outcome(c), verdicts(c))
			}
		})
	}
}

func TestOneNoisyPairDoesNotLetAFarSlowerRowPass(t *testing.T) {
	for budget := 13 * time.Second; budget <= 20*time.Second; budget += time.Second {
		synctest.Test(t, func(t *testing.T) {
			if c := compareFully(t, slowerAtFullLength(1.9, 1.9, 1.1), budget); outcome(c) == nil {
				t.Errorf("in %v: got %s", budget, verdicts(c))
			}
		})
	}
}

// Other load makes every full-length pair a surprise, and the earlier row's set-up too slow for a brief prelude.
func TestChangeThatNeedsEarlierRowsIsFoundOnABusyMachine(t *testing.T) {
	first := gatetest.Benchmark{Name: "A/x", Run: func(c *call) {
		c.Ops(us, us)
		c.Untimed = 50 * time.Millisecond
		c.State["stored"] = 1
	}}
	second := gatetest.Benchmark{Name: "A/y", Run: func(c *call) {
		if hitChange(c, 1); c.State["stored"] > 0 {
			hitChange(c, 10)
		}
		if c.Pairing == probe.Turns {
			c.Work *= 4
		}
	}}
	synctest.Test(t, func(t *testing.T) {
		requireVerdicts(t, compareFully(t, gatetest.New(first, second), 2*time.Minute), "A/x:untouched A/y:slower")
	})
}
