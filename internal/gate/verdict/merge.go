package verdict

import (
	"encoding/json"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/boardbench/boardbench/internal/benchfile"
	"github.com/boardbench/boardbench/internal/sys/seq"
)

// Merge joins the JSON of every shard of one comparison. A single file that is
// not a shard is returned as it is, so that it can be shown in another format.
func Merge(paths []string) (*Comparison, error) {
	parts := map[int]*Comparison{}
	var first *Comparison
	for _, path := range paths {
		part, err := load(path)
		if err != nil {
			return nil, err
		}
		if first == nil {
			first = part
		}
		if part.identity() != first.identity() {
			return nil, fmt.Errorf("%s and %s are not shards of one comparison:\n%s\n%s",
				paths[0], path, first.identity(), part.identity())
		}
		if part.Shard.Digest != first.Shard.Digest && (part.AllRows == nil || first.AllRows == nil) {
			return nil, fmt.Errorf("%s and %s are not shards of one comparison: their rows differ", paths[0], path)
		}
		if parts[part.Shard.Index] != nil {
			return nil, fmt.Errorf("%s: shard %d/%d is given twice", path, part.Shard.Index, part.Shard.Count)
		}
		parts[part.Shard.Index] = part
	}
	// Start from a whole shard, so that no setting can be left behind.
	merged := new(*first)
	merged.Shard, merged.Rows, merged.AllRows, merged.Backups, merged.Warnings = nil, nil, nil, nil, nil
	merged.Units = map[string]benchfile.Unit{}
	if len(paths) > 1 {
		merged.Benchstat = ""
	}
	var inOrder []*Comparison
	for index := 1; index <= first.Shard.Count; index++ {
		part := parts[index]
		if part == nil {
			return nil, fmt.Errorf("shard %d/%d is missing, and a verdict needs them all", index, first.Shard.Count)
		}
		merged.Warnings = seq.Distinct(append(merged.Warnings, part.Warnings...))
		maps.Copy(merged.Units, part.Units)
		merged.Rows = append(merged.Rows, part.Rows...)
		merged.AllRows = append(merged.AllRows, part.AllRows...)
		merged.Quick = merged.Quick || part.Quick
		// No shard's limits are loosened by another's.
		merged.BestEffort = merged.BestEffort && part.BestEffort
		if part.MaxDoubt != nil && (merged.MaxDoubt == nil || *part.MaxDoubt < *merged.MaxDoubt) {
			merged.MaxDoubt = part.MaxDoubt
		}
		merged.BudgetNeeded = max(merged.BudgetNeeded, part.BudgetNeeded)
		inOrder = append(inOrder, part)
	}
	digestDiffers := func(part *Comparison) bool { return part.Shard.Digest != first.Shard.Digest }
	if slices.ContainsFunc(inOrder, digestDiffers) {
		merged.reconcile(inOrder)
	}
	if err := merged.CheckRows(); err != nil {
		return nil, fmt.Errorf("%s: %w", strings.Join(paths, ", "), err)
	}
	merged.AllRows = nil
	return merged, nil
}

// CheckRows checks that every benchmark has one row, and that the rows to be sampled are all there.
func (c *Comparison) CheckRows() error {
	seen := map[ID]bool{}
	for _, row := range c.Rows {
		if seen[row.ID] {
			return fmt.Errorf("the row %s of %s is there twice", row.Name, row.Package)
		}
		seen[row.ID] = true
	}
	if c.Shard != nil {
		return nil
	}
	for _, id := range c.AllRows {
		if !seen[id] {
			return fmt.Errorf("the row %s of %s is missing", id.Name, id.Package)
		}
	}
	if sampled := c.Count(Row.inFamily); sampled != c.Family {
		return fmt.Errorf("%d rows were to be sampled, and %d were: some row is missing or repeated", c.Family, sampled)
	}
	return nil
}

// inFamily reports whether Comparison.Family counts r.
func (r Row) inFamily() bool {
	failed := r.Failure != nil && r.Failure.InFamily
	return !r.TouchedLate && (r.Sampled() || r.Undersampled || r.leftOut || failed)
}

// mergePriority ranks the results that several shards have for one row. The highest is kept.
func mergePriority(r Row) int {
	switch {
	case r.Failure != nil:
		return 2 + MaxOrders + 1 // above any sampled row
	case r.Sampled():
		return 2 + len(r.Samples.Old)
	case r.Undersampled:
		return 2
	case r.Unreached():
		return 0
	}
	return 1
}

// reconcile gives c one row for each benchmark, from shards whose machines differ in
// the benchmarks that they have, or in those that the change touches.
func (c *Comparison) reconcile(shards []*Comparison) {
	best := map[ID]Row{}
	listed := map[ID]int{} // the number of shards whose machine has the row
	for _, shard := range shards {
		for _, row := range slices.Concat(shard.Rows, shard.Backups) {
			if other, seen := best[row.ID]; !seen || mergePriority(row) > mergePriority(other) {
				best[row.ID] = row
			}
		}
		for _, id := range shard.AllRows {
			listed[id]++
		}
	}
	c.Rows = nil
	for _, id := range slices.SortedFunc(maps.Keys(listed), ID.Compare) {
		if row, ok := best[id]; ok {
			c.Rows = append(c.Rows, row)
		} else if listed[id] < len(shards) {
			const note = "it was assigned to a shard whose machine does not have it"
			c.Rows = append(c.Rows, Row{ID: id, Verdict: NotCompared, Note: note})
		}
	}
	c.Family = c.Count(Row.inFamily)
	c.Warn("The shards' machines differ in their benchmarks, or in those that the change touches. " +
		"Each row is judged on one of them.")
}

// identity describes the parameters on which all shards of one comparison must agree.
func (c *Comparison) identity() string {
	overrides, _ := json.Marshal(c.Overrides)
	return fmt.Sprintf("%s against %s by %s, threshold %g and %s, floor %g ns, gates %v, %d shards",
		c.New, c.Old, c.Method, c.Threshold, overrides, c.Floor, c.Gates, c.Shard.Count)
}
