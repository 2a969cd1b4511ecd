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
)

// Doubt returns the largest slowdown that one of rows leaves room for without being called slower.
func Doubt(rows []verdict.Row) (most float64, row verdict.Row) {
	for _, r := range rows {
		room := math.Inf(1)
		if r.Interval != nil {
			room = r.Interval.High
		}
		withinItsOwn := r.Threshold != nil && room <= *r.Threshold
		if r.Verdict != verdict.Slower && r.Counts() && !withinItsOwn && room > most {
			most, row = room, r
		}
	}
	return most, row
}

// PercentUp rounds a bound up to a tenth of a percent, so that it never seems to say more than it does.
func PercentUp(fraction float64) float64 { return math.Ceil(1000*fraction-1e-9)/10 + 0 }

// Outcome returns the error that a judged comparison ends in, if any: a
// finding, or why passing it would claim too much.
func Outcome(c *verdict.Comparison, maxDoubt float64) error {
	if len(c.Failures) > 0 {
		return errors.New(strings.Join(c.Failures, "\n"))
	}
	return cmp.Or(Failures(c.Filter(verdict.FailsIn(verdict.NewSide))), unreportedGate(c), findingOrGap(c), nothingCompared(c), tooMuchDoubt(c, maxDoubt))
}

// Failures returns an error that has each failure of rows once, or nil.
func Failures(rows []verdict.Row) error {
	const most = 5
	var texts []string
	for _, r := range rows {
		if r.Failure != nil && !slices.Contains(texts, r.Failure.String()) {
			texts = append(texts, r.Failure.String())
		}
	}
	if len(texts) > most {
		texts = append(texts[:most], fmt.Sprintf("and %d more", len(texts)-most))
	}
	if len(texts) == 0 {
		return nil
	}
	return errors.New(strings.Join(texts, "\n"))
}

func unreportedGate(c *verdict.Comparison) error {
	for _, unit := range c.Gates {
		mayReport := func(r verdict.Row) bool {
			hasNoFigures := r.Untouched || r.Unreached() || r.Starved && !r.Sampled() || r.Failure != nil
			return hasNoFigures || slices.ContainsFunc(r.Units, func(u verdict.UnitChange) bool { return u.Unit == unit })
		}
		if c.Shard == nil && !c.Any(mayReport) {
			return fmt.Errorf("no row reports the gated unit %s on both sides", unit)
		}
	}
	return nil
}

// lacksVerdict reports whether a row should have had a verdict, and lacks it through no fault of the change.
func lacksVerdict(r verdict.Row) bool {
	return (r.Starved || r.UnstableName) && !r.Exempt || verdict.FailsIn(verdict.OldSide, verdict.BothSides)(r)
}

func findingOrGap(c *verdict.Comparison) error {
	gaps := c.Filter(lacksVerdict)
	if c.BestEffort {
		gaps = nil
	}
	starved := slices.DeleteFunc(slices.Clone(gaps), func(r verdict.Row) bool { return !r.Starved })
	switch broken := Failures(gaps); {
	case broken != nil:
		return fmt.Errorf("%w\nThat was broken before the change. Give --best-effort to let it pass, or leave it out with --skip or --exclude", broken)
	case c.Regression && (len(starved) == 0 || c.Method == verdict.Files):
		return exit.Findingf("found a regression")
	case len(starved) > 0:
		return shortfall(c, starved)
	case len(gaps) > 0:
		return fmt.Errorf("%s cannot be compared: %s", named(gaps), gaps[0].Note)
	}
	return nil
}

func nothingCompared(c *verdict.Comparison) error {
	onBothSides := c.Any(verdict.Is(verdict.NotCompared)) || c.Any(verdict.Is(verdict.Added)) && c.Any(verdict.Is(verdict.Removed))
	if c.Shard == nil && onBothSides && !c.Any(verdict.Row.Compared) {
		return errors.New("nothing was compared: both sides have benchmarks, but every row is added, removed or not compared")
	}
	return nil
}

func tooMuchDoubt(c *verdict.Comparison, maxDoubt float64) error {
	unchecked := c.Filter(func(r verdict.Row) bool { return r.Unchecked && r.Verdict != verdict.Slower && r.Counts() })
	doubt, row := Doubt(c.Filter(func(r verdict.Row) bool { return r.Sampled() || r.Verdict == verdict.NotCompared }))
	switch {
	case len(unchecked) > 0 && !math.IsInf(maxDoubt, 1):
		return fmt.Errorf("the budget left %s unchecked, with room for a slowdown of any size, which is more than --max-doubt: give a larger --budget", named(unchecked))
	case doubt <= maxDoubt:
		return nil
	case math.IsInf(doubt, 1):
		return fmt.Errorf("%s leaves room for a slowdown of any size, which is more than --max-doubt", row.Name)
	}
	return fmt.Errorf("%s leaves room for a slowdown of %.1f%%, which is more than --max-doubt", row.Name, PercentUp(doubt))
}

// named counts rows and names the first few.
func named(rows []verdict.Row) string {
	names := mapped(rows, func(r verdict.Row) string { return r.Name })
	return fmt.Sprintf("%s (%s)", ui.Count(len(rows), "row"), ui.Some(names))
}

func shortfall(c *verdict.Comparison, starved []verdict.Row) error {
	if c.Method == verdict.Files {
		return fmt.Errorf("there are too few samples to find any slowdown in %s: save both runs with -count %d or more", named(starved), RuleOf(c).countNeeded())
	}
	return fmt.Errorf("the budget is too small for a verdict on %s: give --budget %v or more, narrow --bench, or give --best-effort", named(starved), time.Duration(c.Needs)*time.Second)
}
