package measure

import (
	"fmt"
	"math"
	"slices"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"github.com/boardbench/boardbench/internal/cli/exit"
	"github.com/boardbench/boardbench/internal/gate/gatetest"
	"github.com/boardbench/boardbench/internal/gate/judge"
	"github.com/boardbench/boardbench/internal/gate/plan"
	"github.com/boardbench/boardbench/internal/gate/probe"
	"github.com/boardbench/boardbench/internal/gate/runner"
	"github.com/boardbench/boardbench/internal/gate/verdict"
)

type call = gatetest.Call

const us = time.Microsecond

// hitChange makes a call reach the change. An op takes a microsecond on the old side, and ratio times that on the new.
func hitChange(c *call, ratio float64) {
	c.Hits = true
	c.Ops(us, time.Duration(ratio*float64(us)))
}

// changed returns a benchmark that reaches the change in its first op, and takes ratio times as long on the new side.
func changed(name string, ratio float64) gatetest.Benchmark {
	return gatetest.Benchmark{Name: name, Run: func(c *call) { hitChange(c, ratio) }}
}

// untouched returns a benchmark that does not reach the change.
func untouched(name string) gatetest.Benchmark {
	return gatetest.Benchmark{Name: name, Run: func(c *call) { c.Ops(us, us) }}
}

// manyUntouched returns count untouched sub-benchmarks of one function.
func manyUntouched(count int) (benchmarks []gatetest.Benchmark) {
	for i := range count {
		benchmarks = append(benchmarks, untouched(fmt.Sprint("Other/", i)))
	}
	return benchmarks
}

// single returns a fake with one benchmark, A.
func single(run func(*call)) *gatetest.Fake {
	return gatetest.New(gatetest.Benchmark{Name: "A", Run: run})
}

// compare plans and measures f's rows. It must be called in a synctest bubble.
func compare(t *testing.T, f *gatetest.Fake, budget time.Duration, quick bool) *verdict.Comparison {
	t.Helper()
	b := Budget{Began: time.Now(), Deadline: time.Now().Add(budget)}
	plans, _, err := f.Planner().Rows(t.Context(), []plan.Package{f.Package})
	if err != nil {
		t.Fatal(err)
	}
	header := verdict.Comparison{Method: verdict.Paired, Threshold: 0.02, Quick: quick}
	for _, r := range plans {
		if r.Status == plan.Touched {
			header.Family++
		}
	}
	c, _, err := Run(t.Context(), f.Planner(), b, header, plans)
	if err != nil {
		t.Fatal(err)
	}
	if over := time.Since(b.Deadline); over > 0 {
		t.Errorf("it ended %v after the deadline", over)
	}
	return c
}

// compareFully compares with reference runs.
func compareFully(t *testing.T, f *gatetest.Fake, budget time.Duration) *verdict.Comparison {
	t.Helper()
	return compare(t, f, budget, false)
}

// compareQuickly compares without reference runs.
func compareQuickly(t *testing.T, f *gatetest.Fake, budget time.Duration) *verdict.Comparison {
	t.Helper()
	return compare(t, f, budget, true)
}

// outcome returns the gate's error for c, without a limit on doubt.
func outcome(c *verdict.Comparison) error { return judge.Outcome(c, math.Inf(1)) }

// verdicts summarises c as "Name:verdict Name:verdict".
func verdicts(c *verdict.Comparison) string {
	var all []string
	for _, r := range c.Rows {
		label := string(r.Verdict)
		switch {
		case r.Untouched:
			label = "untouched"
		case r.Unreached():
			label = "unchecked"
		case r.Undersampled:
			label = "undersampled"
		}
		all = append(all, r.Name+":"+label)
	}
	return strings.Join(all, " ")
}

// requireVerdicts stops the test unless the summary of c is want.
func requireVerdicts(t *testing.T, c *verdict.Comparison, want string) {
	t.Helper()
	if got := verdicts(c); got != want {
		t.Fatalf("got %s, want %s", got, want)
	}
}

func TestVerdictsAndClocks(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		f := gatetest.New(
			changed("Slower", 1.04),
			changed("Faster", 0.9),
			changed("Same", 1),
			untouched("Other"),
			gatetest.Benchmark{Name: "Waits", Run: func(c *call) {
				hitChange(c, 1.3)
				c.Wait = c.Work
				c.Work = 0
			}},
		)
		c := compareFully(t, f, 2*time.Minute)
		requireVerdicts(t, c, "Slower:slower Faster:faster Same:same Other:untouched Waits:slower")
		slower, waits := c.Rows[0], c.Rows[4]
		if math.Abs(*slower.Change-0.04) > 0.01 || slower.TouchedBy != gatetest.Changed {
			t.Errorf("got %+v", slower)
		}
		if slower.Clock != verdict.CPUClock || waits.Clock != verdict.WallClock {
			t.Errorf("got the clocks %v and %v", slower.Clock, waits.Clock)
		}
		if c.Any(func(r verdict.Row) bool { return r.Replanned || r.Unchecked || r.Reference == nil }) {
			t.Errorf("short samples agree with go test, but got %+v", c.Rows)
		}
	})
}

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

// A row that needs its sibling is sampled by time instead of by N, so this covers both kinds of length.
func TestOneTimeAllocationIsNotARegression(t *testing.T) {
	for _, needsSibling := range []bool{false, true} {
		synctest.Test(t, func(t *testing.T) {
			sibling := gatetest.Benchmark{Name: "A/x", Run: func(c *call) {
				c.Ops(us, us)
				c.State["filled"] = 1
			}}
			allocatesOnce := gatetest.Benchmark{Name: "A/y", Run: func(c *call) {
				hitChange(c, 1)
				c.Fails = needsSibling && c.State["filled"] == 0
				if c.New {
					c.Bytes = math.Floor(200_000 / float64(c.N))
				}
			}}
			c := compareFully(t, gatetest.New(sibling, allocatesOnce), time.Minute)
			if r := c.Rows[1]; r.AllocsRose || r.Bytes.New == 0 {
				t.Errorf("got %+v, with %v B/op", r, r.Bytes)
			}
		})
	}
}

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
		strict := exit.Code(judge.Outcome(c, 0.5))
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

func TestRowsThatInterfereRunAlone(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		port := gatetest.Benchmark{Name: "Port", Run: func(c *call) {
			hitChange(c, 1.2)
			c.Fails = c.Paired
		}}
		writes := gatetest.Benchmark{Name: "Writes", Run: func(c *call) {
			hitChange(c, 1.2)
			c.Writes = true
			if c.N > 1 && c.Others > 0 {
				t.Error("a row that writes files ran concurrently with another")
			}
		}}
		c := compareFully(t, gatetest.New(port, writes, changed("Plain", 1)), time.Minute)
		requireVerdicts(t, c, "Port:slower Writes:slower Plain:same")
		if len(c.Warnings) != 2 {
			t.Errorf("got the warnings %q, want two", c.Warnings)
		}
	})
}

func TestFailureDuringSamplingAffectsNoOtherRow(t *testing.T) {
	for sides, fails := range map[verdict.Sides]func(*call) bool{
		verdict.BothSides: func(*call) bool { return true },
		verdict.NewSide:   func(c *call) bool { return c.New },
		verdict.OldSide:   func(c *call) bool { return !c.New },
	} {
		for _, delay := range []time.Duration{0, 2 * time.Second} { // during sizing, and during sampling
			synctest.Test(t, func(t *testing.T) {
				began := time.Now()
				failing := gatetest.Benchmark{Name: "Fails", Run: func(c *call) {
					hitChange(c, 1.02)
					c.Fails = c.N > 1 && time.Since(began) >= delay && fails(c)
				}}
				c := compareFully(t, gatetest.New(failing, changed("Slower", 1.1)), time.Minute)
				if verdicts(c) != "Fails:not compared Slower:slower" || c.Rows[1].Unchecked {
					t.Errorf("%s, after %v: got %s, %+v", sides, delay, verdicts(c), c.Rows[1])
				}
				if code := exit.Code(outcome(c)); code != 2 || !verdict.FailsIn(sides)(c.Rows[0]) {
					t.Errorf("%s, after %v: it exits %d, with %+v", sides, delay, code, c.Rows[0].Failure)
				}
			})
		}
	}
}

func TestParallelRowIsTimeSlicedUnlessItsSidesInterfere(t *testing.T) {
	for _, interferes := range []bool{false, true} {
		synctest.Test(t, func(t *testing.T) {
			f := single(func(c *call) {
				hitChange(c, 1.1)
				c.Parallel = true
				c.Fails = interferes && c.N > 1 && c.Others > 0
			})
			r := compareFully(t, f, time.Minute).Rows[0]
			wantSliced := !interferes
			if r.Verdict != verdict.Slower || r.Samples.Sliced != wantSliced || r.Clock != verdict.WallClock {
				t.Errorf("got %+v", r)
			}
		})
	}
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

func TestEachSideGoesFirstAboutEquallyOften(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		f := single(func(c *call) {
			hitChange(c, 1.02)
			c.Parallel = true
			c.Wait = c.Work
		})
		compareQuickly(t, f, time.Minute)
		// Only samples run the binaries of link orders.
		notSample := func(job runner.Job) bool { return !strings.HasSuffix(job.Binary, ".exe") }
		samples := slices.DeleteFunc(f.Jobs(), notSample)
		wentFirst := map[string]int{}
		for pair := range slices.Chunk(samples, 2) {
			wentFirst[pair[0].Package.Side.Name]++
			if len(pair) == 2 && (pair[0].Package == pair[1].Package || pair[0].Probe.Mode == probe.Paired) {
				t.Fatalf("got the pair %+v", pair)
			}
		}
		thirdOfPairs := len(samples) / 6
		if wentFirst["the base"] < thirdOfPairs || wentFirst["the working tree"] < thirdOfPairs {
			t.Errorf("times that each side went first: %v", wentFirst)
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
