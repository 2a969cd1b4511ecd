package compare

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/boardbench/boardbench/internal/gate/plan"
	"github.com/boardbench/boardbench/internal/gate/runner"
	"github.com/boardbench/boardbench/internal/gate/side"
	"github.com/boardbench/boardbench/internal/gate/verdict"
)

// match makes one row of each two whose names differ only in p's values.
func (p Pair) match(rows []plan.Row) (paired []plan.Row, err error) {
	index := map[verdict.ID]int{}
	var values []string
	var failed []plan.Row
	for _, r := range rows {
		b := r.Sides[side.New]
		if r.Status == plan.Failed {
			failed = append(failed, r)
		}
		for part := range strings.SplitSeq(b.Name, "/") {
			value, hasKey := strings.CutPrefix(part, p.Key+"=")
			if hasKey && !slices.Contains(values, value) {
				values = append(values, value)
			}
			s := slices.Index([]string{p.Old, p.New}, value)
			if !hasKey || s < 0 {
				continue
			}
			id := verdict.ID{Package: r.Package, Name: strings.Replace(r.Name, "/"+part, fmt.Sprintf("/%s=%s,%s", p.Key, p.Old, p.New), 1)}
			if _, ok := index[id]; !ok {
				index[id] = len(paired)
				paired = append(paired, plan.Row{ID: id})
			}
			// Each side runs as if --bench had selected its value alone.
			b.Earlier = slices.DeleteFunc(slices.Clone(b.Earlier), func(name string) bool {
				return runner.Function(name) == name || strings.Contains(name, "/"+p.Key+"=")
			})
			b.EarlierRows, b.EarlierTook = index[id]+len(b.Earlier), 0
			row := &paired[index[id]]
			row.Sides[s], row.Method.Alone = b, cmp.Or(row.Method.Alone, r.Method.Alone)
		}
	}
	for _, wanted := range []string{p.Old, p.New} {
		switch {
		case len(failed) > 0: // they may be the ones that are asked for
		case len(values) == 0:
			return nil, fmt.Errorf("nothing matched: no benchmark has a part /%s=… in its name", p.Key)
		case !slices.Contains(values, wanted):
			return nil, fmt.Errorf("nothing matched: no benchmark has %s=%s: choose from %s", p.Key, wanted, strings.Join(values, ", "))
		}
	}
	for i := range paired {
		r := &paired[i]
		r.Status, r.Note = plan.Compare(r.Sides)
		if lacking, ok := map[plan.Status]string{plan.Added: p.Old, plan.Removed: p.New}[r.Status]; ok {
			r.Status, r.Note = plan.NotCompared, fmt.Sprintf("it has no %s=%s", p.Key, lacking)
		}
	}
	return append(paired, failed...), nil
}
