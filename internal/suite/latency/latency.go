// Package latency times individual calls, and distinguishes slow cases from interrupted calls.
//
// Every case is called several times. A slow case is slow on every call, while an
// interruption affects only some, so a case's time is that of its fastest call.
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
	"github.com/boardbench/boardbench/internal/suite/resultfile"
	"github.com/boardbench/boardbench/internal/sys/seq"
)

// repeats is the number of times that a round calls each case.
const repeats = 3

// A Percentile is a named point of a distribution.
type Percentile struct {
	Name     string
	PerMille int
}

// Percentiles returns the percentiles that are reported.
func Percentiles() []Percentile {
	return []Percentile{{"p50", 500}, {"p90", 900}, {"p99", 990}, {"p99.9", 999}, {"max", 1000}}
}

// Unit is the percentile's unit in a benchmark file.
func (p Percentile) Unit() string { return p.Name + "-ns" }

// percentile returns the nearest-rank percentile of sorted values.
func percentile(sorted []float64, perMille int) float64 {
	rank := (len(sorted)*perMille + 999) / 1000 // rounded up, counted from 1
	return sorted[rank-1]
}

// A Series holds the call times of one row.
type Series struct {
	*suite.Runner
	passes [][]float64 // ns, by pass and then by case
}

// A Run holds the series of every row, grouped by workload, and the timer that measured them.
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
			done := float64(round*len(rows)+i) / float64(rounds*len(rows))
			progress.Show(done, fmt.Sprintf("round %d of %d: %s", round+1, rounds, runner))
			run.Series[i].Runner = runner
			runtime.GC() // so that no row is charged for collecting another row's allocations
			for range repeats {
				if err := run.Series[i].timePass(run.Timer); err != nil {
					return Run{}, err
				}
			}
		}
	}
	return run, nil
}

// timePass times one call of each case. Calling a case twice in a row would train the branch predictor on it.
func (s *Series) timePass(timer Timer) error {
	times := make([]float64, len(s.Set.Answers))
	solve := s.SolveOne
	for i := range times {
		times[i] = timer.timeCall(solve, i)
	}
	s.passes = append(s.passes, times)
	return s.Check()
}

// fastestPerCase returns the time of each case's fastest call.
func fastestPerCase(passes [][]float64) []float64 {
	fastest := slices.Clone(passes[0])
	for _, times := range passes {
		for i, ns := range times {
			fastest[i] = min(fastest[i], ns)
		}
	}
	return fastest
}

// sorted returns the times of all passes in one new, sorted slice.
func sorted(passes ...[]float64) []float64 {
	all := slices.Concat(passes...)
	slices.Sort(all)
	return all
}

// interruptedShare returns the fraction of calls that took far longer than their case's fastest call.
func (s Series) interruptedShare() float64 {
	// The threshold is more than cold caches or a busy SMT sibling can explain.
	const factor, slackNs = 3, 1000
	fastest := fastestPerCase(s.passes)
	interrupted := 0
	for _, times := range s.passes {
		for i, ns := range times {
			if ns > factor*fastest[i]+slackNs {
				interrupted++
			}
		}
	}
	return float64(interrupted) / float64(len(s.passes)*len(fastest))
}

// Results returns one benchmark result for each row and round.
func (r Run) Results() (results []*benchfmt.Result) {
	config := resultfile.Config(seq.Map(r.Series, func(s Series) suite.Row { return s.Row }))
	for _, s := range r.Series {
		row := s.Row
		row.Family = "Latency"
		for round := range slices.Chunk(s.passes, repeats) {
			cases := sorted(fastestPerCase(round))
			calls := sorted(round...)
			result := &benchfmt.Result{Config: config, Name: benchfmt.Name(row.Benchmark()), Iters: len(calls)}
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

// Slowest returns each row's n slowest cases in judge format, slowest first and without duplicates.
func (r Run) Slowest(n int) string {
	var text strings.Builder
	seen := map[string]bool{}
	for _, s := range r.Series {
		times := fastestPerCase(s.passes)
		order := make([]int, len(times))
		for i := range order {
			order[i] = i
		}
		slices.SortFunc(order, func(i, j int) int { return cmp.Compare(times[j], times[i]) })
		for _, i := range order[:min(n, len(order))] {
			input := s.Set.Text(i)
			if !seen[input] {
				seen[input] = true
				text.WriteString(input)
			}
		}
	}
	return text.String()
}
