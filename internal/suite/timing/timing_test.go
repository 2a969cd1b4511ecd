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
	"github.com/boardbench/boardbench/internal/suite/burst"
	"github.com/boardbench/boardbench/internal/suite/collector"
	"github.com/boardbench/boardbench/internal/suite/heap"
)

const cases = 2048 // in the workload of the fake rows

// A fakeCore has a clock that advances only when a fake solver runs.
type fakeCore struct {
	now    time.Duration
	isBusy func(now time.Duration) bool
	log    []string // a row's name for each span, and "|" for each reading
}

func (c *fakeCore) busy() bool { return c.isBusy != nil && c.isBusy(c.now) }

func (c *fakeCore) read() burst.Contention {
	c.log = append(c.log, "|")
	if c.busy() {
		return 1.5
	}
	return 0.8
}

type fakeSolver struct {
	core            *fakeCore
	name            string
	nsOf            func(i int) float64 // for case i, on an idle core
	busyFactor      float64
	casesPerGC      int           // cases from one collection to the next; 0 means no collections
	gcTime          time.Duration // of one collection
	cycles          int           // for its job
	needsWholeBatch bool          // its speed would change if a pass were split

	solved int // cases
}

func (f *fakeSolver) Solve(s burst.Span) (c burst.Cost, _ error) {
	f.core.log = append(f.core.log, f.name)
	ns := 0.0
	for range s.Repeats {
		for i := s.First; i < s.End; i++ {
			ns += f.nsOf(i)
			f.solved++
			if f.casesPerGC > 0 && f.solved%f.casesPerGC == 0 {
				c.Collector = c.Collector.Plus(heap.Work{Collections: 1, CPU: f.gcTime})
			}
		}
	}
	if f.core.busy() {
		ns *= f.busyFactor
	}
	c.Time = time.Duration(ns) + c.Collector.CPU
	f.core.now += c.Time
	return c, nil
}

func (*fakeSolver) Renew() {}

// uniform returns an nsOf function for cases that all take the same time.
func uniform(ns float64) func(int) float64 { return func(int) float64 { return ns } }

func newFakeRun(t *testing.T, o Options, solvers ...*fakeSolver) *run {
	r := &run{Options: o, began: time.Now()}
	for _, f := range solvers {
		im := impl.Implementation{Name: f.name, Sequential: !f.needsWholeBatch}
		row := suite.Row{Workload: suite.Workloads()[0], Impl: im}
		j := burst.Job{Length: o.Length, LongWarmUp: f.casesPerGC > 0, Cycles: f.cycles, MaxWait: time.Minute}
		timer := burst.NewTimer(f, burst.Preparation{Figures: map[string]float64{}})
		timer.Read = f.core.read
		timer.Waiter.Read = func() burst.Contention { return 0 } // it never waits
		if f.casesPerGC > 0 {
			timer.Allocated.Bytes = cases // one in each
		}
		if err := j.Plan(timer, row, uint64(f.casesPerGC)); err != nil {
			t.Fatal(err)
		}
		r.add(&series{Target: Target{Row: row}, Preparation: timer.Preparation, timer: timer})
	}
	return r
}

var tenSamples = Options{Rounds: 10, Length: burst.Length{Time: 24 * time.Millisecond}}

// measure returns each solver's samples.
func measure(t *testing.T, o Options, solvers ...*fakeSolver) [][]*benchfmt.Result {
	r := newFakeRun(t, o, solvers...)
	solvers[0].core.log = nil
	if err := r.sample(); err != nil {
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

func TestTimesComeFromIdleSlices(t *testing.T) {
	isBusy := func(now time.Duration) bool { return now%(200*time.Millisecond) > 60*time.Millisecond }
	core := &fakeCore{isBusy: isBusy}
	rows := measure(t, tenSamples,
		&fakeSolver{core: core, name: "scalar", nsOf: uniform(700), busyFactor: 1.2},
		&fakeSolver{core: core, name: "vector", nsOf: uniform(50), busyFactor: 1.8, needsWholeBatch: true})
	wantNear(t, rows[0], "ns/case", 700, 0.001)
	wantNear(t, rows[1], "ns/case", 50, 0.001)
	wantNear(t, rows[1], suite.BusyTimeUnit, 90, 0.001)
	wantNear(t, rows[0], suite.IdleShareUnit, 0.3, 0.3)
	if len(rows[0]) != 10 || len(rows[1]) != 10 {
		t.Errorf("got %d and %d samples", len(rows[0]), len(rows[1]))
	}
}

func TestBurstWaitsForIdleCPU(t *testing.T) {
	for idleAfter, want := range map[int]float64{3: 50, math.MaxInt: 90} {
		moves := 0
		isBusy := func(now time.Duration) bool { return now > 50*time.Millisecond && moves < idleAfter }
		core := &fakeCore{isBusy: isBusy}
		o := Options{Rounds: 40, Length: tenSamples.Length, Wait: 10 * time.Millisecond}
		r := newFakeRun(t, o, &fakeSolver{core: core, name: "a", nsOf: uniform(50), busyFactor: 1.8})
		move := func() {
			moves++
			core.now += time.Millisecond
		}
		r.series()[0].timer.(*burst.Timer).Waiter = burst.Waiter{
			Read:      core.read,
			ChangeCPU: move,
			Now:       func() time.Duration { return core.now },
		}
		if err := r.sample(); err != nil {
			t.Fatal(err)
		}
		wantNear(t, r.groups[0].results(r.idleLevel(), nil, false), "ns/case", want, 0.001)
		// The budget allows ten moves, and after that each burst may make one.
		maxMoves := min(idleAfter, 10+o.Rounds*int(o.Length.Time/burst.Time))
		if moves < 3 || moves > maxMoves {
			t.Errorf("changed CPU %d times, want 3 to %d", moves, maxMoves)
		}
	}
}

func TestRarelyIdleCoreUsesAllSlices(t *testing.T) {
	core := &fakeCore{isBusy: func(now time.Duration) bool { return now%time.Second > 50*time.Millisecond }}
	o := Options{Rounds: 10, Length: burst.Length{Time: 200 * time.Millisecond}}
	rows := measure(t, o, &fakeSolver{core: core, name: "a", nsOf: uniform(50), busyFactor: 1.8})
	wantNear(t, rows[0], "ns/case", 90, 0.05)
	wantNear(t, rows[0], suite.IdleShareUnit, 0, 0)
}

// A sample covers under half of this pass, whose cases are sorted by their cost.
func TestPartsAreWeightedByTheirCost(t *testing.T) {
	increasing := func(i int) float64 { return 30 * float64(i) }
	rows := measure(t, tenSamples, &fakeSolver{core: new(fakeCore), name: "a", nsOf: increasing})
	for i := range rows[0] {
		wantNear(t, rows[0][i:i+1], "ns/case", 30*(cases-1)/2, 0.001)
	}
}

func TestOnlySequentialPassesAreSplit(t *testing.T) {
	core := new(fakeCore)
	r := newFakeRun(t, tenSamples,
		&fakeSolver{core: core, name: "a", nsOf: uniform(5000)},
		&fakeSolver{core: core, name: "b", nsOf: uniform(5000), needsWholeBatch: true})
	rows := r.groups[0].rows
	if a, b := len(rows[0].Plan.Parts), len(rows[1].Plan.Parts); a != 10 || b != 1 {
		t.Errorf("passes of 10 ms have %d and %d parts, want 10 and 1", a, b)
	}
}

// Most slices hold no collection, and the slow row's cycle is longer than a sample.
func TestGCWorkCountsInFull(t *testing.T) {
	core := new(fakeCore)
	rows := measure(t, tenSamples,
		&fakeSolver{core: core, name: "fast", nsOf: uniform(8000), casesPerGC: 400, gcTime: 800 * time.Microsecond},
		&fakeSolver{core: core, name: "slow", nsOf: uniform(100_000), casesPerGC: 700, gcTime: 14 * time.Millisecond})
	wantNear(t, rows[0], "ns/case", 10_000, 0.02)
	wantNear(t, rows[1], "ns/case", 120_000, 0.02)
}

// The core is never idle for a whole cycle, and is busy during every collection.
func TestCollectionsCountWhateverTheCoreDoes(t *testing.T) {
	for _, casesPerGC := range []int{150, 700} {
		f := &fakeSolver{name: "a", nsOf: uniform(100_000), busyFactor: 1, casesPerGC: casesPerGC}
		f.core = &fakeCore{isBusy: func(time.Duration) bool { return f.solved%casesPerGC < 10 }}
		wantNear(t, measure(t, tenSamples, f)[0], suite.CollectionsUnit, 1/float64(casesPerGC), 0.04)
	}
}

func TestRowWithLongCyclesIsTimedOnAnIdleCore(t *testing.T) {
	core := &fakeCore{isBusy: func(now time.Duration) bool { return now%(30*time.Millisecond) > 15*time.Millisecond }}
	f := &fakeSolver{core: core, name: "a", nsOf: uniform(100_000), busyFactor: 2, casesPerGC: 700}
	wantNear(t, measure(t, tenSamples, f)[0], "ns/case", 100_000, 0.01)
}

// These cycles take longer than a plain run waits.
func TestUnderASettingABurstHasSeveralCycles(t *testing.T) {
	rows := measure(t, tenSamples, &fakeSolver{
		core: new(fakeCore), name: "a", nsOf: uniform(100_000), casesPerGC: 7000, gcTime: 350 * time.Millisecond,
		cycles: collector.MinCollections,
	})
	wantNear(t, rows[0], "ns/case", 150_000, 0.01)
	if got, want := rows[0][0].Iters, collector.MinCollections*7000/cases; got != want {
		t.Errorf("a sample has %d passes, want %d", got, want)
	}
}

func TestEachLinkOrderGivesOneSample(t *testing.T) {
	core := &fakeCore{isBusy: func(now time.Duration) bool { return now%(70*time.Millisecond) > 30*time.Millisecond }}
	o := Options{Rounds: 12, LinkOrders: 4, Length: tenSamples.Length}
	f := &fakeSolver{core: core, name: "a", nsOf: uniform(100), busyFactor: 2}
	r := newFakeRun(t, o, f)
	f.nsOf = func(int) float64 { return 100 + float64(r.groups[0].rounds%4) }
	if err := r.sample(); err != nil {
		t.Fatal(err)
	}
	got := benchfile.Values(r.groups[0].results(r.idleLevel(), nil, false), "ns/case")
	if !slices.Equal(got, []float64{100, 101, 102, 103}) {
		t.Errorf("got %v", got)
	}
}

func TestBurstsAreShuffledAndWarmedUp(t *testing.T) {
	core := new(fakeCore)
	var solvers []*fakeSolver
	for _, name := range []string{"a", "b", "c"} {
		solvers = append(solvers, &fakeSolver{core: core, name: name, nsOf: uniform(100)})
	}
	measure(t, tenSamples, solvers...)
	log := strings.Join(core.log, "")
	for _, order := range []string{"ab", "ba", "ac", "ca", "bc", "cb"} {
		before, next := order[:1], order[1:]
		// The pattern is one row's last slice, a reading, the next row's warm-up, and a reading.
		if !strings.Contains(log, before+"|"+next+"|") {
			t.Errorf("%s never follows %s", next, before)
		}
	}
	// A burst of n slices has n+1 readings, so with its warm-up it has as many spans as readings.
	readings := strings.Count(log, "|")
	spans := len(core.log) - readings
	if spans != readings {
		t.Errorf("%d bursts have no warm-up", readings-spans)
	}
}

func TestSamplingContinuesUntilPrecise(t *testing.T) {
	o := tenSamples
	o.IsPrecise = func(results []*benchfmt.Result) bool { return len(results) >= 14 }
	for budget, want := range map[time.Duration]int{time.Hour: 14, 0: 10} {
		o.Budget = budget
		rows := measure(t, o, &fakeSolver{core: new(fakeCore), name: "a", nsOf: uniform(100)})
		if got := len(rows[0]); got != want {
			t.Errorf("with a budget of %v there are %d samples, want %d", budget, got, want)
		}
	}
}

func TestIdleLevelIgnoresOutliers(t *testing.T) {
	outliers := []burst.Contention{0.1, 0.2}
	idle := slices.Repeat([]burst.Contention{0.8}, 20)
	busy := slices.Repeat([]burst.Contention{1.5}, 500)
	readings := slices.Concat(outliers, idle, busy)
	if got := idleLevel(readings); got != 0.8 {
		t.Errorf("got %v, want 0.8", got)
	}
	if got := idleLevel(slices.Repeat(readings, 1000)); got != 0.8 {
		t.Errorf("in a long run, got %v, want 0.8", got)
	}
}
