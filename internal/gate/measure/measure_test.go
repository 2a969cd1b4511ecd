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

// changed returns a benchmark whose first op reaches the change, and takes so many times as long after it.
func changed(name string, ratio float64) gatetest.Benchmark {
	return gatetest.Benchmark{Name: name, Run: func(c *call) {
		c.Hits = true
		c.Ops(us, time.Duration(ratio*float64(us)))
	}}
}

func spare(name string) gatetest.Benchmark {
	return gatetest.Benchmark{Name: name, Run: func(c *call) { c.Ops(us, us) }}
}

// compare plans and measures f's rows, in a bubble.
func compare(t *testing.T, f *gatetest.Fake, budget time.Duration, quick bool) (*verdict.Comparison, error) {
	t.Helper()
	b := Budget{Began: time.Now(), Deadline: time.Now().Add(budget)}
	plans, _, err := f.Planner().Rows(t.Context(), []plan.Package{f.Package})
	if err != nil {
		t.Fatal(err)
	}
	header := verdict.Comparison{Method: verdict.Paired, Threshold: 0.02, Quick: quick}
	header.Family = len(slices.DeleteFunc(slices.Clone(plans), func(r plan.Row) bool { return r.Status != plan.Touched }))
	c, _, err := Run(t.Context(), f.Planner(), b, header, plans)
	if over := time.Since(b.Deadline); over > 0 {
		t.Errorf("it ended %v after the deadline", over)
	}
	return c, err
}

func mustCompare(t *testing.T, f *gatetest.Fake, budget time.Duration) *verdict.Comparison {
	t.Helper()
	c, err := compare(t, f, budget, false)
	if err != nil {
		t.Fatal(err)
	}
	return c
}

func verdicts(c *verdict.Comparison) string {
	var all []string
	for _, r := range c.Rows {
		said := string(r.Verdict)
		for word, is := range map[string]bool{"untouched": r.Untouched, "unchecked": r.Unreached(), "starved": r.Starved} {
			if is {
				said = word
			}
		}
		all = append(all, r.Name+":"+said)
	}
	return strings.Join(all, " ")
}

func TestEachSideGetsItsOwnSamples(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		waits := gatetest.Benchmark{Name: "Waits", Run: func(c *call) {
			changed("", 1.3).Run(c)
			c.Work, c.Wait = 0, c.Work
		}}
		c := mustCompare(t, gatetest.New(changed("Slower", 1.04), changed("Faster", 0.9), changed("Same", 1), spare("Spare"), waits), 2*time.Minute)
		if got, want := verdicts(c), "Slower:slower Faster:faster Same:same Spare:untouched Waits:slower"; got != want {
			t.Fatalf("got %s, want %s", got, want)
		}
		slower := c.Rows[0]
		if math.Abs(*slower.Change-0.04) > 0.01 || slower.Clock != verdict.CPUClock || slower.TouchedBy != gatetest.Changed || c.Rows[4].Clock != verdict.WallClock {
			t.Errorf("got %+v", slower)
		}
		if c.Any(func(r verdict.Row) bool { return r.Replanned || r.Unchecked || r.Reference == nil }) {
			t.Errorf("short samples agree with go test, but got %+v", c.Rows)
		}
	})
}

// Each of these passes as unchanged, or as faster, if short samples are believed.
func TestRowsThatShortSamplesMisread(t *testing.T) {
	leavesState := func(name string) gatetest.Benchmark {
		return gatetest.Benchmark{Name: name, Run: func(c *call) {
			changed("", 1).Run(c)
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
	one := func(run func(*call)) []gatetest.Benchmark { return []gatetest.Benchmark{{Name: "A", Run: run}} }
	for about, test := range map[string]struct {
		benchmarks []gatetest.Benchmark
		change     float64
		note       string
	}{
		"after a sibling":           {[]gatetest.Benchmark{leavesState("A/x"), slowerAfter("A/y", 1)}, 2, "after the earlier rows of its function, as short runs do not reach"},
		"after an earlier function": {[]gatetest.Benchmark{leavesState("A"), slowerAfter("B", 1)}, 2, "of 100ms with the machine to itself, after all earlier rows"},
		"after all of a sibling":    {[]gatetest.Benchmark{leavesState("A/x"), slowerAfter("A/y", 900_000)}, 2, "of 1s with the machine to itself, after all earlier rows"},
		"a small change, reached late": {one(func(c *call) {
			c.Ops(us, us)
			if c.N > 200_000 {
				changed("", 1.06).Run(c)
			}
		}), 0.06, "ops, as short runs do not reach m.changed"},
		"a small change, reached only after a sibling": {[]gatetest.Benchmark{leavesState("A/x"), {Name: "A/y", Run: func(c *call) {
			c.Ops(us, us)
			if c.State["ops"] > 0 {
				changed("", 1.1).Run(c)
			}
		}}}, 0.1, "of its function, as short runs do not reach m.changed"},
		"the later inputs": {one(func(c *call) {
			changed("", 1).Run(c)
			if c.N > 50_000 {
				changed("", 1.4).Run(c)
			}
		}), 0.4, "ops, as short samples read"},
		"other work at another level, with a small change": {one(func(c *call) {
			changed("", 1).Run(c)
			if c.N > 50_000 {
				c.Ops(4000, 4200)
			}
		}), 0.05, "ops, as short samples read"},
		"work until a deadline": {one(func(c *call) {
			changed("", 1.8).Run(c)
			if c.Paired {
				changed("", 0.9).Run(c)
			}
		}), 0.8, "with the machine to itself, as short samples read"},
	} {
		synctest.Test(t, func(t *testing.T) {
			c := mustCompare(t, gatetest.New(test.benchmarks...), 75*time.Second)
			r := c.Rows[len(c.Rows)-1]
			if r.Verdict != verdict.Slower || !r.Replanned || !strings.Contains(r.Note, test.note) || math.Abs(math.Log1p(*r.Change)-math.Log1p(test.change)) > 0.06 {
				t.Errorf("%s: got %s, %+v", about, verdicts(c), r)
			}
		})
	}
}

// go test reads a millionth of a nanosecond for such a row, give or take half.
func TestARowThatTimesNothingIsNotReplanned(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		empty := func(name string, hits bool) gatetest.Benchmark {
			return gatetest.Benchmark{Name: name, Run: func(c *call) {
				c.Hits, c.Work = hits, 400
				if c.New && c.N > 1e8 {
					c.Work = 900
				}
			}}
		}
		c := mustCompare(t, gatetest.New(empty("Touched", true), empty("Spare", false)), time.Minute)
		if verdicts(c) != "Touched:same Spare:untouched" || c.Rows[0].Replanned || c.Rows[0].Unchecked {
			t.Errorf("got %s, %+v", verdicts(c), c.Rows[0])
		}
	})
}

func TestOneSlowReferenceRunChangesNoPlan(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		longRuns := 0
		c := mustCompare(t, gatetest.New(gatetest.Benchmark{Name: "A", Run: func(c *call) {
			c.Ops(us, us)
			if c.New && c.N > 500_000 && longRuns == 0 {
				longRuns++
				c.Ops(us, 3*us)
			}
		}}), time.Minute)
		if got := verdicts(c); got != "A:untouched" || longRuns != 1 {
			t.Errorf("got %s", got)
		}
	})
}

func TestABusyMachineChangesNoPlan(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		f := gatetest.New(changed("A", 1.04))
		f.Busy = 0.6
		if r := mustCompare(t, f, time.Minute).Rows[0]; r.Verdict != verdict.Slower || r.Replanned || r.Unchecked {
			t.Errorf("got %+v", r)
		}
	})
}

func TestWhatIsAllocatedOnceIsNoRiseByAnyMethod(t *testing.T) {
	for _, needsSibling := range []bool{false, true} {
		synctest.Test(t, func(t *testing.T) {
			first := gatetest.Benchmark{Name: "A/x", Run: func(c *call) {
				c.Ops(us, us)
				c.State["filled"] = 1
			}}
			c := mustCompare(t, gatetest.New(first, gatetest.Benchmark{Name: "A/y", Run: func(c *call) {
				changed("", 1).Run(c)
				c.Fails = needsSibling && c.State["filled"] == 0
				if c.New {
					c.Bytes = math.Floor(200_000 / float64(c.N))
				}
			}}), time.Minute)
			if r := c.Rows[1]; r.AllocsRose || r.Bytes.New == 0 {
				t.Errorf("got %+v, with %v B/op", r, r.Bytes)
			}
		})
	}
}

func TestTouchedRowsGoFirstAndTheRestAreCounted(t *testing.T) {
	var benchmarks []gatetest.Benchmark
	for i := range 60 {
		benchmarks = append(benchmarks, spare(fmt.Sprint("Spare/", i)))
	}
	benchmarks = append(benchmarks, changed("Last", 1))
	synctest.Test(t, func(t *testing.T) {
		c := mustCompare(t, gatetest.New(benchmarks...), 40*time.Second)
		untouched, last := c.Count(func(r verdict.Row) bool { return r.Untouched }), c.Rows[60]
		if untouched < 10 || untouched > 30 || untouched+c.Count(verdict.Row.Unreached) != 60 || last.Verdict != verdict.Same || !last.Unchecked {
			t.Errorf("got %s", verdicts(c))
		}
		if plain, strict := exit.Code(judge.Outcome(c, math.Inf(1))), exit.Code(judge.Outcome(c, 0.5)); plain != 0 || strict != 2 {
			t.Errorf("it exits %d, and %d with --max-doubt", plain, strict)
		}
	})
}

func TestTimeThatSamplingLeavesGoesToTheChecks(t *testing.T) {
	benchmarks := []gatetest.Benchmark{changed("First", 1.022)}
	for i := range 20 {
		benchmarks = append(benchmarks, spare(fmt.Sprint("Spare/", i)))
	}
	synctest.Test(t, func(t *testing.T) {
		longRuns := 0
		benchmarks[20].Run = func(c *call) { // is slow once, when there is no time to repeat all rows
			c.Ops(us, us)
			if c.New && c.N > 500_000 && longRuns == 0 {
				longRuns++
				c.Ops(us, 1600)
			}
		}
		if c := mustCompare(t, gatetest.New(benchmarks...), 90*time.Second); !c.Rows[20].Untouched {
			t.Errorf("got %s", verdicts(c))
		}
	})
}

func TestARunWithoutTheEarlierRowsClearsNoRow(t *testing.T) {
	benchmarks := []gatetest.Benchmark{{Name: "First", Run: func(c *call) {
		changed("", 1).Run(c)
		c.State["left"] = 1
	}}}
	for i := range 20 {
		benchmarks = append(benchmarks, spare(fmt.Sprint("Spare/", i)))
	}
	benchmarks[20].Run = func(c *call) { c.Ops(us, us+time.Duration(600*c.State["left"])) }
	synctest.Test(t, func(t *testing.T) {
		if r := mustCompare(t, gatetest.New(benchmarks...), 45*time.Second).Rows[20]; r.Reference == nil || !r.Unchecked {
			t.Errorf("got %+v", r)
		}
	})
}

func TestQuickMakesNoLongRun(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		f := gatetest.New(changed("A", 3), spare("B"))
		c, err := compare(t, f, time.Minute, true)
		isLong := func(job runner.Job) bool { return job.Length.Time >= time.Second }
		if err != nil || verdicts(c) != "A:slower B:untouched" || slices.ContainsFunc(f.Jobs(), isLong) {
			t.Fatalf("got %v, %v", c, err)
		}
		if orders := len(c.Rows[0].Samples.Old); orders >= judge.FirstLook {
			t.Errorf("a gross change took %d link orders", orders)
		}
	})
}

func TestWhatOnlyGoTestMeets(t *testing.T) {
	atLength := func(also func(*call)) *gatetest.Fake {
		return gatetest.New(gatetest.Benchmark{Name: "A", Run: func(c *call) {
			c.Ops(us, us)
			if c.N > 500_000 {
				also(c)
			}
		}}, spare("B"))
	}
	synctest.Test(t, func(t *testing.T) {
		c := mustCompare(t, atLength(func(c *call) { c.Fails = c.New }), time.Minute)
		if err := judge.Outcome(c, math.Inf(1)); verdicts(c) != "A:not compared B:untouched" || !strings.HasPrefix(fmt.Sprint(err), "BenchmarkA failed in the working tree") {
			t.Errorf("a new failure gives %s, %v", verdicts(c), err)
		}
		for about, also := range map[string]func(*call){"fails on both sides": func(c *call) { c.Fails = true }, "times out": func(c *call) { c.Untimed = time.Hour }} {
			c := mustCompare(t, atLength(also), 2*time.Minute)
			if verdicts(c) != "A:same B:untouched" || !c.Rows[0].Unchecked || !strings.Contains(fmt.Sprint(c.Warnings), "under go test are unchecked: A.") {
				t.Errorf("a row that %s: got %s, %v", about, verdicts(c), c.Warnings)
			}
		}
	})
}

func TestATimeoutOfTheNewSideAloneIsSampled(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		c := mustCompare(t, gatetest.New(gatetest.Benchmark{Name: "A", Run: func(c *call) {
			c.Ops(us, us)
			if c.N > 100_000 {
				c.Ops(us, 30*us)
			}
		}}), 75*time.Second)
		if r := c.Rows[0]; r.Verdict != verdict.Slower || !strings.Contains(r.Note, "timed out on the new side only") {
			t.Errorf("got %+v", r)
		}
	})
}

func TestAGrossDisagreementNeverPassesForLackOfTime(t *testing.T) {
	for budget := 5 * time.Second; budget < 80*time.Second; budget += 5 * time.Second {
		synctest.Test(t, func(t *testing.T) {
			c := mustCompare(t, gatetest.New(gatetest.Benchmark{Name: "A", Run: func(c *call) {
				c.Ops(us, us)
				if c.N > 200_000 {
					c.Ops(us, 5*us)
				}
			}}), budget)
			if r := c.Rows[0]; r.Reference != nil && judge.Outcome(c, math.Inf(1)) == nil || r.Untouched || budget > 70*time.Second && r.Verdict != verdict.Slower {
				t.Errorf("in %v: got %s", budget, verdicts(c))
			}
		})
	}
}

func TestRowsThatDisturbEachOtherRunAlone(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		port := gatetest.Benchmark{Name: "Port", Run: func(c *call) {
			changed("", 1.2).Run(c)
			c.Fails = c.Paired
		}}
		writes := gatetest.Benchmark{Name: "Writes", Run: func(c *call) {
			changed("", 1.2).Run(c)
			c.Writes = true
			if c.N > 1 && c.Others > 0 {
				t.Error("a row that writes files ran beside another")
			}
		}}
		c := mustCompare(t, gatetest.New(port, writes, changed("Plain", 1)), time.Minute)
		if verdicts(c) != "Port:slower Writes:slower Plain:same" || len(c.Warnings) != 2 {
			t.Errorf("got %s, %q", verdicts(c), c.Warnings)
		}
	})
}

func TestARowThatFailsWhileItIsSampledHidesNoOther(t *testing.T) {
	for sides, fails := range map[verdict.Sides]func(*call) bool{
		verdict.BothSides: func(*call) bool { return true },
		verdict.NewSide:   func(c *call) bool { return c.New },
		verdict.OldSide:   func(c *call) bool { return !c.New },
	} {
		for _, after := range []time.Duration{0, 2 * time.Second} { // in sizing, and in sampling
			synctest.Test(t, func(t *testing.T) {
				began := time.Now()
				c := mustCompare(t, gatetest.New(gatetest.Benchmark{Name: "Fails", Run: func(c *call) {
					changed("", 1.02).Run(c)
					c.Fails = c.N > 1 && time.Since(began) >= after && fails(c)
				}}, changed("Slower", 1.1)), time.Minute)
				if verdicts(c) != "Fails:not compared Slower:slower" || c.Rows[1].Unchecked || !verdict.FailsIn(sides)(c.Rows[0]) || exit.Code(judge.Outcome(c, math.Inf(1))) != 2 {
					t.Errorf("%s, after %v: got %s, %+v", sides, after, verdicts(c), c.Rows[0].Failure)
				}
			})
		}
	}
}

func TestAParallelRowIsSlicedUnlessItsSidesDisturbEachOther(t *testing.T) {
	for _, disturbs := range []bool{false, true} {
		synctest.Test(t, func(t *testing.T) {
			r := mustCompare(t, gatetest.New(gatetest.Benchmark{Name: "A", Run: func(c *call) {
				changed("", 1.1).Run(c)
				c.Parallel, c.Fails = true, disturbs && c.N > 1 && c.Others > 0
			}}), time.Minute).Rows[0]
			if r.Verdict != verdict.Slower || r.Samples.Sliced == disturbs || r.Clock != verdict.WallClock {
				t.Errorf("got %+v", r)
			}
		})
	}
}

func TestTheBudgetGoesToTheRowsThatItCanJudge(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		slow := gatetest.Benchmark{Name: "Slow", Run: func(c *call) {
			changed("", 1).Run(c)
			c.Untimed = 3 * time.Second
		}}
		c := mustCompare(t, gatetest.New(slow, changed("Quick", 1.1)), 30*time.Second)
		if verdicts(c) != "Slow:starved Quick:slower" {
			t.Fatalf("got %s", verdicts(c))
		}
		if c = mustCompare(t, gatetest.New(slow, changed("Quick", 1.1)), time.Duration(c.Needs)*time.Second); c.Rows[0].Starved {
			t.Error("the budget that it asked for is too small")
		}
	})
}

func TestSidesTakeTurnsWithoutFavour(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		f := gatetest.New(gatetest.Benchmark{Name: "A", Run: func(c *call) {
			changed("", 1.02).Run(c)
			c.Parallel, c.Wait = true, c.Work
		}})
		if _, err := compare(t, f, time.Minute, true); err != nil {
			t.Fatal(err)
		}
		samples := slices.DeleteFunc(f.Jobs(), func(job runner.Job) bool { return !strings.HasSuffix(job.Binary, ".exe") })
		first := map[string]int{}
		for pair := range slices.Chunk(samples, 2) {
			first[pair[0].Package.Side.Name]++
			if len(pair) == 2 && (pair[0].Package == pair[1].Package || pair[0].Probe.Mode == probe.Paired) {
				t.Fatalf("got the pair %+v", pair)
			}
		}
		if first["the base"] < len(samples)/6 || first["the working tree"] < len(samples)/6 {
			t.Errorf("the sides went first so often: %v", first)
		}
	})
}

// Time is left for explanations whichever way a row seems to move, so that no verdict decides when sampling stops.
func TestTheTimeToExplainIgnoresSigns(t *testing.T) {
	for ratio, want := range map[float64]time.Duration{1.1: time.Second, 1 / 1.1: time.Second, 1.01: 0} {
		r := &series{samples: verdict.Samples{Old: [][]verdict.Sample{{{Ns: 1}}}, New: [][]verdict.Sample{{{Ns: ratio}}}}}
		s := &sampler{Budget: Budget{ToExplain: time.Second}, rule: judge.Rule{Threshold: 0.02}, rows: []*series{r}}
		if got := s.spare(); got != want {
			t.Errorf("at a ratio of %v: got %v", ratio, got)
		}
	}
}
