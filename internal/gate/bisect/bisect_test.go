package bisect

import (
	"context"
	"fmt"
	"maps"
	"math"
	"slices"
	"strconv"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"github.com/boardbench/boardbench/internal/cli/exit"
	"github.com/boardbench/boardbench/internal/gate/build"
	"github.com/boardbench/boardbench/internal/gate/commits"
	"github.com/boardbench/boardbench/internal/gate/compare"
	"github.com/boardbench/boardbench/internal/gate/gatetest"
	"github.com/boardbench/boardbench/internal/gate/plan"
	"github.com/boardbench/boardbench/internal/gate/verdict"
)

// A fakeHistory simulates one benchmark over numbered commits.
type fakeHistory struct {
	steps   map[int]float64 // the factor by which a commit changes the benchmark's time
	editAll bool            // every commit touches the benchmark, not only the steps
	broken  []int           // the commits that do not build
	minN    int             // the steps show only in runs of at least this N

	copies     map[string]bool // the commits that currently have a copy
	peakCopies *int            // the largest size that copies has had
}

func (h fakeHistory) Plan(ctx context.Context, from, to string, _ bool) (*compare.Experiment, error) {
	old, _ := strconv.Atoi(from)
	current, _ := strconv.Atoi(to)
	h.copies[from], h.copies[to] = true, true
	*h.peakCopies = max(*h.peakCopies, len(h.copies))
	if slices.Contains(h.broken, old) || slices.Contains(h.broken, current) {
		return nil, new(build.Error)
	}
	f := gatetest.New(gatetest.Benchmark{Name: "Work", Run: func(c *gatetest.Call) {
		c.Ops(time.Microsecond, time.Microsecond)
		if c.N >= h.minN {
			c.Ops(h.opTime(old), h.opTime(current))
			c.Hits = h.editAll || h.opTime(old) != h.opTime(current)
		}
	}})
	e := &compare.Experiment{
		Header:  verdict.Comparison{Method: verdict.Paired, Threshold: 0.02},
		Planner: f.Planner(),
	}
	var err error
	e.Plans, _, err = e.Planner.Rows(ctx, []plan.Package{f.Package})
	if err == nil && e.Plans[0].Status == plan.Touched {
		e.Header.Family = 1
	}
	return e, err
}

func (h fakeHistory) opTime(commit int) time.Duration {
	op := float64(time.Microsecond)
	for i := range commit + 1 {
		if factor, ok := h.steps[i]; ok {
			op *= factor
		}
	}
	return time.Duration(op)
}

func (h fakeHistory) KeepOnly(commits []string) error {
	maps.DeleteFunc(h.copies, func(commit string, _ bool) bool { return !slices.Contains(commits, commit) })
	return nil
}

func (fakeHistory) Explain(context.Context, *compare.Experiment, compare.Measured, time.Time, string) {
}

func (h fakeHistory) search(t *testing.T, count int, budget time.Duration) *Result {
	t.Helper()
	h.copies = map[string]bool{}
	h.peakCopies = new(int)
	o := compare.Options{
		Bench:     "Work$",
		Packages:  []string{"./codec"},
		Threshold: 0.02,
		Benchtime: compare.DefaultBenchtime,
		Timeout:   compare.DefaultTimeout,
		Budget:    budget,
	}
	session := &compare.Session{Options: o, Deadline: time.Now().Add(budget)}
	var all []commits.Commit
	for i := range count + 1 {
		all = append(all, commits.Commit{Hash: fmt.Sprintf("%012d", i), Index: i})
	}
	s := newSearch(session, h, all)
	if err := s.run(t.Context()); err != nil {
		t.Fatal(err)
	}
	if *h.peakCopies > 7 {
		t.Errorf("the search held %d copies at once", *h.peakCopies)
	}
	s.conclude()
	return s.result
}

// stepSummary formats the steps as in "3:slower, 7:faster or 6".
func (r *Result) stepSummary() string {
	var steps []string
	for _, step := range r.Steps {
		text := fmt.Sprint(step.Index, ":", step.Row.Verdict)
		for _, other := range step.Or {
			text += fmt.Sprint(" or ", other.Index)
		}
		steps = append(steps, text)
	}
	return strings.Join(steps, ", ")
}

func TestStepIsFoundAtEveryPosition(t *testing.T) {
	const commits = 6
	for at := 1; at <= commits; at++ {
		for _, editAll := range []bool{false, true} {
			synctest.Test(t, func(t *testing.T) {
				h := fakeHistory{steps: map[int]float64{at: 1.1}, editAll: editAll}
				r := h.search(t, commits, 5*time.Minute)
				want := fmt.Sprint(at, ":slower")
				if r.stepSummary() != want || exit.Code(r.Outcome()) != 1 || r.Rows[0].Creep != nil {
					t.Errorf("with editAll %t: got %q, want %s", editAll, r.stepSummary(), want)
				}
			})
		}
	}
}

// The budget suffices only if the search follows the half that moved.
func TestLongHistoryTakesFewComparisons(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		h := fakeHistory{steps: map[int]float64{333: 1.1}, editAll: true}
		r := h.search(t, 1000, 2*time.Minute)
		if got, want := r.stepSummary(), "333:slower"; got != want {
			t.Errorf("got %q, want %q", got, want)
		}
	})
}

func TestLargestChangeIsFoundFirstAndTheRestIsReported(t *testing.T) {
	for _, largest := range []int{100, 900} {
		synctest.Test(t, func(t *testing.T) {
			steps := map[int]float64{100: 1.05, 300: 1.05, 500: 1.05, 700: 1.05, 900: 1.05}
			steps[largest] = 1.3
			r := fakeHistory{steps: steps, editAll: true}.search(t, 1000, 75*time.Second)
			if !strings.Contains(r.stepSummary(), fmt.Sprint(largest, ":slower")) || len(r.Spans) == 0 {
				t.Fatalf("got steps %q and unfinished spans %v", r.stepSummary(), r.Spans)
			}
			span := r.Spans[0]
			wantCommand := "boardbench bisect " + span.Range + " --bench 'Work$' --pkg ./codec"
			if span.Command != wantCommand {
				t.Errorf("got the command %q, want %q", span.Command, wantCommand)
			}
			if !slices.ContainsFunc(r.Spans, func(s Span) bool { return s.Change > 0.03 }) {
				t.Errorf("no span shows a step: %v", r.Spans)
			}
			if !strings.HasSuffix(r.headline(), "% is unexplained") {
				t.Errorf("the headline omits the unexplained change: %s", r.headline())
			}
		})
	}
}

// As time runs out, halves get too few samples. They must not show the change of the span that they came from.
func TestUnfinishedSpansShowOnlyTheirOwnChange(t *testing.T) {
	measured := 0
	for budget := 10 * time.Second; budget <= 30*time.Second; budget += 4 * time.Second {
		synctest.Test(t, func(t *testing.T) {
			h := fakeHistory{steps: map[int]float64{41: 0.6}, editAll: true}
			spans := h.search(t, 1000, budget).Spans
			if len(spans) > 3 {
				t.Errorf("with %v, one step left %d spans", budget, len(spans))
			}
			for _, span := range spans {
				var from, to int
				if _, err := fmt.Sscanf(span.Range, "%d..%d", &from, &to); err != nil {
					t.Fatal(err)
				}
				if !strings.Contains(span.String(), "%") {
					continue
				}
				measured++
				if want := float64(h.opTime(to))/float64(h.opTime(from)) - 1; math.Abs(span.Change-want) > 0.05 {
					t.Errorf("with %v: %s The change there is %.2f.", budget, span, want)
				}
			}
		})
	}
	if measured == 0 {
		t.Error("no budget left a span with a change")
	}
}

func TestSpanWithAnInferredChangeShowsNone(t *testing.T) {
	id := verdict.ID{Name: "Work"}
	s := &search{Session: new(compare.Session), result: new(Result)}
	s.commits = []commits.Commit{{Hash: "000000000000"}, {Hash: "000000000001"}}
	s.reportUnfinished([]span{{from: 0, to: 1, rows: map[verdict.ID]float64{id: -0.4}}})
	if got := s.result.Spans[0]; got.Change != 0 || !strings.Contains(got.String(), "Work may have moved") {
		t.Errorf("got %+v", got)
	}
}

func TestHistories(t *testing.T) {
	for want, h := range map[string]fakeHistory{
		"3:slower, 9:faster": {steps: map[int]float64{3: 1.2, 9: 1 / 1.2}, editAll: true}, // they cancel out
		"7:slower or 6":      {steps: map[int]float64{7: 1.2}, editAll: true, broken: []int{6}},
		"5:slower":           {steps: map[int]float64{5: 2}, minN: 200_000}, // only go test's own N shows it
		"":                   {editAll: true},
	} {
		synctest.Test(t, func(t *testing.T) {
			r := h.search(t, 12, 10*time.Minute)
			wantRegression := want != ""
			if r.stepSummary() != want || r.Regression != wantRegression || len(r.Skipped) != len(h.broken) {
				t.Errorf("got %q, want %q: %+v", r.stepSummary(), want, r)
			}
		})
	}
}

func TestManySmallStepsAreCreep(t *testing.T) {
	h := fakeHistory{steps: map[int]float64{}}
	for i := 1; i <= 8; i++ {
		h.steps[i] = 1.01
	}
	synctest.Test(t, func(t *testing.T) {
		r := h.search(t, 8, 10*time.Minute)
		if len(r.Steps) > 0 || exit.Code(r.Outcome()) != 1 {
			t.Errorf("got %+v, want a regression without steps", r)
		}
		if creep := r.Rows[0].Creep; creep == nil || *creep < 0.07 || *creep > 0.1 {
			t.Errorf("got %+v, want a creep of about 8%%", r)
		}
	})
}
