package measure

import (
	"fmt"
	"math"
	"strings"
	"sync/atomic"
	"testing"
	"testing/synctest"
	"time"

	"github.com/boardbench/boardbench/internal/cli/exit"
	"github.com/boardbench/boardbench/internal/gate/gatetest"
	"github.com/boardbench/boardbench/internal/gate/probe"
	"github.com/boardbench/boardbench/internal/gate/verdict"
)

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
		if slower.Clock != verdict.CPUClock || waits.Clock != verdict.WallClock || !waits.Samples.Sliced {
			t.Errorf("got the clocks %v and %v", slower.Clock, waits.Clock)
		}
		if c.Any(func(r verdict.Row) bool { return r.Replanned || r.Unchecked || r.Reference == nil }) {
			t.Errorf("short samples agree with go test, but got %+v", c.Rows)
		}
	})
}

func TestRowsThatInterfereRunApart(t *testing.T) {
	for name, interferes := range map[string]func(*call){
		"it fails":                    func(c *call) { c.Fails = c.Pairing != probe.Apart },
		"it writes a shared file":     func(c *call) { c.Writes = true },
		"it writes one in a long run": func(c *call) { c.Writes = c.N > 100_000 },
		"it needs much memory":        func(c *call) { c.Heap = 1 << 30 },
		"it talks to the other side's server": func(c *call) {
			if c.Pairing != probe.Apart {
				hitChange(c, 1)
				c.Stalls = true
			}
		},
	} {
		synctest.Test(t, func(t *testing.T) {
			a := gatetest.Benchmark{Name: "A", Run: func(c *call) {
				hitChange(c, 1.2)
				interferes(c)
			}}
			c := compareFully(t, gatetest.New(changed("Plain", 1), a), time.Minute)
			samples := c.Rows[1].Samples
			if verdicts(c) != "Plain:same A:slower" || samples.Simultaneous() || !c.Rows[0].Samples.Simultaneous() {
				t.Errorf("%s: got %s, %+v", name, verdicts(c), c.Rows[1])
			}
			if len(c.Warnings) != 1 || !strings.HasSuffix(c.Warnings[0], ": A.") {
				t.Errorf("%s: the warnings are %q", name, c.Warnings)
			}
		})
	}
}

func TestWholeProcessesTakeTurnsWithoutAClock(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		f := gatetest.New(changed("A", 1.2), untouched("B"))
		f.NoClock = true
		c := compareFully(t, f, time.Minute)
		requireVerdicts(t, c, "A:slower B:untouched")
		if c.Rows[0].Samples.Simultaneous() || !strings.Contains(fmt.Sprint(c.Warnings), "virtual clock") {
			t.Errorf("got %+v, %q", c.Rows[0], c.Warnings)
		}
	})
}

func TestRowThatNeedsItsSiblingGetsIt(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		encode := gatetest.Benchmark{Name: "A/encode", Run: func(c *call) {
			c.Ops(us, us)
			c.State["encoded"] = 1
		}}
		decode := gatetest.Benchmark{Name: "A/decode", Run: func(c *call) {
			hitChange(c, 1.04)
			c.Fails = c.State["encoded"] == 0
		}}
		c := compareFully(t, gatetest.New(encode, decode), time.Minute)
		requireVerdicts(t, c, "A/encode:untouched A/decode:slower")
		if c.Rows[1].Clock != verdict.CPUClock || !strings.Contains(fmt.Sprint(c.Warnings), "fail by themselves") {
			t.Errorf("got %+v, %q", c.Rows[1], c.Warnings)
		}
	})
}

func TestRowWithSlowProcessesIsNotTheSame(t *testing.T) {
	for _, onBothSides := range []bool{false, true} {
		synctest.Test(t, func(t *testing.T) {
			var calls [2]atomic.Int64
			f := single(func(c *call) {
				hitChange(c, 1)
				if c.New && calls[0].Add(1)%8 == 0 || onBothSides && !c.New && calls[1].Add(1)%7 == 0 {
					c.Work *= 10
				}
			})
			r := compareQuickly(t, f, time.Minute).Rows[0]
			if (r.Verdict == verdict.Same) != onBothSides || (r.SlowProcesses >= 3) == onBothSides {
				t.Errorf("slow on both sides %t: got %+v", onBothSides, r)
			}
		})
	}
}

func TestRowThatWorksInBatchesGetsAVerdict(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		f := single(func(c *call) {
			c.N -= c.N % 1000
			hitChange(c, 1.1)
			c.Work = 100*c.Work + 100
		})
		requireVerdicts(t, compareFully(t, f, 30*time.Second), "A:slower")
	})
}

func TestRowThatStopsItsTimerInEveryOpGetsAVerdict(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		f := single(func(c *call) {
			hitChange(c, 1.1)
			c.Untimed = time.Duration(c.N) * 200 * us
		})
		requireVerdicts(t, compareFully(t, f, time.Minute), "A:slower")
	})
}

func TestFailureDuringSamplingAffectsNoOtherRow(t *testing.T) {
	for sides, fails := range map[verdict.Sides]func(*call) bool{
		verdict.BothSides: func(*call) bool { return true },
		verdict.NewSide:   func(c *call) bool { return c.New },
		verdict.OldSide:   func(c *call) bool { return !c.New },
	} {
		for _, delay := range []time.Duration{0, 2 * time.Second} { // in the first pass, and in a later one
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

func TestRareFailuresAreBlamedOnlyOnTheNewSideAlone(t *testing.T) {
	for name, test := range map[string]struct {
		failsOnOld bool
		want       string
		code       int
	}{
		"both sides":   {true, "A:slower", 1},
		"the new side": {false, "A:not compared", 2},
	} {
		synctest.Test(t, func(t *testing.T) {
			var calls [2]atomic.Int64
			c := compareFully(t, single(func(c *call) {
				hitChange(c, 1.2)
				c.Fails = c.New && calls[1].Add(1)%41 == 0 || test.failsOnOld && !c.New && calls[0].Add(1)%61 == 0
			}), time.Minute)
			r := c.Rows[0]
			isFlaky := r.Flaky != nil && r.Flaky.Old > 0 && r.Flaky.New > 0 && r.Samples.Simultaneous()
			if verdicts(c) != test.want || exit.Code(outcome(c)) != test.code || isFlaky != test.failsOnOld {
				t.Errorf("%s: got %s, %v, %+v", name, verdicts(c), outcome(c), r.Flaky)
			}
		})
	}
}

func TestAddedRowIsTimedAtFullLength(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		added := gatetest.Benchmark{Name: "A/added", Run: func(c *call) {
			c.Ops(us, 5*us)
			c.Absent, c.Bytes = !c.New, 24
		}}
		c := compareFully(t, gatetest.New(changed("A/kept", 1), added), time.Minute)
		requireVerdicts(t, c, "A/kept:same A/added:added")
		if s := c.Rows[1].NewSample; s == nil || s.N < 100_000 || math.Abs(s.Ns-5000) > 500 || *s.Bytes != 24 {
			t.Errorf("got %+v", s)
		}
	})
}
