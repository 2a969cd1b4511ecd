package roster

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"golang.org/x/perf/benchfmt"

	"github.com/boardbench/boardbench/internal/benchfile"
	"github.com/boardbench/boardbench/internal/gate/sample"
	"github.com/boardbench/boardbench/internal/gate/verdict"
)

// match makes g's rows from the benchmarks that each side ran.
func (s *Finder) match(g *group, subjects [2][]sample.Subject, untouched bool) {
	g.rows = nil
	byName := map[string]*Row{}
	for _, side := range []int{New, Old} {
		for _, subject := range subjects[side] {
			if byName[subject.Name] == nil {
				byName[subject.Name] = &Row{Row: verdict.Row{ID: s.id(g, subject.Name)}, Crowded: g.failed && !g.trapped}
				g.rows = append(g.rows, byName[subject.Name])
			}
			byName[subject.Name].Sides[side] = subject
		}
	}
	for _, r := range g.rows {
		if r.Verdict, r.Note = Obstacle(r.Sides); untouched {
			r.Verdict, r.Untouched, r.Note = verdict.Same, true, ""
		}
	}
	if len(g.rows) == 0 && s.asksForAllOf(g) {
		g.rows = []*Row{{Row: verdict.Row{ID: s.id(g, g.function.Compiled()), Verdict: verdict.NotCompared, Note: "it was skipped, or gave no result"}}}
	}
}

// asksForAllOf reports whether g can lack results only by its own doing.
func (s *Finder) asksForAllOf(g *group) bool {
	skips := slices.ContainsFunc(s.Flags, func(flag string) bool { return strings.Contains(flag, "-test.skip") })
	return s.Bench.Matches(g.function.Name) && !skips
}

func (s *Finder) id(g *group, compiled string) verdict.ID {
	id := verdict.ID{
		Package: cmp.Or(g.Sides[New], g.Sides[Old]).ImportPath,
		Name:    strings.TrimPrefix(g.function.Name, "Benchmark") + strings.TrimPrefix(compiled, g.function.Compiled()),
	}
	if g.function.Renamed {
		id.Package += "_test"
	}
	if len(s.Procs) > 1 && g.procs > 1 {
		id.Name += fmt.Sprint("-", g.procs)
	}
	return id
}

// Obstacle returns the verdict and the note on sides that cannot be compared, or nothing.
func Obstacle(sides [2]sample.Subject) (verdict.Verdict, string) {
	switch {
	case sides[Old].Package == nil:
		return verdict.Added, ""
	case sides[New].Package == nil:
		return verdict.Removed, ""
	}
	hash := func(s sample.Subject) string {
		return s.Settings[benchfile.WorkloadKey(benchfile.Part(benchfmt.Name(s.Name+"-1"), "workload"))]
	}
	if before, after := hash(sides[Old]), hash(sides[New]); before != after {
		return verdict.NotCompared, verdict.OtherWork(before, after)
	}
	if sample.Figures(sides[Old].First).Ns <= 0 || sample.Figures(sides[New].First).Ns <= 0 {
		return verdict.NotCompared, "it reports no time per op"
	}
	return "", ""
}
