package plan_test

import (
	"fmt"
	"slices"
	"strings"
	"sync/atomic"
	"testing"
	"testing/synctest"
	"time"

	"github.com/boardbench/boardbench/internal/gate/build"
	"github.com/boardbench/boardbench/internal/gate/gatetest"
	"github.com/boardbench/boardbench/internal/gate/plan"
	"github.com/boardbench/boardbench/internal/gate/probe"
	"github.com/boardbench/boardbench/internal/gate/reach"
	"github.com/boardbench/boardbench/internal/gate/runner"
	"github.com/boardbench/boardbench/internal/gate/side"
)

type call = gatetest.Call

// row returns a benchmark that takes a microsecond per op, and also calls a function.
func row(name string, also func(*call)) gatetest.Benchmark {
	return gatetest.Benchmark{Name: name, Run: func(c *call) {
		c.Ops(time.Microsecond, time.Microsecond)
		also(c)
	}}
}

func nothing(*call) {}

func hits(c *call) { c.Hits = true }

func rowsOf(t *testing.T, f *gatetest.Fake) []plan.Row {
	t.Helper()
	rows, _, err := f.Planner().Rows(t.Context(), []plan.Package{f.Package})
	if err != nil {
		t.Fatal(err)
	}
	return rows
}

var statusNames = map[plan.Status]string{
	plan.Touched:      "touched",
	plan.NotReached:   "not reached",
	plan.Untouched:    "untouched",
	plan.Added:        "added",
	plan.Removed:      "removed",
	plan.NotCompared:  "not compared",
	plan.UnstableName: "unstable",
	plan.Failed:       "failed",
}

// statuses summarises rows as "Name:status, Name:status".
func statuses(rows []plan.Row) string {
	var all []string
	for _, r := range rows {
		all = append(all, r.Name+":"+statusNames[r.Status])
	}
	return strings.Join(all, ", ")
}

func TestRowStatuses(t *testing.T) {
	type benchmarks = []gatetest.Benchmark
	hitsOnce := func(c *call) {
		c.Hits = c.State["built"] == 0
		c.State["built"] = 1
	}
	stores := func(c *call) { c.State["stored"] = 1 }
	hitsIfStored := func(c *call) { c.Hits = c.State["stored"] > 0 }
	for name, test := range map[string]struct {
		benchmarks benchmarks
		want       string
	}{
		"a hit in the first op": {
			benchmarks{row("A", nothing), row("B", hits), row("C", nothing)},
			"A:not reached, B:touched, C:not reached",
		},
		"a hit in a later op": {
			benchmarks{row("A/x", nothing), row("A/y", func(c *call) { c.Hits = c.N > 1000 }), row("A/z", nothing)},
			"A/x:not reached, A/y:touched, A/z:not reached",
		},
		"a hit only after a sibling": {
			benchmarks{row("A/put", stores), row("A/get", hitsIfStored)},
			"A/put:not reached, A/get:touched",
		},
		"a hit only after an earlier function": {
			benchmarks{row("Put", stores), row("Get", hitsIfStored)},
			"Put:not reached, Get:touched",
		},
		"a hit in set-up that the first row does for all": {
			benchmarks{
				row("A/1", hitsOnce), row("A/2", hitsOnce), row("A/3", hitsOnce),
				row("A/4", hitsOnce), row("A/5", hitsOnce), row("A/6", hitsOnce),
			},
			"A/1:touched, A/2:touched, A/3:touched, A/4:touched, A/5:touched, A/6:touched",
		},
		"a run that times out": {
			benchmarks{row("A/slow", func(c *call) { c.Untimed = 1000 * c.Work }), row("A/quick", nothing)},
			"A/slow:touched, A/quick:not reached",
		},
		"rows that a side lacks": {
			benchmarks{
				row("A/new", func(c *call) { c.Absent = !c.New }),
				row("A/old", func(c *call) { c.Absent = c.New }),
				row("B", func(c *call) { c.Skips = true }),
			},
			"A/new:added, A/old:removed, B:not compared",
		},
		"a name that is a prefix of another": {
			benchmarks{row("A/users", hits), row("A/users/42", nothing)},
			"A/users:touched, A/users/42:not reached",
		},
		"names that differ from run to run": {
			benchmarks{row("A/port=#", nothing), row("A/host=#", nothing), row("A/steady", nothing)},
			"A/*:unstable, A/steady:not reached",
		},
	} {
		synctest.Test(t, func(t *testing.T) {
			if got := statuses(rowsOf(t, gatetest.New(test.benchmarks...))); got != test.want {
				t.Errorf("%s: got %s, want %s", name, got, test.want)
			}
		})
	}
}

func TestTrapRunsStopAtTheirDeadline(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		var benchmarks []gatetest.Benchmark
		for i := range 100 {
			benchmarks = append(benchmarks, row(fmt.Sprint("A/", i), func(c *call) { c.Hits = c.N > 1000 && i == 1 }))
		}
		f := gatetest.New(benchmarks...)
		p := f.Planner()
		p.TrapsUntil = time.Now().Add(time.Second)
		rows, _, err := p.Rows(t.Context(), []plan.Package{f.Package})
		if err != nil {
			t.Fatal(err)
		}
		if over := time.Since(p.TrapsUntil); over > 0 {
			t.Errorf("it ended %v after the deadline", over)
		}
		if got := statuses(rows); strings.Count(got, ":not reached") != 99 || rows[1].Status != plan.Touched {
			t.Errorf("got %s", got)
		}
	})
}

func TestHitInParentTouchesSubBenchmarks(t *testing.T) {
	change := gatetest.New().Package.Change
	for hitIn, want := range map[string]string{
		"":    "A/x A/y/z AB", // outside all benchmarks
		"A":   "A/x A/y/z",
		"A/y": "A/y/z",
		"AB":  "AB",
	} {
		activity := probe.Activity{Benchmark: hitIn, Trap: gatetest.Changed}
		trace := plan.NewTrace(change, runner.Report{Watched: true, Activities: []probe.Activity{activity}})
		var touched []string
		for _, name := range []string{"A/x", "A/y/z", "AB"} {
			if _, reached := trace.Reached(name); reached {
				touched = append(touched, name)
			}
		}
		if got := strings.Join(touched, " "); got != want {
			t.Errorf("a trap in %q touches %s, want %s", hitIn, got, want)
		}
	}
	if _, reached := plan.NewTrace(change, runner.Report{}).Reached("A"); !reached {
		t.Error("a run that was not watched must count as reaching the change")
	}
}

func TestChangeToDocumentNeedsOneRun(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		f := gatetest.New(row("A", nothing), row("B/x", nothing))
		f.Package.Change = &reach.Change{Files: []string{"README.md"}}
		if got := statuses(rowsOf(t, f)); got != "A:untouched, B/x:untouched" || len(f.Jobs()) != 1 {
			t.Errorf("got %s after %d runs", got, len(f.Jobs()))
		}
		broken := gatetest.New(row("A", nothing), row("B", func(c *call) { c.Fails = true }))
		broken.Package.Change = f.Package.Change
		want := []string{"A:untouched", "B:failed BenchmarkB failed on both sides"}
		if got := notes(rowsOf(t, broken)); !slices.Equal(got, want) {
			t.Errorf("with a failing benchmark, got %q", got)
		}
		f.Package.Change = &reach.Change{Files: []string{"input.json"}}
		if got := statuses(rowsOf(t, f)); got != "A:not reached, B/x:not reached" {
			t.Errorf("if data differs, got %s", got)
		}
	})
}

func TestRowIsNotTakenForAParent(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		rows := rowsOf(t, gatetest.New(row("A/users", hits), row("A/users/42", nothing)))
		job := rows[1].Sides[side.New].Job(runner.Length{N: 1}, plan.NoPrelude, runner.Length{})
		if !slices.Equal(job.Omit, []string{"BenchmarkA/users"}) {
			t.Errorf("it omits %q", job.Omit)
		}
	})
}

func TestRowsThatWouldDisturbEachOtherRunApart(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		f := gatetest.New(
			row("Plain", nothing),
			row("Large", func(c *call) { c.Heap = 400 << 20 }),
			row("Huge", func(c *call) { c.Heap = 600 << 20 }),
			row("Writes", func(c *call) { c.Writes = !c.New }))
		var got []string
		for _, r := range rowsOf(t, f) {
			got = append(got, fmt.Sprint(r.Pairing == probe.OneCPU, " on ", len(f.Planner().CPUsFor(r))))
		}
		if want := []string{"true on 2", "true on 1", "false on 1", "false on 1"}; !slices.Equal(got, want) {
			t.Errorf("got %q, want %q", got, want)
		}
	})
}

// notes returns each row's name, status and note.
func notes(rows []plan.Row) (all []string) {
	for _, r := range rows {
		all = append(all, strings.TrimSpace(statuses([]plan.Row{r})+" "+r.Note+" "+r.SkipMessage))
	}
	return all
}

func TestFailureOrSkipAffectsOnlyItsOwnRow(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		got := notes(rowsOf(t, gatetest.New(
			row("Both", func(c *call) { c.Fails = true }),
			row("A/new", func(c *call) { c.Fails = c.New }),
			row("A/old", func(c *call) { c.Fails = !c.New }),
			row("A/hangs", func(c *call) { c.Untimed = time.Hour }),
			row("A/skips", func(c *call) { c.Skips = c.New }),
			row("A/passes", hits),
			row("Skips", func(c *call) { c.Skips = true }))))
		want := []string{
			"Both:failed BenchmarkBoth failed on both sides",
			"A/old:failed BenchmarkA/old failed in the base",
			"A/passes:touched",
			"A/new:failed BenchmarkA/new failed in the working tree",
			"A/skips:not compared it was skipped in the working tree not today",
			"A/hangs:failed BenchmarkA/hangs was stopped on both sides",
			"Skips:not compared it was skipped on both sides not today",
		}
		if !slices.Equal(got, want) {
			t.Errorf("got\n%s", strings.Join(got, "\n"))
		}
	})
}

func TestBuildFailureGivesRowForEachBenchmark(t *testing.T) {
	for want, sides := range map[string][]int{
		"A:failed m fails to build on both sides":    {side.Old, side.New},
		"A/x:failed the working tree does not build": {side.New},
		"A/x:failed the base does not build":         {side.Old},
	} {
		synctest.Test(t, func(t *testing.T) {
			f := gatetest.New(row("A/x", nothing))
			f.Package.Change = nil
			for _, s := range sides {
				f.Package.Sides[s].BuildErr = &build.Error{Side: f.Package.Sides[s].Side.Name}
			}
			if got := notes(rowsOf(t, f)); !slices.Equal(got, []string{want}) {
				t.Errorf("got %q, want %s", got, want)
			}
		})
	}
}

func TestListingBlamesNoRowForOneFailure(t *testing.T) {
	var calls atomic.Int64
	for name, fails := range map[string]func(*call){
		"by chance":             func(c *call) { c.Fails = c.New && calls.Add(1) == 1 },
		"beside the other side": func(c *call) { c.Fails = c.Others > 0 },
	} {
		synctest.Test(t, func(t *testing.T) {
			f := gatetest.New(row("A", func(c *call) { hits(c); fails(c) }))
			if got := statuses(rowsOf(t, f)); got != "A:touched" {
				t.Errorf("%s: got %s", name, got)
			}
		})
	}
}

func TestOwnChangeIsNamedBeforeOneThatTouchesAll(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		f := gatetest.New(row("A", hits), row("B", nothing))
		f.Package.TouchedBy = "m.init"
		rows := rowsOf(t, f)
		got := fmt.Sprintf("%s, by %s and %s", statuses(rows), rows[0].TouchedBy, rows[1].TouchedBy)
		if got != "A:touched, B:touched, by m.changed and m.init" {
			t.Error(got)
		}
	})
}
