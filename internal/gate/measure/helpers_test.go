package measure

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/boardbench/boardbench/internal/gate/gatetest"
	"github.com/boardbench/boardbench/internal/gate/judge"
	"github.com/boardbench/boardbench/internal/gate/plan"
	"github.com/boardbench/boardbench/internal/gate/verdict"
)

type call = gatetest.Call

const us = time.Microsecond

// hitChange makes a call reach the change. An op takes a microsecond on the old side, and ratio times that on the new.
func hitChange(c *call, ratio float64) {
	c.Hits = true
	c.Ops(us, time.Duration(ratio*float64(us)))
}

// changed returns a benchmark that reaches the change in its first op, and takes ratio times as long on the new side.
func changed(name string, ratio float64) gatetest.Benchmark {
	return gatetest.Benchmark{Name: name, Run: func(c *call) { hitChange(c, ratio) }}
}

// untouched returns a benchmark that does not reach the change.
func untouched(name string) gatetest.Benchmark {
	return gatetest.Benchmark{Name: name, Run: func(c *call) { c.Ops(us, us) }}
}

// manyUntouched returns count untouched sub-benchmarks of one function.
func manyUntouched(count int) (benchmarks []gatetest.Benchmark) {
	for i := range count {
		benchmarks = append(benchmarks, untouched(fmt.Sprint("Other/", i)))
	}
	return benchmarks
}

// single returns a fake with one benchmark, A.
func single(run func(*call)) *gatetest.Fake {
	return gatetest.New(gatetest.Benchmark{Name: "A", Run: run})
}

// compare plans and measures f's rows. It must be called in a synctest bubble.
func compare(t *testing.T, f *gatetest.Fake, budget time.Duration, header verdict.Comparison) *verdict.Comparison {
	t.Helper()
	b := Budget{Began: time.Now(), Deadline: time.Now().Add(budget), WrapUp: time.Now().Add(max(budget/5, time.Minute))}
	plans, _, err := f.Planner().Rows(t.Context(), []plan.Package{f.Package})
	if err != nil {
		t.Fatal(err)
	}
	header.Method, header.Threshold = verdict.Paired, 0.02
	for _, r := range plans {
		if r.Status == plan.Touched {
			header.Family++
		}
	}
	c, _, err := Run(t.Context(), f.Planner(), b, header, plans)
	if err != nil {
		t.Fatal(err)
	}
	if over := time.Since(b.Deadline); over > 0 {
		t.Errorf("it ended %v after the deadline", over)
	}
	return c
}

// compareFully compares at both lengths.
func compareFully(t *testing.T, f *gatetest.Fake, budget time.Duration) *verdict.Comparison {
	t.Helper()
	return compare(t, f, budget, verdict.Comparison{})
}

// compareQuickly compares with short passes alone.
func compareQuickly(t *testing.T, f *gatetest.Fake, budget time.Duration) *verdict.Comparison {
	t.Helper()
	return compare(t, f, budget, verdict.Comparison{Quick: true})
}

// outcome returns the gate's error for c, without a limit on doubt.
func outcome(c *verdict.Comparison) error { return judge.Outcome(c) }

// verdicts summarises c as "Name:verdict Name:verdict".
func verdicts(c *verdict.Comparison) string {
	var all []string
	for _, r := range c.Rows {
		label := string(r.Verdict)
		switch {
		case r.Untouched:
			label = "untouched"
		case r.Unreached():
			label = "unchecked"
		case r.Undersampled:
			label = "undersampled"
		}
		all = append(all, r.Name+":"+label)
	}
	return strings.Join(all, " ")
}

// requireVerdicts stops the test unless the summary of c is want.
func requireVerdicts(t *testing.T, c *verdict.Comparison, want string) {
	t.Helper()
	if got := verdicts(c); got != want {
		t.Fatalf("got %s, want %s", got, want)
	}
}
