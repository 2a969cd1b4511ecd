package render

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/boardbench/boardbench/internal/cli/ui"
	"github.com/boardbench/boardbench/internal/gate/judge"
	"github.com/boardbench/boardbench/internal/gate/verdict"
)

// untouched is how tables show a row that the change cannot reach.
const untouched verdict.Verdict = "untouched"

func shownAs(r verdict.Row) verdict.Verdict {
	if r.Untouched {
		return untouched
	}
	return r.Verdict
}

// Headline gives the verdict on the whole change, and the rows' tally.
func (c Comparison) Headline() (title, tally string) {
	starved := c.Count(func(r verdict.Row) bool { return r.Starved })
	switch doubt, _ := judge.Doubt(c.Comparison, false); {
	case len(c.Failures) > 0:
		title = "A run failed"
	case c.Regression:
		title = "Regression"
	case !slices.ContainsFunc(c.Rows, func(r verdict.Row) bool { return r.Samples != nil || r.Untouched }):
		title = "Nothing was compared"
	case starved > 0:
		title = fmt.Sprintf("No verdict on %s", ui.Count(starved, "row"))
	case math.IsInf(doubt, 1):
		title = "A slowdown of any size could be hiding"
	case doubt > c.Threshold:
		title = fmt.Sprintf("A slowdown of up to %.1f%% could be hiding", judge.PercentUp(doubt))
	case slices.ContainsFunc(c.Rows, verdict.Row.Worsened):
		title = "Only accepted regressions"
	case slices.ContainsFunc(c.Rows, func(r verdict.Row) bool { return r.Verdict == verdict.NotCompared }):
		title = "No regression in the rows compared"
	default:
		title = "No regression found"
	}
	return title, c.tally()
}

func (c Comparison) tally() string {
	var parts []string
	for _, v := range []verdict.Verdict{verdict.Slower, verdict.Faster, verdict.Same, verdict.Inconclusive, untouched, verdict.Added, verdict.Removed, verdict.NotCompared} {
		if n := c.Count(func(r verdict.Row) bool { return shownAs(r) == v }); n > 0 {
			parts = append(parts, fmt.Sprintf("%d %s", n, v))
		}
	}
	clauses := []string{cmp.Or(strings.Join(parts, ", "), "no rows")}
	if n := c.Count(func(r verdict.Row) bool { return r.AllocsRose }); n > 0 {
		clauses = append(clauses, fmt.Sprintf("%d with more allocations", n))
	}
	for _, unit := range c.Gates {
		worse := func(u verdict.UnitChange) bool { return u.Unit == unit && u.Regression() }
		if n := c.Count(func(r verdict.Row) bool { return slices.ContainsFunc(r.Units, worse) }); n > 0 {
			clauses = append(clauses, fmt.Sprintf("%d with worse %s", n, unit))
		}
	}
	if n := c.Count(func(r verdict.Row) bool { return r.Starved }); n > 0 && c.Regression {
		clauses = append(clauses, fmt.Sprintf("%d with too few samples", n))
	}
	return strings.Join(clauses, "; ")
}
