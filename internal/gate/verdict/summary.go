package verdict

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
)

// untouched is how tables show a row that the change cannot reach.
const untouched Verdict = "untouched"

func (r Row) shown() Verdict {
	if r.Untouched {
		return untouched
	}
	return r.Verdict
}

func (c *Comparison) filter(keep func(Row) bool) []Row {
	return slices.DeleteFunc(slices.Clone(c.Rows), func(r Row) bool { return !keep(r) })
}

func (c *Comparison) count(counts func(Row) bool) int { return len(c.filter(counts)) }

// Headline gives the verdict on the whole change, and the rows' tally.
func (c *Comparison) Headline() (verdict, tally string) {
	starved := c.count(func(r Row) bool { return r.Starved })
	switch doubt, _ := c.doubt(false); {
	case len(c.Failures) > 0:
		verdict = "A run failed"
	case c.Regression:
		verdict = "Regression"
	case !slices.ContainsFunc(c.Rows, func(r Row) bool { return r.Samples != nil || r.Untouched }):
		verdict = "Nothing was compared"
	case starved > 0:
		verdict = fmt.Sprintf("No verdict on %s", ui.Count(starved, "row"))
	case math.IsInf(doubt, 1):
		verdict = "A slowdown of any size could be hiding"
	case doubt > c.Threshold:
		verdict = fmt.Sprintf("A slowdown of up to %.1f%% could be hiding", percentUp(doubt))
	case slices.ContainsFunc(c.Rows, Row.Worsened):
		verdict = "Only accepted regressions"
	case slices.ContainsFunc(c.Rows, func(r Row) bool { return r.Verdict == NotCompared }):
		verdict = "No regression in the rows compared"
	default:
		verdict = "No regression found"
	}
	return verdict, c.tally()
}

func (c *Comparison) tally() string {
	var parts []string
	for _, v := range []Verdict{Slower, Faster, Same, Inconclusive, untouched, Added, Removed, NotCompared} {
		if n := c.count(func(r Row) bool { return r.shown() == v }); n > 0 {
			parts = append(parts, fmt.Sprintf("%d %s", n, v))
		}
	}
	clauses := []string{cmp.Or(strings.Join(parts, ", "), "no rows")}
	if n := c.count(func(r Row) bool { return r.AllocsRose }); n > 0 {
		clauses = append(clauses, fmt.Sprintf("%d with more allocations", n))
	}
	for _, unit := range c.Gates {
		worse := func(u UnitChange) bool { return u.Unit == unit && u.regression() }
		if n := c.count(func(r Row) bool { return slices.ContainsFunc(r.Units, worse) }); n > 0 {
			clauses = append(clauses, fmt.Sprintf("%d with worse %s", n, unit))
		}
	}
	if n := c.count(func(r Row) bool { return r.Starved }); n > 0 && c.Regression {
		clauses = append(clauses, fmt.Sprintf("%d with too few samples", n))
	}
	return strings.Join(clauses, "; ")
}

// doubt returns the largest slowdown that some row leaves room for without being called slower.
func (c *Comparison) doubt(ofUncompared bool) (most float64, row Row) {
	for _, r := range c.Rows {
		room := math.Inf(1)
		if r.Interval != nil {
			room = r.Interval.High
		}
		unknown := (r.Samples != nil && r.Verdict != Slower) || (ofUncompared && r.Verdict == NotCompared)
		if unknown && r.Accepted == "" && room > most {
			most, row = room, r
		}
	}
	return most, row
}

// percentUp and percentDown round an interval outwards, so that it never seems to say more than it does.
func percentUp(fraction float64) float64   { return math.Ceil(1000*fraction-1e-9)/10 + 0 }
func percentDown(fraction float64) float64 { return math.Floor(1000*fraction+1e-9)/10 + 0 }

// Outcome returns the error that a judged comparison ends in, if any: a
// finding, or why passing it would claim too much.
func (c *Comparison) Outcome(maxDoubt float64) error {
	switch starved := c.filter(func(r Row) bool { return r.Starved }); {
	case len(c.Failures) > 0:
		return errors.New(strings.Join(c.Failures, "\n"))
	case c.Regression && (len(starved) == 0 || c.Method == Files):
		return exit.Findingf("found a regression")
	case len(starved) > 0:
		return errors.New(c.shortfall(starved))
	case c.Method == Files && c.Family == 0:
		return errors.New("no row could be compared")
	}
	for _, unit := range c.Gates {
		reports := func(r Row) bool {
			return r.Untouched || slices.ContainsFunc(r.Units, func(u UnitChange) bool { return u.Unit == unit })
		}
		if c.Shard == nil && !slices.ContainsFunc(c.Rows, reports) {
			return fmt.Errorf("no row reports the gated unit %s on both sides", unit)
		}
	}
	switch doubt, row := c.doubt(true); {
	case doubt <= maxDoubt:
		return nil
	case math.IsInf(doubt, 1):
		return fmt.Errorf("%s leaves room for a slowdown of any size, which is more than --max-doubt", row.Name)
	default:
		return fmt.Errorf("%s leaves room for a slowdown of %.1f%%, which is more than --max-doubt", row.Name, percentUp(doubt))
	}
}

func (c *Comparison) shortfall(starved []Row) string {
	var names []string
	for _, row := range starved {
		names = append(names, row.Name)
	}
	if c.Method == Files {
		return fmt.Sprintf("there are too few samples to find any slowdown in %s (%s): save both runs with -count %d or more",
			ui.Count(len(starved), "row"), ui.Some(names), c.countNeeded())
	}
	return fmt.Sprintf("the budget is too small for a verdict on %s (%s): give --budget %v or more, or narrow --bench",
		ui.Count(len(starved), "row"), ui.Some(names), time.Duration(c.Needs)*time.Second)
}
