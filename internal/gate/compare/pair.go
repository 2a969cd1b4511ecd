package compare

import (
	"fmt"
	"slices"
	"strings"

	"github.com/boardbench/boardbench/internal/gate/roster"
	"github.com/boardbench/boardbench/internal/gate/verdict"
)

// match makes one row of each two whose names differ only in p's values.
func (p Pair) match(rows []*roster.Row) (paired []*roster.Row, err error) {
	byID := map[verdict.ID]*roster.Row{}
	var values []string
	for _, r := range rows {
		subject := r.Sides[roster.New]
		for part := range strings.SplitSeq(subject.Name, "/") {
			value, hasKey := strings.CutPrefix(part, p.Key+"=")
			if hasKey && !slices.Contains(values, value) {
				values = append(values, value)
			}
			side := slices.Index([]string{p.Old, p.New}, value)
			if !hasKey || side < 0 {
				continue
			}
			id := verdict.ID{Package: r.Package, Name: strings.Replace(r.Name, "/"+part, fmt.Sprintf("/%s=%s,%s", p.Key, p.Old, p.New), 1)}
			if byID[id] == nil {
				byID[id] = &roster.Row{Row: verdict.Row{ID: id}}
				paired = append(paired, byID[id])
			}
			byID[id].Sides[side], byID[id].Crowded = subject, byID[id].Crowded || r.Crowded
		}
	}
	for _, wanted := range []string{p.Old, p.New} {
		if len(values) == 0 {
			return nil, fmt.Errorf("nothing matched: no benchmark has a part /%s=… in its name", p.Key)
		} else if !slices.Contains(values, wanted) {
			return nil, fmt.Errorf("nothing matched: no benchmark has %s=%s: choose from %s", p.Key, wanted, strings.Join(values, ", "))
		}
	}
	for _, r := range paired {
		switch r.Verdict, r.Note = roster.Obstacle(r.Sides); r.Verdict {
		case verdict.Added:
			r.Verdict, r.Note = verdict.NotCompared, fmt.Sprintf("it has no %s=%s", p.Key, p.Old)
		case verdict.Removed:
			r.Verdict, r.Note = verdict.NotCompared, fmt.Sprintf("it has no %s=%s", p.Key, p.New)
		}
	}
	return paired, nil
}
