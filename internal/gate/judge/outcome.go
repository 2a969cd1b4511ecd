package judge

import (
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
		if r.Verdict != verdict.Slower && r.Accepted == "" && room > most {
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
	starved := c.Filter(func(r verdict.Row) bool { return r.Starved })
	unstable := c.Filter(func(r verdict.Row) bool { return r.UnstableName })
	onBothSides := c.Any(verdict.Is(verdict.NotCompared)) || c.Any(verdict.Is(verdict.Added)) && c.Any(verdict.Is(verdict.Removed))
	switch {
	case len(c.Failures) > 0:
		return errors.New(strings.Join(c.Failures, "\n"))
	case c.Regression && (len(starved) == 0 || c.Method == verdict.Files):
		return exit.Findingf("found a regression")
	case len(starved) > 0:
		return shortfall(c, starved)
	case len(unstable) > 0:
		return fmt.Errorf("%s cannot be compared: %s", named(unstable), unstable[0].Note)
	case c.Shard == nil && onBothSides && !c.Any(verdict.Row.Compared):
		return errors.New("nothing was compared: both sides have benchmarks, but every row is added, removed or not compared")
	}
	for _, unit := range c.Gates {
		mayReport := func(r verdict.Row) bool {
			return r.Untouched || r.Unreached() || slices.ContainsFunc(r.Units, func(u verdict.UnitChange) bool { return u.Unit == unit })
		}
		if c.Shard == nil && !c.Any(mayReport) {
			return fmt.Errorf("no row reports the gated unit %s on both sides", unit)
		}
	}
	unchecked := c.Filter(func(r verdict.Row) bool { return r.Unchecked && r.Verdict != verdict.Slower && r.Accepted == "" })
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
	return fmt.Errorf("the budget is too small for a verdict on %s: give --budget %v or more, or narrow --bench", named(starved), time.Duration(c.Needs)*time.Second)
}
