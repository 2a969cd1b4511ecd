package compare

import (
	"context"
	"slices"
	"strings"

	"github.com/boardbench/boardbench/internal/gate/git"
	"github.com/boardbench/boardbench/internal/gate/plan"
	"github.com/boardbench/boardbench/internal/gate/runner"
	"github.com/boardbench/boardbench/internal/gate/side"
	"github.com/boardbench/boardbench/internal/sys/seq"
)

// followRenames joins each added row with the removed one that it plainly is, moved or renamed.
func (e *Experiment) followRenames(ctx context.Context, rows []plan.Row) ([]plan.Row, error) {
	having := func(status plan.Status, s int) []plan.Row {
		return seq.Filter(rows, func(r plan.Row) bool { return r.Status == status && r.Sides[s].Package != nil })
	}
	removed, added := having(plan.Removed, side.Old), having(plan.Added, side.New)
	if len(removed) == 0 || len(added) == 0 {
		return rows, nil
	}
	moved, err := git.MovedTests(ctx, e.old.Root, e.current.Root)
	if err != nil {
		return nil, err
	}
	var matches [][2]plan.Row
	for _, old := range removed {
		for _, current := range added {
			if e.isSameBenchmark(old.Sides[side.Old], current.Sides[side.New], moved) {
				matches = append(matches, [2]plan.Row{old, current})
			}
		}
	}
	for i, match := range matches {
		old, joined := match[side.Old], match[side.New]
		competes := func(other [2]plan.Row) bool {
			return other[side.Old].ID == old.ID || other[side.New].ID == joined.ID
		}
		if slices.ContainsFunc(matches[:i], competes) || slices.ContainsFunc(matches[i+1:], competes) {
			continue
		}
		joined.Sides[side.Old], joined.Was = old.Sides[side.Old], &old.ID
		joined.Pairing = min(joined.Pairing, old.Pairing)
		joined.Status, joined.Note = plan.Compare(joined.Sides)
		rows[slices.IndexFunc(rows, func(r plan.Row) bool { return r.ID == joined.ID })] = joined
		rows = slices.DeleteFunc(rows, func(r plan.Row) bool { return r.ID == old.ID })
	}
	return rows, nil
}

// isSameBenchmark reports whether current is old in another package or under another name.
// moved has the old path of each test file that has moved.
func (e *Experiment) isSameBenchmark(old, current plan.Benchmark, moved map[string]string) bool {
	subName := func(b plan.Benchmark) string { return strings.TrimPrefix(b.Name, runner.Function(b.Name)) }
	if subName(old) != subName(current) || old.Procs != current.Procs {
		return false
	}
	before, after := e.declarationOf(old), e.declarationOf(current)
	sameFile := before.file == after.file || before.file == moved[after.file]
	if before.Name == after.Name {
		return sameFile || before.Code == after.Code
	}
	// Its code may differ only in the names of functions that the change replaces, its own among them.
	oldNames, newNames := e.declarationsIn(old.Package), e.declarationsIn(current.Package)
	isOnlyIn := func(name string, these, others map[string]declaration) bool {
		return these[name].Name != "" && others[name].Name == ""
	}
	correspond := func(a, b string) bool {
		return a == b || isOnlyIn(a, oldNames, newNames) && isOnlyIn(b, newNames, oldNames)
	}
	return sameFile && slices.EqualFunc(strings.Fields(before.Code), strings.Fields(after.Code), correspond)
}
