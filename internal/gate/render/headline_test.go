package render

import (
	"fmt"
	"strings"
	"testing"

	"github.com/boardbench/boardbench/internal/benchfile"
	"github.com/boardbench/boardbench/internal/cli/exit"
	"github.com/boardbench/boardbench/internal/gate/judge"
	"github.com/boardbench/boardbench/internal/gate/verdict"
)

// sampledRow returns a judged row whose interval ends at high.
func sampledRow(v verdict.Verdict, high float64) verdict.Row {
	return verdict.Row{
		ID:       verdict.ID{Name: "R"},
		Verdict:  v,
		Samples:  new(verdict.Samples),
		Interval: &benchfile.Interval{High: high},
	}
}

func failing(sides verdict.Sides) verdict.Row {
	return verdict.Row{Verdict: verdict.NotCompared, Failure: &verdict.Failure{Sides: sides, Summary: "it failed"}}
}

func TestHeadlineAndExitCode(t *testing.T) {
	same := sampledRow(verdict.Same, 0.01)
	slower := sampledRow(verdict.Slower, 0.3)
	inconclusive := sampledRow(verdict.Inconclusive, 0.3)
	added := verdict.Row{ID: verdict.ID{Name: "Lookup"}, Verdict: verdict.Added}
	removed := verdict.Row{ID: verdict.ID{Name: "Get"}, Verdict: verdict.Removed}
	notCompared := verdict.Row{Verdict: verdict.NotCompared}
	unreached := verdict.Row{ID: verdict.ID{Name: "Far"}, Verdict: verdict.NotCompared, Unchecked: true}
	unstable := verdict.Row{
		ID:           verdict.ID{Name: "Port"},
		Verdict:      verdict.NotCompared,
		UnstableName: true,
		Note:         "its name varies",
	}

	uncheckedSame := same
	uncheckedSame.Unchecked = true
	accepted := uncheckedSame
	accepted.AllocsRose = true
	accepted.AcceptedBy = "abc"
	undersampled := unreached
	undersampled.Undersampled = true
	exempt := slower
	exempt.Exempt = true
	overridden := sampledRow(verdict.Same, 0.15)
	overridden.Threshold = new(0.2)

	precise := sampledRow(verdict.Inconclusive, -0.015)
	precise.Interval.Low = -0.025
	tiny := inconclusive
	tiny.Time = &verdict.Medians{Old: 10, New: 11}
	timeExempt := slower
	timeExempt.TimeExempt = true
	timesOff := []verdict.Override{{For: verdict.TimeUnit}}

	type rows = []verdict.Row
	for _, test := range []struct {
		c           verdict.Comparison
		headline    string
		code        int    // the exit code without --max-doubt
		strictCode  int    // the exit code with --max-doubt 5
		strictError string // part of the error with --max-doubt 5
	}{
		{c: verdict.Comparison{Rows: rows{precise}}, headline: "No regression found: 1 faster by about the threshold"},
		{c: verdict.Comparison{Rows: rows{tiny}, Floor: 5}, headline: "No verdict on 1 row: 1 inconclusive"},
		{
			c:        verdict.Comparison{Rows: rows{timeExempt, inconclusive}, Overrides: timesOff},
			headline: "Only accepted regressions: 1 slower but exempt, 1 with no more allocations",
		},
		{
			c:        verdict.Comparison{Rows: rows{same}},
			headline: "No regression found: 1 same",
		},
		{
			c:        verdict.Comparison{Rows: rows{sampledRow(verdict.Inconclusive, 0.0301)}},
			headline: "No verdict on 1 row: 1 inconclusive. A slowdown of up to 3.1% is not ruled out",
		},
		{
			c: verdict.Comparison{Rows: rows{same, inconclusive}},
			headline: "No regression found, but no verdict on 1 row: " +
				"1 same, 1 inconclusive. A slowdown of up to 30.0% is not ruled out",
			strictCode:  2,
			strictError: "30.0%",
		},
		{
			c:          verdict.Comparison{Rows: rows{slower}},
			headline:   "Regression: 1 slower",
			code:       1,
			strictCode: 1,
		},
		{
			c:        verdict.Comparison{Rows: rows{{Verdict: verdict.Same, Untouched: true}}},
			headline: "No regression found: 1 untouched",
		},
		{
			c:           verdict.Comparison{Rows: rows{same, notCompared}},
			headline:    "No regression in the rows compared: 1 same, 1 not compared",
			strictCode:  2,
			strictError: "any size",
		},
		{
			c: verdict.Comparison{Rows: rows{same, undersampled, unreached}, BudgetNeeded: 400},
			headline: "Out of time: 1 of 2 affected benchmarks settled, and 1 more unchecked. " +
				"It needs about 7 minutes",
			code:        2,
			strictCode:  2,
			strictError: "too small",
		},
		{
			c:        verdict.Comparison{Rows: rows{added}},
			headline: "Nothing was compared: 1 added",
		},
		{
			c:        verdict.Comparison{Rows: rows{removed}},
			headline: "Nothing was compared: 1 removed",
		},
		{
			c:           verdict.Comparison{Rows: rows{notCompared}},
			headline:    "Nothing was compared: 1 not compared",
			code:        2,
			strictCode:  2,
			strictError: "nothing was compared",
		},
		{
			c:           verdict.Comparison{Rows: rows{added, removed}},
			headline:    "Nothing was compared: 1 added, 1 removed. If Get became Lookup, that was not compared",
			code:        2,
			strictCode:  2,
			strictError: "nothing was compared",
		},
		{
			c:           verdict.Comparison{Rows: rows{added, removed}, Shard: new(verdict.Shard)},
			strictCode:  2,
			strictError: "(Get) may have been renamed to 1 row (Lookup)",
			headline:    "Nothing was compared: 1 added, 1 removed. If Get became Lookup, that was not compared",
		},
		{
			c:           verdict.Comparison{Rows: rows{unreached}, Gates: []string{"hits"}},
			headline:    "No regression seen: 1 unchecked",
			strictCode:  2,
			strictError: "1 row (Far) unchecked",
		},
		{
			c:           verdict.Comparison{Rows: rows{uncheckedSame}},
			headline:    "No regression seen: 1 unchecked",
			strictCode:  2,
			strictError: "1 row (R) unchecked",
		},
		{
			c:          verdict.Comparison{Rows: rows{slower, unreached}},
			headline:   "Regression: 1 slower, 1 unchecked",
			code:       1,
			strictCode: 1,
		},
		{
			c:        verdict.Comparison{Rows: rows{accepted}},
			headline: "Only accepted regressions: 1 with more bytes",
		},
		{
			c:        verdict.Comparison{Rows: rows{same}, Quick: true},
			headline: "No regression found: 1 same; --quick, so not checked against go test",
		},
		{
			c:           verdict.Comparison{Rows: rows{same, unstable}},
			headline:    "No verdict on 1 row: 1 same, 1 not compared",
			code:        2,
			strictCode:  2,
			strictError: "(Port) cannot be compared: its name varies",
		},
		{
			c:          verdict.Comparison{Rows: rows{sampledRow(verdict.Faster, -0.1), inconclusive}},
			headline:   "Speed-up: 1 faster, 1 inconclusive. A slowdown of up to 30.0% is not ruled out",
			strictCode: 2,
		},
		{
			c: verdict.Comparison{Rows: rows{inconclusive, inconclusive, unstable}},
			headline: "No verdict on 3 rows: " +
				"2 inconclusive, 1 not compared. A slowdown of up to 30.0% is not ruled out",
			code:       2,
			strictCode: 2,
		},
		{
			c:        verdict.Comparison{Rows: rows{exempt}},
			headline: "Only accepted regressions: 1 slower",
		},
		{
			c:        verdict.Comparison{Rows: rows{overridden}},
			headline: "No regression found: 1 same",
		},
		{
			c:           verdict.Comparison{Rows: rows{slower, failing(verdict.BothSides)}},
			headline:    "Regression: 1 slower, 1 broken on both sides",
			code:        2,
			strictCode:  2,
			strictError: "broken before the change",
		},
		{
			c:          verdict.Comparison{Rows: rows{slower, failing(verdict.BothSides)}, BestEffort: true},
			headline:   "Regression: 1 slower, 1 broken on both sides",
			code:       1,
			strictCode: 1,
		},
		{
			c:           verdict.Comparison{Rows: rows{same, failing(verdict.OldSide), unstable}, BestEffort: true},
			headline:    "No verdict on 2 rows: 1 broken before the change only, 1 same, 1 not compared",
			strictCode:  2,
			strictError: "any size",
		},
		{
			c:           verdict.Comparison{Rows: rows{same, failing(verdict.NewSide)}, BestEffort: true},
			headline:    "The change breaks 1 row: 1 broken by the change, 1 same",
			code:        2,
			strictCode:  2,
			strictError: "it failed",
		},
		{
			c:           verdict.Comparison{Rows: rows{failing(verdict.BothSides)}, BestEffort: true},
			headline:    "Nothing was compared: 1 broken on both sides",
			code:        2,
			strictCode:  2,
			strictError: "nothing was compared",
		},
		{
			c:           verdict.Comparison{Rows: rows{slower}, Gates: []string{"hitz"}},
			headline:    "Regression: 1 slower",
			code:        2,
			strictCode:  2,
			strictError: "hitz",
		},
		{
			c:          verdict.Comparison{Rows: rows{slower, unstable}},
			headline:   "Regression: 1 slower, 1 not compared",
			code:       1,
			strictCode: 1,
		},
	} {
		c := &test.c
		c.Threshold = 0.02
		c.Regression = c.Any(verdict.Row.Regression)
		title, summary := Comparison{Comparison: c}.Headline()
		if got := title + ": " + summary; got != test.headline {
			t.Errorf("got %s, want %s", got, test.headline)
		}
		if code := exit.Code(judge.Outcome(c)); code != test.code {
			t.Errorf("%s: got exit %d, want %d", test.headline, code, test.code)
		}
		c.MaxDoubt = new(0.05)
		err := judge.Outcome(c)
		if exit.Code(err) != test.strictCode || !strings.Contains(fmt.Sprint(err), test.strictError) {
			t.Errorf("%s: with --max-doubt, got exit %d and %v, want %d and %q",
				test.headline, exit.Code(err), err, test.strictCode, test.strictError)
		}
	}
}
