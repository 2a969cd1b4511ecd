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

// Headline gives what was found, and then the rows' tally and the doubt that is left.
func (c Comparison) Headline() (title, tally string) {
	switch doubt, _ := judge.Doubt(c.Filter(verdict.Is(verdict.Inconclusive))); {
	case math.IsInf(doubt, 1):
		tally = ". A slowdown of any size could be hiding"
	case doubt > c.Threshold:
		tally = fmt.Sprintf(". A slowdown of up to %.1f%% could be hiding", judge.PercentUp(doubt))
	}
	return c.title(), c.tally() + tally
}

func (c Comparison) title() string {
	isGap := func(r verdict.Row) bool { return r.Starved || r.UnstableName || r.Failure != nil }
	undecided := c.Count(func(r verdict.Row) bool { return isGap(r) || r.Verdict == verdict.Inconclusive })
	broken := c.Count(verdict.FailsIn(verdict.NewSide))
	missed := c.Count(func(r verdict.Row) bool { return r.Unchecked })
	switch {
	case len(c.Failures) > 0:
		return "A run failed"
	case c.Regression:
		return "Regression"
	case broken > 0:
		return "The change breaks " + ui.Count(broken, "row")
	case c.Any(verdict.Row.Worsened):
		return "Only accepted regressions"
	case c.Any(verdict.Is(verdict.Faster)):
		return "Speed-up"
	case !c.Any(verdict.Row.Compared):
		return "Nothing was compared"
	case undecided > 0 && (c.Any(isGap) || !c.Any(verdict.Is(verdict.Same))):
		return "No verdict on " + ui.Count(undecided, "row")
	case undecided > 0:
		return "No regression found, but no verdict on " + ui.Count(undecided, "row")
	case missed > 0:
		return fmt.Sprintf("No regression seen, with %s unchecked", ui.Count(missed, "row"))
	case c.Any(verdict.Is(verdict.NotCompared)):
		return "No regression in the rows compared"
	}
	return "No regression found"
}

func (c Comparison) tally() string {
	var parts []string
	add := func(what string, counts func(verdict.Row) bool) {
		if n := c.Count(counts); n > 0 {
			parts = append(parts, fmt.Sprintf("%d %s", n, what))
		}
	}
	for _, v := range []verdict.Verdict{verdict.Slower, verdict.Faster, verdict.Same, verdict.Inconclusive, untouched, unchecked, verdict.Added, verdict.Removed, verdict.NotCompared} {
		add(string(v), func(r verdict.Row) bool { return shownAs(r) == v })
	}
	parts = []string{cmp.Or(strings.Join(parts, ", "), "no rows")} // the clauses that follow count rows a second time
	for _, what := range []string{"allocations", "bytes"} {
		add("with more "+what, func(r verdict.Row) bool { return risen(r) == what })
	}
	for _, unit := range c.Gates {
		worse := func(u verdict.UnitChange) bool { return u.Unit == unit && u.Regression() }
		add("with worse "+unit, func(r verdict.Row) bool { return slices.ContainsFunc(r.Units, worse) })
	}
	add("broken by the change", verdict.FailsIn(verdict.NewSide))
	add("broken on both sides", verdict.FailsIn(verdict.BothSides))
	add("broken before the change only", verdict.FailsIn(verdict.OldSide))
	add("with too few samples", func(r verdict.Row) bool { return r.Starved })
	add("sampled but unchecked", func(r verdict.Row) bool { return r.Unchecked && r.Sampled() })
	add("without samples and unchecked", func(r verdict.Row) bool { return r.Unchecked && !r.Sampled() && !r.Unreached() })
	if c.Quick {
		parts = append(parts, "--quick, so not checked against go test")
	}
	return strings.Join(parts, "; ")
}

// risen says what a row has more of: "allocations", only "bytes", or "".
func risen(r verdict.Row) string {
	switch {
	case slices.Contains(r.Risen, verdict.AllocsUnit):
		return "allocations"
	case r.AllocsRose:
		return "bytes"
	}
	return ""
}
