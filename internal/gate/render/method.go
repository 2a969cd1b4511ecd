package render

import (
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/boardbench/boardbench/internal/gate/verdict"
)

// methodNote returns the closing paragraph, which says what was compared and how.
func (c Comparison) methodNote() string {
	text := fmt.Sprintf("Old is %s, new is %s. Intervals are %.0f%%, and the threshold is %s.",
		c.Old, c.New, 100*c.Confidence, c.describeThresholds())
	if c.Method == verdict.Paired && c.Any(verdict.Row.Sampled) {
		text += fmt.Sprintf(" Rows were sampled over %s link orders, by %s.", c.describeOrders(), c.describeClocks())
		belowMaxOrders := func(r verdict.Row) bool { return len(r.Samples.Old) < verdict.MaxOrders }
		if slices.ContainsFunc(c.Filter(verdict.Is(verdict.Inconclusive)), belowMaxOrders) {
			text += " A larger --budget or a narrower --bench tightens inconclusive rows."
		}
	}
	if c.Any(func(r verdict.Row) bool { return r.Reference != nil && r.Sampled() }) {
		text += " Times and allocations are from passes at go test's full length."
	}
	if c.Geomean != nil {
		text += fmt.Sprintf(" The geometric mean is of the %d sampled rows.", c.Geomean.Rows)
	}
	if c.Any(func(r verdict.Row) bool { return r.Untouched }) {
		text += " Untouched rows run and read nothing that differs; --verbose lists them, and --all samples them too."
	}
	if c.Any(func(r verdict.Row) bool { return r.Unchecked }) {
		text += " Unchecked rows had only short runs, which can miss a change that go test -bench would show;" +
			" a larger --budget checks more."
	}
	if c.Shard != nil {
		text += fmt.Sprintf(" This is shard %d/%d: join them all with compare --merge.", c.Shard.Index, c.Shard.Count)
	}
	return text
}

// describeThresholds lists the default threshold and its overrides.
func (c Comparison) describeThresholds() string {
	format := func(fraction float64) string { return fmt.Sprintf("%.4g%%", 100*fraction) }
	thresholds := []string{format(c.Threshold)}
	for _, o := range c.Overrides {
		threshold := "off"
		if o.Threshold != nil {
			threshold = format(*o.Threshold)
		}
		thresholds = append(thresholds, threshold+" for "+o.For)
	}
	return strings.Join(thresholds, ", ")
}

// describeOrders returns the number of link orders in the sampled rows, such as "16" or "16 to 40".
func (c Comparison) describeOrders() string {
	fewest, most := math.MaxInt, 0
	for _, row := range c.Filter(verdict.Row.Sampled) {
		orders := len(row.Samples.Old)
		if row.Replanned {
			orders = len(row.Samples.Longest().Old)
		}
		fewest = min(fewest, orders)
		most = max(most, orders)
	}
	if fewest < most {
		return fmt.Sprintf("%d to %d", fewest, most)
	}
	return fmt.Sprint(most)
}

func (c Comparison) describeClocks() string {
	switch {
	case !c.usesClock(verdict.WallClock):
		return "the CPU clock"
	case !c.usesClock(verdict.CPUClock):
		return "the wall clock"
	}
	return "the CPU clock or the wall clock"
}

func (c Comparison) usesClock(clock verdict.Clock) bool {
	return c.Any(func(r verdict.Row) bool { return r.Clock == clock })
}
