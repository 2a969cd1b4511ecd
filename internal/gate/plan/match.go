package plan

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	"golang.org/x/perf/benchfmt"

	"github.com/boardbench/boardbench/internal/benchfile"
	"github.com/boardbench/boardbench/internal/gate/build"
	"github.com/boardbench/boardbench/internal/gate/runner"
	"github.com/boardbench/boardbench/internal/gate/side"
	"github.com/boardbench/boardbench/internal/gate/verdict"
)

// match makes a row of each name that either side ran, and of each function that gave no result.
func (l *listing) match() (rows []Row) {
	benchmarks := [2][]Benchmark{l.benchmarks(side.Old), l.benchmarks(side.New)}
	trace, untouched := NewTrace(l.Change, l.reports[side.New]), l.isUntouched()
	var seen []string
	for _, f := range slices.Concat(l.Funcs[side.New], l.Funcs[side.Old]) {
		if slices.Contains(seen, f.Compiled()) {
			continue
		}
		seen = append(seen, f.Compiled())
		matched := l.matchFunction(f, benchmarks)
		names := l.failedWithoutRow(f, matched)
		if len(matched)+len(names) == 0 && l.Whole(f) {
			names = []string{f.Compiled()}
		}
		for _, r := range matched {
			name := cmp.Or(r.Sides[side.New].Name, r.Sides[side.Old].Name)
			rows = append(rows, l.explainAbsence(l.classify(r, trace, untouched), name))
		}
		for _, name := range names {
			rows = append(rows, l.explainAbsence(Row{ID: l.id(f, name), Status: NotCompared, Note: "it was skipped, or gave no result"}, name))
		}
	}
	return rows
}

// failedWithoutRow returns the benchmarks of f that failed, and for which no row of matched stands.
func (l *listing) failedWithoutRow(f build.Func, matched []Row) (names []string) {
	for s := range l.failures {
		for _, name := range l.failing(s) {
			if name == "" && slices.Contains(l.Funcs[s], f) {
				name = f.Compiled()
			}
			standsFor := func(r Row) bool {
				return r.Sides[s].Name == name || r.Sides[s].Package == nil && slices.Contains(withParents(r.Sides[1-s].Name, l.reports[1-s]), name)
			}
			if runner.Function(name) == f.Compiled() && !slices.ContainsFunc(matched, standsFor) && !slices.Contains(names, name) {
				names = append(names, name)
			}
		}
	}
	return names
}

// explainAbsence gives a row that lacks a side the failure or the skip that is the cause, if there is one.
func (l *listing) explainAbsence(r Row, name string) Row {
	var errs [2]error
	var has [2]bool
	for s := range errs {
		has[s] = slices.ContainsFunc(l.Funcs[s], func(f build.Func) bool { return f.Compiled() == runner.Function(name) })
		if has[s] && r.Sides[s].Package == nil {
			errs[s], _ = lookUp(l.failures[s], name, l.reports[1-s])
		}
	}
	switch note := l.skipNote(name); {
	case r.Sides[side.Old].Package != nil && r.Sides[side.New].Package != nil:
	case !has[side.New] && errs[side.Old] != nil:
		r.Status, r.Note = Removed, ""
	case errs != [2]error{}:
		return r.WithFailure(errs)
	case note != "" && has[side.New]:
		r.Status, r.Note = NotCompared, note
	}
	return r
}

func (l *listing) matchFunction(f build.Func, benchmarks [2][]Benchmark) (rows []Row) {
	index := map[string]int{}
	for _, s := range []int{side.New, side.Old} {
		for _, b := range benchmarks[s] {
			if runner.Function(b.Name) != f.Compiled() {
				continue
			}
			if _, ok := index[b.Name]; !ok {
				index[b.Name] = len(rows)
				rows = append(rows, Row{ID: l.id(f, b.Name), Change: l.Change})
			}
			rows[index[b.Name]].Sides[s] = b
		}
	}
	return rows
}

func (l *listing) id(f build.Func, compiled string) verdict.ID {
	id := verdict.ID{
		Package: cmp.Or(l.Sides[side.New], l.Sides[side.Old]).ImportPath,
		Name:    strings.TrimPrefix(f.Name, "Benchmark") + strings.TrimPrefix(compiled, f.Compiled()) + l.Suffix,
	}
	if f.Compiled() != f.Name {
		id.Package += "_test"
	}
	return id
}

func (l *listing) classify(r Row, trace Trace, untouched bool) Row {
	if untouched {
		r.Status = Untouched
		return r
	}
	r.Status, r.Note = Compare(r.Sides)
	name := r.Sides[side.New].Name
	if wroteFiles(l.reports[side.Old], name) || wroteFiles(l.reports[side.New], name) {
		r.Method.Alone = WritesFiles
	}
	met, ok := trace.Met(name)
	if r.Status == Touched {
		r.TouchedBy, r.Files = cmp.Or(l.TouchedBy, met.String()), met.Files
	}
	if r.Status == Touched && l.Change != nil && !ok {
		r.Status = NotReached
	}
	return r
}

// Compare returns Touched if two benchmarks can be compared, and otherwise a status and a note.
func Compare(sides [2]Benchmark) (Status, string) {
	switch {
	case sides[side.Old].Package == nil:
		return Added, ""
	case sides[side.New].Package == nil:
		return Removed, ""
	}
	hash := func(b Benchmark) string {
		return b.Settings[benchfile.WorkloadKey(benchfile.Part(benchfmt.Name(b.Name+"-1"), "workload"))]
	}
	if before, after := hash(sides[side.Old]), hash(sides[side.New]); before != after {
		return NotCompared, verdict.OtherWork(before, after)
	}
	if sides[side.Old].First.Ns() <= 0 || sides[side.New].First.Ns() <= 0 {
		return NotCompared, "it reports no time per op"
	}
	return Touched, ""
}

// markUnstableNames lists the new side again if rows seem both added and removed. A name that does not
// come back holds a port, say. One row stands for all such rows of a function, on both sides.
func (p *Planner) markUnstableNames(ctx context.Context, l listing, rows []Row) ([]Row, error) {
	has := func(status Status) bool {
		return slices.ContainsFunc(rows, func(r Row) bool { return r.Status == status })
	}
	if !has(Added) || !has(Removed) {
		return rows, nil
	}
	again, err := p.Runner.Run(ctx, l.job(side.New, p.CPUs[0]))
	if runner.Failed(err) {
		return rows, nil // it fails now and then, which is for sampling to report
	}
	var kept []Row
	unstable := map[verdict.ID]bool{}
	for _, r := range rows {
		function := verdict.ID{Package: r.Package, Name: runner.Function(r.Name) + "/*" + l.Suffix}
		_, cameBack := again.Result(r.Sides[side.New].Name)
		vanished := r.Status == Added && !cameBack
		switch {
		case vanished && !unstable[function]:
			unstable[function] = true
			r.ID, r.Status, r.Note = function, UnstableName, fmt.Sprintf("names such as %s differ from run to run, so the sides cannot be matched: "+
				"leave ports, times and temporary paths out of them, or give --skip", r.Name)
			kept = append(kept, r)
		case !vanished && (r.Status != Removed || !unstable[function]):
			kept = append(kept, r)
		}
	}
	return kept, err
}
