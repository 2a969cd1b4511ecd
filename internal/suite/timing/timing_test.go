package timing

import (
	"math"
	"slices"
	"strings"
	"testing"
	"time"

	"golang.org/x/perf/benchfmt"

	"github.com/boardbench/boardbench/impl"
	"github.com/boardbench/boardbench/internal/benchfile"
	"github.com/boardbench/boardbench/internal/suite"
	"github.com/boardbench/boardbench/internal/suite/heap"
)

const cases = 2048 // in the workload of the fake rows

// A fakeCore has a clock that only fake solvers move.
type fakeCore struct {
	now    time.Duration
	isBusy func(now time.Duration) bool
	log    []string // a row's name for each span, and "|" for each reading
}

func (c *fakeCore) busy() bool { return c.isBusy != nil && c.isBusy(c.now) }

func (c *fakeCore) read() contention {
	c.log = append(c.log, "|")
	if c.busy() {
		return 1.5
	}
	return 0.8
}

type fakeSolver struct {
	core        *fakeCore
	name        string
	nsOf        func(i int) float64 // for case i, on an idle core
	busyFactor  float64
	cycle       int // cases from one collection to the next, or 0
	collection  time.Duration
	isWholeOnly bool

	solved int
}

func (f *fakeSolver) solve(s span) (c cost, _ error) {
	f.core.log = append(f.core.log, f.name)
	if s == forcedCollection {
		f.solved = 0
	}
	ns := 0.0
	for range s.repeats {
		for i := s.first; i < s.end; i++ {
			ns += f.nsOf(i)
			if f.solved++; f.cycle > 0 && f.solved%f.cycle == 0 {
				c.collector = c.collector.Plus(heap.Work{Collections: 1, CPU: f.collection})
			}
		}
	}
	if f.core.busy() {
		ns *= f.busyFactor
	}
	c.time = time.Duration(ns) + c.collector.CPU
	f.core.now += c.time
	return c, nil
}

func each(ns float64) func(int) float64 { return func(int) float64 { return ns } }

func newFakeRun(t *testing.T, o Options, solvers ...*fakeSolver) *run {
	r := &run{Options: o, began: time.Now(), read: solvers[0].core.read}
	r.waiter.read = func() contention { return 0 } // it never waits
	for _, f := range solvers {
		row := suite.Row{Workload: suite.Workloads()[0], Impl: impl.Implementation{Name: f.name, Sequential: !f.isWholeOnly}}
		pass, _ := timePass(f, cases)
		period := time.Hour
		if f.cycle > 0 {
			period = pass * time.Duration(f.cycle) / cases
		}
		s := &series{Target: Target{Row: row}, solver: f, schedule: newSchedule(period, o)}
		var err error
		if s.plan, err = planSlices(f, row, cases, pass, s.schedule); err != nil {
			t.Fatal(err)
		}
		r.add(s)
	}
	return r
}

var tenSamples = Options{Samples: 10, Length: Length{Time: 24 * time.Millisecond}}

// measure returns each solver's samples.
func measure(t *testing.T, o Options, solvers ...*fakeSolver) [][]*benchfmt.Result {
	r := newFakeRun(t, o, solvers...)
	solvers[0].core.log = nil
	if err := r.sample(func() {}); err != nil {
		t.Fatal(err)
	}
	return benchfile.GroupBy(r.groups[0].results(r.idleLevel(), nil, true), ".fullname")
}

func wantNear(t *testing.T, samples []*benchfmt.Result, unit string, want, tolerance float64) {
	t.Helper()
	got, ok := benchfile.Summarize(samples, unit)
	if !ok || math.Abs(got.Median-want) > tolerance*want {
		t.Errorf("%s: got %v %s, want %v", samples[0].Name, got.Median, unit, want)
	}
}

func TestTheIdleCoreIsReported(t *testing.T) {
	core := &fakeCore{isBusy: func(now time.Duration) bool { return now%(200*time.Millisecond) > 60*time.Millisecond }}
	rows := measure(t, tenSamples,
		&fakeSolver{core: core, name: "scalar", nsOf: each(700), busyFactor: 1.2},
		&fakeSolver{core: core, name: "vector", nsOf: each(50), busyFactor: 1.8, isWholeOnly: true})
	wantNear(t, rows[0], "ns/case", 700, 0.001)
	wantNear(t, rows[1], "ns/case", 50, 0.001)
	wantNear(t, rows[1], suite.BusyTimeUnit, 90, 0.001)
	wantNear(t, rows[0], suite.IdleShareUnit, 0.3, 0.3)
	if len(rows[0]) != 10 || len(rows[1]) != 10 {
		t.Errorf("got %d and %d samples", len(rows[0]), len(rows[1]))
	}
}

func TestATurnWaitsForAnIdleCPU(t *testing.T) {
	for idleAfter, want := range map[int]float64{3: 50, math.MaxInt: 90} {
		moves := 0
		core := &fakeCore{isBusy: func(now time.Duration) bool { return now > 50*time.Millisecond && moves < idleAfter }}
		r := newFakeRun(t, Options{Samples: 40, Length: tenSamples.Length}, &fakeSolver{core: core, name: "a", nsOf: each(50), busyFactor: 1.8})
		move := func() {
			moves++
			core.now += time.Millisecond
		}
		r.waiter = waiter{read: core.read, changeCPU: move, now: func() time.Duration { return core.now }, left: 10 * time.Millisecond}
		if err := r.sample(func() {}); err != nil {
			t.Fatal(err)
		}
		wantNear(t, r.groups[0].results(r.idleLevel(), nil, false), "ns/case", want, 0.001)
		if most := 10 + r.groups[0].rows[0].turns; moves < 3 || moves > min(idleAfter, most) {
			t.Errorf("it moved %d times", moves)
		}
	}
}

func TestARareIdleSpellIsNotReported(t *testing.T) {
	core := &fakeCore{isBusy: func(now time.Duration) bool { return now%time.Second > 50*time.Millisecond }}
	o := Options{Samples: 10, Length: Length{Time: 200 * time.Millisecond}}
	rows := measure(t, o, &fakeSolver{core: core, name: "a", nsOf: each(50), busyFactor: 1.8})
	wantNear(t, rows[0], "ns/case", 90, 0.05)
	wantNear(t, rows[0], suite.IdleShareUnit, 0, 0)
}

// A sample covers under half of this pass, whose cases are sorted by their cost.
func TestPartsAreWeightedByTheirCost(t *testing.T) {
	rows := measure(t, tenSamples, &fakeSolver{core: new(fakeCore), name: "a", nsOf: func(i int) float64 { return 30 * float64(i) }})
	for i := range rows[0] {
		wantNear(t, rows[0][i:i+1], "ns/case", 30*(cases-1)/2, 0.001)
	}
}

func TestOnlyASequentialPassIsDivided(t *testing.T) {
	core := new(fakeCore)
	r := newFakeRun(t, tenSamples,
		&fakeSolver{core: core, name: "a", nsOf: each(5000)}, &fakeSolver{core: core, name: "b", nsOf: each(5000), isWholeOnly: true})
	if a, b := len(r.groups[0].rows[0].parts), len(r.groups[0].rows[1].parts); a != 10 || b != 1 {
		t.Errorf("passes of 10 ms are in %d and %d parts", a, b)
	}
	if got := indivisible(suite.Row{Batch: 32}, cases); got != 32 {
		t.Errorf("a row in batches of 32 is divided into multiples of %d", got)
	}
}

// Most slices hold no collection, and the slow row's cycle is longer than a sample.
func TestTheCollectorsWorkCountsInFull(t *testing.T) {
	core := new(fakeCore)
	rows := measure(t, tenSamples,
		&fakeSolver{core: core, name: "fast", nsOf: each(8000), cycle: 400, collection: 800 * time.Microsecond},
		&fakeSolver{core: core, name: "slow", nsOf: each(100_000), cycle: 700, collection: 14 * time.Millisecond})
	wantNear(t, rows[0], "ns/case", 10_000, 0.02)
	wantNear(t, rows[1], "ns/case", 120_000, 0.02)
}

func TestASampleCanHoldSeveralLongCycles(t *testing.T) {
	o := tenSamples
	o.Cycles = 4
	r := newFakeRun(t, o, &fakeSolver{core: new(fakeCore), name: "a", nsOf: each(100_000), cycle: 700, collection: time.Millisecond})
	if err := r.sample(func() {}); err != nil {
		t.Fatal(err)
	}
	s := r.groups[0].rows[0]
	if got := s.samples(s.slices, 1)[0].collector.Collections; got != 40 {
		t.Errorf("ten samples hold %d collections", got)
	}
}

func TestTurnsAreShuffledAndStartWarm(t *testing.T) {
	core := new(fakeCore)
	var solvers []*fakeSolver
	for _, name := range []string{"a", "b", "c"} {
		solvers = append(solvers, &fakeSolver{core: core, name: name, nsOf: each(100)})
	}
	measure(t, tenSamples, solvers...)
	log := strings.Join(core.log, "")
	for _, order := range []string{"ab", "ba", "ac", "ca", "bc", "cb"} {
		before, next := order[:1], order[1:]
		// A slice stands between two readings, and a warm-up follows the last of another turn.
		if !strings.Contains(log, before+"|"+next+"|") {
			t.Errorf("%s never follows %s", next, before)
		}
	}
	turns := strings.Count(log, "|")
	for _, name := range []string{"a", "b", "c"} {
		turns -= strings.Count(log, name)
	}
	if turns != 0 {
		t.Errorf("each turn has a reading more than its slices, and so needs a warm-up, but %d lack one", turns)
	}
}

func TestSamplingGoesOnUntilItIsPrecise(t *testing.T) {
	o := tenSamples
	o.IsPrecise = func(results []*benchfmt.Result) bool { return len(results) >= 14 }
	for budget, want := range map[time.Duration]int{time.Hour: 14, 0: 10} {
		o.Budget = budget
		if got := len(measure(t, o, &fakeSolver{core: new(fakeCore), name: "a", nsOf: each(100)})[0]); got != want {
			t.Errorf("with a budget of %v there are %d samples, want %d", budget, got, want)
		}
	}
}

func TestTheIdleLevelIgnoresFreaks(t *testing.T) {
	readings := slices.Concat([]contention{0.1, 0.2}, slices.Repeat([]contention{0.8}, 20), slices.Repeat([]contention{1.5}, 500))
	if got := idleLevel(readings); got != 0.8 {
		t.Errorf("got %v", got)
	}
	if got := idleLevel(slices.Repeat(readings, 1000)); got != 0.8 {
		t.Errorf("in a long run, got %v", got)
	}
}
