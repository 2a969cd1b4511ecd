package render

import (
	"fmt"
	"slices"
	"strings"

	"github.com/boardbench/boardbench/internal/cli/ui"
	"github.com/boardbench/boardbench/internal/gate/verdict"
	"github.com/boardbench/boardbench/internal/sys/seq"
)

// methodNote returns the closing paragraph, which says what was compared and how.
func (c Comparison) methodNote() string {
	text := fmt.Sprintf("Old is %s, new is %s. Intervals are %.0f%%, and the threshold is %s.",
		c.Old, c.New, 100*c.Confidence, c.describeThresholds())
	if c.Method == verdict.Paired && c.Any(verdict.Row.Sampled) {
		text += fmt.Sprintf(" Rows were sampled over %s link orders.", c.describeOrders())
	}
	if c.Geomean != nil {
		text += fmt.Sprintf(" The geometric mean is of the %d sampled rows.", c.Geomean.Rows)
	}
	if c.Any(func(r verdict.Row) bool { return r.Unchecked }) {
		text += " Unchecked rows had only short runs, which can miss a change that go test -bench would show."
	}
	if c.Method == verdict.Paired && c.Any(func(r verdict.Row) bool { return r.Unchecked || c.isInconclusive(r) }) {
		text += " A larger --budget or a narrower --bench settles more."
	}
	if !c.Verbose && (c.Count(verdict.Row.Compared) > c.Count(verdict.Row.Sampled) || len(c.Rows) > maxRows) {
		text += " --verbose lists every row."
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
	if c.Floor > 0 {
		thresholds = append(thresholds, "with a floor of "+ui.Time(c.Floor))
	}
	return strings.Join(thresholds, ", ")
}

// describeOrders returns the number of link orders in the sampled rows, such as "16" or "16 to 40".
func (c Comparison) describeOrders() string {
	orders := seq.Map(c.Filter(verdict.Row.Sampled), func(r verdict.Row) int { return len(r.TimeSamples().Old) })
	fewest, most := slices.Min(orders), slices.Max(orders)
	if fewest < most {
		return fmt.Sprintf("%d to %d", fewest, most)
	}
	return fmt.Sprint(most)
}
