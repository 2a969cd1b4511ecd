// Package latency times single calls, and tells slow cases from interrupted calls.
//
// Every case is called several times. A slow case is slow each time and an
// interruption is not, so a case's own time is that of its fastest call.
package latency

import (
	"cmp"
	"fmt"
	"runtime"
	"slices"
	"strings"

	"golang.org/x/perf/benchfmt"

	"github.com/boardbench/boardbench/internal/benchfile"
	"github.com/boardbench/boardbench/internal/cli/ui"
	"github.com/boardbench/boardbench/internal/suite"
)

// repeats is how often a round calls each case.
const repeats = 3

// A Percentile is a point of a distribution.
type Percentile struct {
	Name     string
	PerMille int
}

// Percentiles returns the points that are reported.
func Percentiles() []Percentile {
	return []Percentile{{"p50", 500}, {"p90", 900}, {"p99", 990}, {"p99.9", 999}, {"max", 1000}}
}

// Unit is the percentile's unit in a benchmark file.
func (p Percentile) Unit() string { return p.Name + "-ns" }

// percentile returns the nearest-rank percentile of sorted values.
func percentile(sorted []float64, perMille int) float64 {
	return sorted[(len(sorted)*perMille+999)/1000-1]
}

// A Series is the calls of one row.
type Series struct {
	*suite.Runner
	passes [][]float64 // ns, by pass and then by case
}

// A Run is series, workload by workload, and the timer that took them.
type Run struct {
	Timer  Timer
	Series []Series
}

// Measure verifies rows and then times their calls, in interleaved rounds on one thread.
func Measure(rows []suite.Row, rounds int, progress ui.Progress) (Run, error) {
	defer progress.Clear()
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(1))
	runners, err := suite.VerifyAll(rows, progress.Show)
	if err != nil {
		return Run{}, err
	}
	run := Run{Timer: NewTimer(), Series: make([]Series, len(rows))}
	for round := range rounds {
		for i, runner := range runners {
			progress.Show(float64(round*len(rows)+i)/float64(rounds*len(rows)), fmt.Sprintf("round %d of %d: %s", round+1, rounds, runner))
			run.Series[i].Runner = runner
			runtime.GC() // so that no row pays for another's garbage
			for range repeats {
				if err := run.Series[i].pass(run.Timer); err != nil {
					return Run{}, err
				}
			}
		}
	}
	return run, nil
}

// pass calls each case once. Repeating a case on the spot would teach it to the branch predictor.
func (s *Series) pass(timer Timer) error {
	laps, call := make([]float64, len(s.Set.Answers)), s.SolveOne
	for i := range laps {
		laps[i] = timer.lap(call, i)
	}
	s.passes = append(s.passes, laps)
	return s.Check()
}

// own returns each case's own time.
func own(passes [][]float64) []float64 {
	best := slices.Clone(passes[0])
	for _, laps := range passes {
		for i, lap := range laps {
			best[i] = min(best[i], lap)
		}
	}
	return best
}

func sorted(passes ...[]float64) []float64 {
	return slices.Sorted(slices.Values(slices.Concat(passes...)))
}

// interrupted returns the share of calls that took far longer than their case does.
func (s Series) interrupted() float64 {
	const factor, slack = 3, 1000 // ns: more than cold caches or a busy sibling core explain
	count, best := 0, own(s.passes)
	for _, laps := range s.passes {
		for i, lap := range laps {
			if lap > factor*best[i]+slack {
				count++
			}
		}
	}
	return float64(count) / float64(len(s.passes)*len(best))
}

// Results returns a line of Go benchmark format for each row and round.
func (r Run) Results() (results []*benchfmt.Result) {
	var rows []suite.Row
	for _, s := range r.Series {
		rows = append(rows, s.Row)
	}
	config := suite.Config(rows)
	for _, s := range r.Series {
		for round := range slices.Chunk(s.passes, repeats) {
			cases, calls := sorted(own(round)), sorted(round...)
			result := &benchfmt.Result{Config: config, Name: benchfmt.Name(s.Name("Latency")), Iters: len(calls)}
			for _, p := range Percentiles() {
				benchfile.Add(result, percentile(cases, p.PerMille), p.Unit())
			}
			benchfile.Add(result, percentile(calls, 1000), "max-call-ns")
			benchfile.Add(result, r.Timer.Floor, "floor-ns")
			results = append(results, result)
		}
	}
	return results
}

// Slowest returns each row's n slowest cases in judge format, the slowest first and none twice.
func (r Run) Slowest(n int) string {
	var text strings.Builder
	seen := map[string]bool{}
	for _, s := range r.Series {
		times := own(s.passes)
		order := make([]int, len(times))
		for i := range order {
			order[i] = i
		}
		slices.SortFunc(order, func(i, j int) int { return cmp.Compare(times[j], times[i]) })
		for _, i := range order[:min(n, len(order))] {
			if c := s.Set.Text(i); !seen[c] {
				seen[c] = true
				text.WriteString(c)
			}
		}
	}
	return text.String()
}
