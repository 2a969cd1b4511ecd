package compare

import (
	"fmt"
	"slices"
	"strings"

	"github.com/boardbench/boardbench/internal/gate/plan"
	"github.com/boardbench/boardbench/internal/gate/runner"
	"github.com/boardbench/boardbench/internal/gate/side"
	"github.com/boardbench/boardbench/internal/gate/verdict"
	"github.com/boardbench/boardbench/internal/sys/seq"
)

// combine merges each two rows whose names differ only in having p.Old or p.New into one row with two sides.
// It keeps failed rows, and drops the others.
func (p Pair) combine(rows []plan.Row) ([]plan.Row, error) {
	var combined []plan.Row
	var valuesSeen []string
	indexOf := map[verdict.ID]int{} // into combined
	for _, r := range rows {
		b := r.Sides[side.New]
		for _, value := range p.valuesIn(b.Name) {
			valuesSeen = append(valuesSeen, value)
			s := slices.Index([]string{side.Old: p.Old, side.New: p.New}, value)
			if s < 0 {
				continue
			}
			id := p.combinedID(r.ID, value)
			i, ok := indexOf[id]
			if !ok {
				i = len(combined)
				indexOf[id] = i
				combined = append(combined, plan.Row{ID: id, Pairing: r.Pairing})
			}
			combined[i].Sides[s] = p.withoutOtherValues(b)
			combined[i].Pairing = min(combined[i].Pairing, r.Pairing)
		}
	}

	failed := seq.Filter(rows, plan.Is(plan.Failed))
	// After a failure, a missing value may belong to a row that failed.
	if len(failed) == 0 {
		if err := p.checkValues(seq.Distinct(valuesSeen)); err != nil {
			return nil, err
		}
	}
	for i := range combined {
		r := &combined[i]
		r.Status, r.Note = p.status(r.Sides)
	}
	return append(combined, failed...), nil
}

// valuesIn returns the values that p.Key has in a benchmark's name.
func (p Pair) valuesIn(name string) []string {
	var values []string
	for part := range strings.SplitSeq(name, "/") {
		if value, ok := strings.CutPrefix(part, p.Key+"="); ok {
			values = append(values, value)
		}
	}
	return values
}

// combinedID returns id with "key=value" replaced by "key=old,new".
func (p Pair) combinedID(id verdict.ID, value string) verdict.ID {
	prefix := "/" + p.Key + "="
	id.Name = strings.Replace(id.Name, prefix+value, prefix+p.Old+","+p.New, 1)
	return id
}

// withoutOtherValues returns b as it would run if --bench had selected only its own value of p.Key.
func (p Pair) withoutOtherValues(b plan.Benchmark) plan.Benchmark {
	b.Earlier = seq.Filter(b.Earlier, func(earlier runner.Result) bool {
		return runner.Function(earlier.Name) == runner.Function(b.Name) && p.valuesIn(earlier.Name) == nil
	})
	return b
}

// checkValues returns an error unless values has both p.Old and p.New.
func (p Pair) checkValues(values []string) error {
	if len(values) == 0 {
		return fmt.Errorf("nothing matched: no benchmark has a part /%s=… in its name", p.Key)
	}
	for _, wanted := range []string{p.Old, p.New} {
		if !slices.Contains(values, wanted) {
			choices := strings.Join(values, ", ")
			return fmt.Errorf("nothing matched: no benchmark has %s=%s: choose from %s", p.Key, wanted, choices)
		}
	}
	return nil
}

// status is plan.Compare for a combined row, which is never added or removed: it only lacks a value.
func (p Pair) status(sides [2]plan.Benchmark) (plan.Status, string) {
	status, note := plan.Compare(sides)
	switch status {
	case plan.Added:
		return plan.NotCompared, fmt.Sprintf("it has no %s=%s", p.Key, p.Old)
	case plan.Removed:
		return plan.NotCompared, fmt.Sprintf("it has no %s=%s", p.Key, p.New)
	}
	return status, note
}
