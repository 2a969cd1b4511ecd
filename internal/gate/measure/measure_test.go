package measure

import (
	"math"
	"slices"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"github.com/boardbench/boardbench/internal/cli/exit"
	"github.com/boardbench/boardbench/internal/gate/gatetest"
	"github.com/boardbench/boardbench/internal/gate/probe"
	"github.com/boardbench/boardbench/internal/gate/runner"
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
		if slower.Clock != verdict.CPUClock || waits.Clock != verdict.WallClock {
			t.Errorf("got the clocks %v and %v", slower.Clock, waits.Clock)
		}
		if c.Any(func(r verdict.Row) bool { return r.Replanned || r.Unchecked || r.Reference == nil }) {
			t.Errorf("short samples agree with go test, but got %+v", c.Rows)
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
		if len(samples) < 100 {
			t.Fatalf("got only %d samples", len(samples))
		}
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
