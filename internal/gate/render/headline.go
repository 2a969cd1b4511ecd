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

// Headline returns the overall finding, and a summary that counts the rows
// and gives the largest slowdown that the inconclusive ones do not rule out.
func (c Comparison) Headline() (title, summary string) {
	summary = c.rowCounts()
	doubt, _ := judge.Doubt(c.Filter(verdict.Is(verdict.Inconclusive)))
	switch {
	case math.IsInf(doubt, 1):
		summary += ". A slowdown of any size is not ruled out"
	case doubt > c.Threshold:
		summary += fmt.Sprintf(". A slowdown of up to %.1f%% is not ruled out", judge.CeilPercent(doubt))
	}
	return c.title(), summary
}

// title returns the most important finding that applies.
func (c Comparison) title() string {
	unmeasured := func(r verdict.Row) bool {
		return r.Undersampled || r.UnstableName || r.Failure != nil || len(r.Unprepared) > 0
	}
	numUndecided := c.Count(func(r verdict.Row) bool { return unmeasured(r) || r.Verdict == verdict.Inconclusive })
	numBroken := c.Count(verdict.FailsIn(verdict.NewSide))
	numUnchecked := c.Count(func(r verdict.Row) bool { return r.Unchecked })
	switch {
	case len(c.Failures) > 0:
		return "A run failed"
	case c.Regression:
		return "Regression"
	case numBroken > 0:
		return "The change breaks " + ui.Count(numBroken, "row")
	case c.Any(verdict.Row.Worsened):
		return "Only accepted regressions"
	case c.Any(verdict.Is(verdict.Faster)):
		return "Speed-up"
	case !c.Any(verdict.Row.Compared):
		return "Nothing was compared"
	case numUndecided > 0 && (c.Any(unmeasured) || !c.Any(verdict.Is(verdict.Same))):
		return "No verdict on " + ui.Count(numUndecided, "row")
	case numUndecided > 0:
		return "No regression found, but no verdict on " + ui.Count(numUndecided, "row")
	case numUnchecked > 0:
		return fmt.Sprintf("No regression seen, with %s unchecked", ui.Count(numUnchecked, "row"))
	case c.Any(verdict.Is(verdict.NotCompared)):
		return "No regression in the rows compared"
	}
	return "No regression found"
}

// rowCounts counts the rows by verdict, and then by other properties.
// A row appears once in the first clause, and may appear again in the others.
func (c Comparison) rowCounts() string {
	clauses := []string{c.verdictCounts()}
	addCount := func(label string, matches func(verdict.Row) bool) {
		if n := c.Count(matches); n > 0 {
			clauses = append(clauses, fmt.Sprintf("%d %s", n, label))
		}
	}
	addCount("with more allocations", hasMoreAllocs)
	addCount("with more bytes", hasOnlyMoreBytes)
	for _, unit := range c.Gates {
		worse := func(u verdict.UnitChange) bool { return u.Unit == unit && u.Regression() }
		addCount("with worse "+unit, func(r verdict.Row) bool { return slices.ContainsFunc(r.Units, worse) })
	}
	addCount("broken by the change", verdict.FailsIn(verdict.NewSide))
	addCount("broken on both sides", verdict.FailsIn(verdict.BothSides))
	addCount("broken before the change only", verdict.FailsIn(verdict.OldSide))
	addCount("in need of --prepare", func(r verdict.Row) bool { return len(r.Unprepared) > 0 })
	addCount("with too few samples", func(r verdict.Row) bool { return r.Undersampled })
	addCount("sampled but unchecked", func(r verdict.Row) bool { return r.Unchecked && r.Sampled() })
	addCount("without samples and unchecked", func(r verdict.Row) bool {
		return r.Unchecked && !r.Sampled() && !r.Unreached()
	})
	if c.Quick {
		clauses = append(clauses, "--quick, so not checked against go test")
	}
	return strings.Join(clauses, "; ")
}

// verdictCounts returns a text such as "1 slower, 3 same".
func (c Comparison) verdictCounts() string {
	var counts []string
	for _, v := range []verdict.Verdict{
		verdict.Slower, verdict.Faster, verdict.Same, verdict.Inconclusive,
		untouched, unchecked, verdict.Added, verdict.Removed, verdict.NotCompared,
	} {
		if n := c.Count(isShownAs(v)); n > 0 {
			counts = append(counts, fmt.Sprintf("%d %s", n, v))
		}
	}
	return cmp.Or(strings.Join(counts, ", "), "no rows")
}
