package history

import (
	"context"
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"github.com/boardbench/boardbench/internal/benchfile"
	"github.com/boardbench/boardbench/internal/cli/exit"
	"github.com/boardbench/boardbench/internal/cli/ui"
	"github.com/boardbench/boardbench/internal/gate/build"
	"github.com/boardbench/boardbench/internal/gate/commits"
	"github.com/boardbench/boardbench/internal/gate/compare"
	"github.com/boardbench/boardbench/internal/gate/gatetest"
	"github.com/boardbench/boardbench/internal/gate/plan"
	"github.com/boardbench/boardbench/internal/gate/verdict"
	"github.com/boardbench/boardbench/internal/testenv"
)

// The times of a row at a commit that stand for its gaps.
const (
	absent = 0
	fails  = -1
)

// A fakeBuilder simulates benchmarks over numbered commits, each of which touches all of them.
type fakeBuilder struct {
	commits.Builder
	rows   []fakeRow
	broken []int
}

type fakeRow struct {
	name  string
	times []float64 // in microseconds, by commit
}

func (f fakeBuilder) Plan(ctx context.Context, from, to string, _ bool) (*compare.Experiment, error) {
	const buildTime = 2 * time.Second
	time.Sleep(buildTime)
	old, current := indexOf(from), indexOf(to)
	if slices.Contains(f.broken, old) || slices.Contains(f.broken, current) {
		return nil, new(build.Error)
	}
	var benchmarks []gatetest.Benchmark
	for _, row := range f.rows {
		benchmarks = append(benchmarks, gatetest.Benchmark{Name: row.name, Run: func(c *gatetest.Call) {
			us := row.times[old]
			if c.New {
				us = row.times[current]
			}
			c.Work = time.Duration(float64(c.N) * max(us, 0) * 1e3)
			c.Hits, c.Absent, c.Fails = old != current, us == absent, us == fails
		}})
	}
	fake := gatetest.New(benchmarks...)
	header := verdict.Comparison{Method: verdict.Paired, Threshold: 0.02}
	e := &compare.Experiment{Header: header, Planner: fake.Planner()}
	var err error
	e.Plans, _, err = e.Planner.Rows(ctx, []plan.Package{fake.Package})
	return e, err
}

func (fakeBuilder) KeepOnly([]string) error { return nil }

func indexOf(hash string) int {
	index, _ := strconv.Atoi(hash[:2])
	return index
}

func numbered(count int) (all []commits.Commit) {
	for i := range count {
		hash := fmt.Sprintf("%02d", i) + strings.Repeat("f", 38)
		all = append(all, commits.Commit{Hash: hash, Subject: fmt.Sprint("Make change number ", i), Index: i})
	}
	return all
}

func options(budget time.Duration) compare.Options {
	return compare.Options{
		Bench: ".", Packages: []string{"./..."}, Budget: budget,
		Threshold: 0.02, Benchtime: compare.DefaultBenchtime, Timeout: compare.DefaultTimeout,
	}
}

// survey must be called in a synctest bubble.
func (f fakeBuilder) survey(t *testing.T, count int, budget time.Duration) *Result {
	t.Helper()
	session := &compare.Session{Options: options(budget), Deadline: time.Now().Add(budget)}
	s := &survey{Session: session, builder: f, commits: evenlySpaced(numbered(len(f.rows[0].times)), count)}
	result, err := s.run(t.Context())
	if err != nil {
		t.Fatal(err)
	}
	if over := time.Since(session.Deadline); over > budget/20 {
		t.Errorf("it ended %v after the deadline", over)
	}
	return result
}

// summary formats a row's points, as in "1.0 1.5! (the benchmark fails)". A ! marks a step.
func (r Row) summary() string {
	var points []string
	for _, p := range r.Points {
		switch {
		case p.Ratio == nil:
			points = append(points, "("+p.Gap+")")
		case p.Step != nil:
			points = append(points, fmt.Sprintf("%.1f!", *p.Ratio))
		default:
			points = append(points, fmt.Sprintf("%.1f", *p.Ratio))
		}
	}
	return strings.Join(points, " ")
}

func TestCommitsAreEvenlySpacedWithBothEnds(t *testing.T) {
	for count, want := range map[int]string{2: "[0 6]", 4: "[0 2 4 6]", 5: "[0 2 3 5 6]", 99: "[0 1 2 3 4 5 6]"} {
		var got []int
		for _, c := range evenlySpaced(numbered(7), count) {
			got = append(got, c.Index)
		}
		if fmt.Sprint(got) != want {
			t.Errorf("%d commits: got %v", count, got)
		}
	}
}

func TestStepIsMeasuredAndLeadsToBisect(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		times := slices.Concat(slices.Repeat([]float64{2}, 7), slices.Repeat([]float64{3}, 6))
		r := fakeBuilder{rows: []fakeRow{{"Work/a+b", times}}}.survey(t, 7, 90*time.Second)
		row := r.Rows[0]
		if got := row.summary(); got != "1.0 1.0 1.0 1.0 1.5! 1.5 1.5" || r.Outcome() != nil {
			t.Fatalf("got %s, %v", got, r.Outcome())
		}
		for _, p := range row.Points {
			if want := times[p.Index] * 1e3; math.Abs(*p.Time/want-1) > 0.03 {
				t.Errorf("commit %d takes %v ns, want %v", p.Index, *p.Time, want)
			}
		}
		const want = `boardbench bisect 06ffffffffff..08ffffffffff --bench '^BenchmarkWork$/^a\+b$'`
		if step := row.Points[4].Step; step.Command != want || step.Commits != 2 {
			t.Errorf("got %+v", step)
		}
	})
}

func resultWithGaps(t *testing.T) (r *Result) {
	synctest.Test(t, func(t *testing.T) {
		r = fakeBuilder{broken: []int{0, 3}, rows: []fakeRow{
			{"A/steady", []float64{1, 1, 1, 1, 1, 1}},
			{"A/late", []float64{absent, absent, 4, 4, 2, 2}},
			{"A/paused", []float64{1, 1, absent, 1, 1, 1.2}},
			{"A/mended", []float64{1, fails, 1, 1, fails, 1}},
			{"B", slices.Repeat([]float64{fails}, 6)},
		}}.survey(t, 6, 5*time.Minute)
	})
	return r
}

func TestEveryGapHasItsReason(t *testing.T) {
	const broken, missing, failing = "(it does not build) ", "(it lacks the benchmark) ", "(the benchmark fails) "
	want := map[string]string{
		"A/steady": broken + "1.0 1.0 " + broken + "1.0 1.0",
		"A/late":   broken + missing + "1.0 " + broken + "0.5! 0.5",
		"A/paused": broken + "1.0 " + missing + broken + "1.0 1.2!",
		"A/mended": broken + failing + "1.0 " + broken + failing + "1.0",
		"B":        broken + failing + failing + broken + failing + strings.TrimSpace(failing),
	}
	r := resultWithGaps(t)
	for _, row := range r.Rows {
		if got := row.summary(); got != want[row.Name] {
			t.Errorf("%s: got %s", row.Name, got)
		}
	}
	if len(r.Rows) != len(want) || r.Outcome() != nil {
		t.Errorf("got %d rows, and %v", len(r.Rows), r.Outcome())
	}
}

func TestNoiseMakesNoStep(t *testing.T) {
	point := func(ratio, margin float64) Point {
		return Point{Ratio: &ratio, Interval: &benchfile.Interval{Low: ratio - margin, High: ratio + margin}}
	}
	// The second change is within the noise, and the third within the threshold.
	points := []Point{point(1, 0), point(1.06, 0.045), point(1.1, 0.001), point(1.11, 0.001)}
	alone := &Result{Threshold: 0.02, Rows: []Row{{Points: slices.Clone(points)}}}
	alone.markSteps(compare.Options{})
	if got := alone.Rows[0].summary(); got != "1.0 1.1! 1.1 1.1" {
		t.Errorf("got %s", got)
	}
	// Among so many, one point is likely to be that far off.
	many := &Result{Threshold: 0.02, Rows: slices.Repeat([]Row{{Points: points}}, 50)}
	many.markSteps(compare.Options{})
	if steps := many.count(hasStep); steps > 0 {
		t.Errorf("got %d steps", steps)
	}
}

func TestSmallBudgetIsAnErrorWithGaps(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		r := fakeBuilder{rows: []fakeRow{{"Work", slices.Repeat([]float64{1}, 9)}}}.survey(t, 9, 9*time.Second)
		if exit.Code(r.Outcome()) != 2 || !strings.HasSuffix(r.Rows[0].summary(), "("+outOfTime+")") {
			t.Errorf("got %s, %v", r.Rows[0].summary(), r.Outcome())
		}
	})
}

func TestOutput(t *testing.T) {
	r := resultWithGaps(t)
	// The samples are random, so round the figures.
	for _, row := range r.Rows {
		for i, p := range row.Points {
			if p.Ratio == nil {
				continue
			}
			ratio, margin := math.Round(*p.Ratio*10)/10, math.Ceil(p.Interval.High-p.Interval.Low)/100
			row.Points[i].Ratio, row.Points[i].Time = &ratio, new(1000*ratio)
			row.Points[i].Interval = &benchfile.Interval{Low: ratio - margin, High: ratio + margin}
		}
	}
	r.markSteps(options(0))
	testenv.Golden(t, "history.txt", r.Text(ui.Style{}))
	testenv.Golden(t, "late.svg", r.Rows[2].draw())
}
