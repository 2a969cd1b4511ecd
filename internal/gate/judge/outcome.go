package judge

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"slices"
	"strings"
	"time"

	"github.com/boardbench/boardbench/internal/cli/exit"
	"github.com/boardbench/boardbench/internal/cli/ui"
	"github.com/boardbench/boardbench/internal/gate/verdict"
	"github.com/boardbench/boardbench/internal/sys/seq"
)

// Doubt returns the largest slowdown that cannot be ruled out in rows that were not
// called slower, and the row in question. --max-doubt sets a limit on it.
func (r Rule) Doubt(rows []verdict.Row) (largest float64, worst verdict.Row) {
	for _, row := range rows {
		bound, boundNs := math.Inf(1), math.Inf(1)
		if row.Interval != nil && row.SlowProcesses == 0 {
			bound = row.Interval.High
		}
		if row.Time != nil {
			boundNs = bound * row.Time.Old
		}
		isAllowed := row.Threshold != nil && bound <= *row.Threshold || r.ignoresTime(boundNs) || !row.Enforced()
		if row.Verdict != verdict.Slower && !isAllowed && bound > largest {
			largest, worst = bound, row
		}
	}
	return largest, worst
}

// MayBeRenamed returns the removed and the added rows, if there are both. A rename among them would hide its change.
func MayBeRenamed(c *verdict.Comparison) (removed, added []verdict.Row) {
	removed = c.Filter(verdict.Is(verdict.Removed))
	added = c.Filter(func(r verdict.Row) bool { return r.Verdict == verdict.Added && r.Enforced() })
	if len(removed) == 0 || len(added) == 0 {
		return nil, nil
	}
	return removed, added
}

// CeilPercent converts a fraction to a percentage, rounded up to a tenth so that
// an upper bound never looks tighter than it is.
func CeilPercent(fraction float64) float64 {
	const epsilon = 1e-9                           // keeps a floating-point error from rounding up
	return math.Ceil(1000*fraction-epsilon)/10 + 0 // adding 0 turns -0 into 0
}

// Outcome returns nil if a judged comparison passes. Otherwise the error is
// a regression, or the reason why the comparison cannot rule one out.
func Outcome(c *verdict.Comparison) error {
	if len(c.Failures) > 0 {
		return errors.New(strings.Join(c.Failures, "\n"))
	}
	return cmp.Or(
		Failures(c.Filter(verdict.FailsIn(verdict.NewSide))),
		checkGatesReported(c),
		checkVerdicts(c),
		Unprepared(c.Rows),
		checkAnyCompared(c),
		checkDoubt(c),
	)
}

// Unprepared returns an error if a generated file may hide a regression in any of rows.
func Unprepared(rows []verdict.Row) error {
	var files []string
	for _, r := range rows {
		if r.Enforced() {
			files = append(files, r.Unprepared...)
		}
	}
	if len(files) == 0 {
		return nil
	}
	return fmt.Errorf("both sides use your %s, which git ignores, and which may be generated from a changed file: "+
		"give the command that generates it, as in --prepare 'go generate ./...', or --prepare true if there is none",
		ui.ShortList(seq.Union(files)))
}

// Failures returns an error that lists the distinct failures of rows, or nil if there are none.
func Failures(rows []verdict.Row) error {
	const maxListed = 5
	failed := seq.Filter(rows, verdict.Row.Failed)
	texts := seq.Distinct(seq.Map(failed, func(r verdict.Row) string { return r.Failure.String() }))
	if len(texts) > maxListed {
		texts = append(texts[:maxListed], fmt.Sprintf("and %d more", len(texts)-maxListed))
	}
	if len(texts) == 0 {
		return nil
	}
	return errors.New(strings.Join(texts, "\n"))
}

func checkGatesReported(c *verdict.Comparison) error {
	for _, unit := range c.Gates {
		isUnit := func(u verdict.UnitChange) bool { return u.Unit == unit }
		mayReport := func(r verdict.Row) bool {
			hasNoFigures := r.Untouched || r.Unreached() || (r.Undersampled && !r.Sampled()) || r.Failure != nil
			return hasNoFigures || len(r.Unprepared) > 0 || slices.ContainsFunc(r.Units, isUnit)
		}
		if c.Shard == nil && !c.Any(mayReport) {
			return fmt.Errorf("no row reports the gated unit %s on both sides", unit)
		}
	}
	return nil
}

// lacksVerdict reports whether a row that needs a verdict has none, for a reason other than the change.
func lacksVerdict(r verdict.Row) bool {
	unmeasured := (r.Undersampled || r.UnstableName) && !r.Exempt
	alreadyBroken := verdict.FailsIn(verdict.OldSide, verdict.BothSides)(r)
	return unmeasured || alreadyBroken
}

// checkVerdicts returns an error for a regression, or for rows that lack a verdict.
func checkVerdicts(c *verdict.Comparison) error {
	var unjudged []verdict.Row
	if !c.BestEffort {
		unjudged = c.Filter(lacksVerdict)
	}
	if err := Failures(unjudged); err != nil {
		return fmt.Errorf("%w\nThat was broken before the change. "+
			"Give --best-effort to let it pass, or leave it out with --skip or --exclude", err)
	}
	undersampled := seq.Filter(unjudged, func(r verdict.Row) bool { return r.Undersampled })
	switch {
	case c.Regression:
		return exit.Findingf("found a regression")
	case len(undersampled) > 0:
		return undersampledError(c, undersampled)
	case len(unjudged) > 0:
		return fmt.Errorf("%s cannot be compared: %s", listRows(unjudged), unjudged[0].Note)
	}
	return nil
}

func checkAnyCompared(c *verdict.Comparison) error {
	has := func(v verdict.Verdict) bool { return c.Any(verdict.Is(v)) }
	bothSidesHaveRows := has(verdict.NotCompared) || (has(verdict.Added) && has(verdict.Removed))
	if c.Shard == nil && bothSidesHaveRows && !c.Any(verdict.Row.Compared) {
		return errors.New("nothing was compared: both sides have benchmarks, " +
			"but every row is added, removed or not compared")
	}
	return nil
}

func checkDoubt(c *verdict.Comparison) error {
	if c.MaxDoubt == nil {
		return nil
	}
	unchecked := c.Filter(func(r verdict.Row) bool {
		return r.Unchecked && r.Verdict != verdict.Slower && r.Enforced()
	})
	if len(unchecked) > 0 {
		return fmt.Errorf("the budget left %s unchecked, with room for a slowdown of any size, "+
			"which is more than --max-doubt: give a larger --budget", listRows(unchecked))
	}
	if removed, added := MayBeRenamed(c); added != nil {
		return fmt.Errorf("%s may have been renamed to %s, with room for a slowdown of any size, "+
			"which is more than --max-doubt", listRows(removed), listRows(added))
	}
	candidates := c.Filter(func(r verdict.Row) bool { return r.Sampled() || r.Verdict == verdict.NotCompared })
	doubt, row := RuleOf(c).Doubt(candidates)
	if doubt <= *c.MaxDoubt {
		return nil
	}
	size := "any size"
	if !math.IsInf(doubt, 1) {
		size = fmt.Sprintf("%.1f%%", CeilPercent(doubt))
	}
	return fmt.Errorf("%s leaves room for a slowdown of %s, which is more than --max-doubt", row.Name, size)
}

// listRows returns the number of rows and the first few names.
func listRows(rows []verdict.Row) string {
	names := seq.Map(rows, func(r verdict.Row) string { return r.Name })
	return fmt.Sprintf("%s (%s)", ui.Count(len(rows), "row"), ui.ShortList(names))
}

func undersampledError(c *verdict.Comparison, rows []verdict.Row) error {
	if c.Method == verdict.Files {
		return fmt.Errorf("there are too few samples to find any slowdown in %s: "+
			"save both runs with -count %d or more", listRows(rows), RuleOf(c).countNeeded())
	}
	budget := time.Duration(c.BudgetNeeded) * time.Second
	return fmt.Errorf("the budget is too small for a verdict on %s: "+
		"give --budget %v or more, narrow --bench, or give --best-effort", listRows(rows), budget)
}
