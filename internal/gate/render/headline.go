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

// Headline returns the overall finding, and a summary in which each row is counted once.
func (c Comparison) Headline() (title, summary string) {
	title, summary = c.title(), c.rowCounts()
	if title == outOfTime {
		return title, c.describeProgress()
	}
	if c.Quick {
		summary += "; --quick, so not checked against go test"
	}
	if removed, added := judge.MayBeRenamed(c.Comparison); added != nil {
		v := newView(c)
		summary += fmt.Sprintf(". If %s became %s, that was not compared", v.firstNames(removed), v.firstNames(added))
	}
	switch doubt, _ := judge.RuleOf(c.Comparison).Doubt(c.Filter(verdict.Is(verdict.Inconclusive))); {
	case c.Regression:
	case math.IsInf(doubt, 1):
		summary += ". A slowdown of any size is not ruled out"
	case doubt > c.Threshold:
		summary += fmt.Sprintf(". A slowdown of up to %.1f%% is not ruled out", judge.CeilPercent(doubt))
	}
	return title, summary
}

const outOfTime = "Out of time"

// title returns the most important finding that applies.
func (c Comparison) title() string {
	unmeasured := func(r verdict.Row) bool { return r.Undersampled || r.UnstableName || r.Failed() || isUnprepared(r) }
	numUndecided := c.Count(func(r verdict.Row) bool { return unmeasured(r) || c.isInconclusive(r) })
	numBroken := c.Count(verdict.FailsIn(verdict.NewSide))
	numUnchecked := c.Count(func(r verdict.Row) bool { return r.Unchecked })
	isDecided := func(r verdict.Row) bool { return r.Compared() && !r.Unchecked && !c.isInconclusive(r) }
	switch {
	case len(c.Failures) > 0:
		return "A run failed"
	case c.Regression:
		return "Regression"
	case numBroken > 0:
		return "The change breaks " + ui.Count(numBroken, "row")
	case c.BudgetNeeded > 0 && c.Any(func(r verdict.Row) bool { return r.Undersampled && !r.Exempt }):
		return outOfTime
	case c.Any(verdict.Row.Worsened):
		return "Only accepted regressions"
	case c.Any(verdict.Is(verdict.Faster)):
		return "Speed-up"
	case !c.Any(verdict.Row.Compared):
		return "Nothing was compared"
	case numUndecided > 0 && (c.Any(unmeasured) || !c.Any(isDecided)):
		return "No verdict on " + ui.Count(numUndecided, "row")
	case numUndecided > 0:
		return "No regression found, but no verdict on " + ui.Count(numUndecided, "row")
	case numUnchecked > 0:
		return "No regression seen"
	case c.Any(verdict.Is(verdict.NotCompared)):
		return "No regression in the rows compared"
	}
	return "No regression found"
}

// describeProgress says how far a comparison got that ran out of time.
func (c Comparison) describeProgress() string {
	affected := c.Count(func(r verdict.Row) bool { return r.Sampled() || r.Undersampled })
	settled := c.Count(func(r verdict.Row) bool { return r.Sampled() && !r.Undersampled && !c.isInconclusive(r) })
	text := fmt.Sprintf("%d of %s settled", settled, ui.Count(affected, "affected benchmark"))
	if others := c.Count(verdict.Row.Unreached); others > 0 {
		text += fmt.Sprintf(", and %d more unchecked", others)
	}
	return text + ". It needs about " + ui.Count(int(math.Ceil(c.BudgetNeeded/60)), "minute")
}

// A category is a kind of row that the first line counts.
type category struct {
	label string
	has   func(verdict.Row) bool
}

// categories returns them in the order of importance. A row belongs to the first that has it.
func (c Comparison) categories() []category {
	categories := []category{
		{"slower", func(r verdict.Row) bool { return r.Verdict == verdict.Slower && !r.TimeExempt }},
		{"with more allocations", hasMoreAllocs},
		{"with more bytes", hasOnlyMoreBytes},
	}
	for _, unit := range c.Gates {
		worse := func(u verdict.UnitChange) bool { return u.Unit == unit && u.Regression() }
		hasWorse := func(r verdict.Row) bool { return slices.ContainsFunc(r.Units, worse) }
		categories = append(categories, category{"with worse " + unit, hasWorse})
	}
	return append(categories, []category{
		{"slower but exempt", verdict.Is(verdict.Slower)},
		{"faster", verdict.Is(verdict.Faster)},
		{"broken by the change", verdict.FailsIn(verdict.NewSide)},
		{"broken on both sides", verdict.FailsIn(verdict.BothSides)},
		{"broken before the change only", verdict.FailsIn(verdict.OldSide)},
		{"in need of --prepare", isUnprepared},
		{"with too few samples", func(r verdict.Row) bool { return r.Undersampled }},
		{"unchecked", func(r verdict.Row) bool { return r.Unchecked }},
		{"flaky", func(r verdict.Row) bool { return r.Flaky != nil }},
		{"slower by about the threshold", c.isShownAs(barelySlower)},
		{"faster by about the threshold", c.isShownAs(barelyFaster)},
		{"with no more allocations", func(r verdict.Row) bool { return r.Sampled() && c.TimesAreOff() }},
		{"same", c.isShownAs(verdict.Same)},
		{"inconclusive", verdict.Is(verdict.Inconclusive)},
		{"untouched", c.isShownAs(untouched)},
		{"added", verdict.Is(verdict.Added)},
		{"removed", verdict.Is(verdict.Removed)},
		{"not compared", verdict.Is(verdict.NotCompared)},
	}...)
}

// rowCounts returns a text such as "1 slower, 3 same".
func (c Comparison) rowCounts() string {
	var counts []string
	rest := slices.Clone(c.Rows)
	for _, kind := range c.categories() {
		before := len(rest)
		if rest = slices.DeleteFunc(rest, kind.has); len(rest) < before {
			counts = append(counts, fmt.Sprintf("%d %s", before-len(rest), kind.label))
		}
	}
	return cmp.Or(strings.Join(counts, ", "), "no rows")
}

// firstNames names one or two of rows, and counts the rest.
func (v view) firstNames(rows []verdict.Row) string {
	if len(rows) > 2 {
		return fmt.Sprintf("%s or %d others", v.label(rows[0]), len(rows)-1)
	}
	return strings.Join(slices.Compact([]string{v.label(rows[0]), v.label(rows[len(rows)-1])}), " or ")
}
