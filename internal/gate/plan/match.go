package plan

import (
	"cmp"
	"context"
	"fmt"
	"math"
	"slices"
	"strings"

	"golang.org/x/perf/benchfmt"

	"github.com/boardbench/boardbench/internal/benchfile"
	"github.com/boardbench/boardbench/internal/gate/build"
	"github.com/boardbench/boardbench/internal/gate/probe"
	"github.com/boardbench/boardbench/internal/gate/runner"
	"github.com/boardbench/boardbench/internal/gate/side"
	"github.com/boardbench/boardbench/internal/gate/verdict"
	"github.com/boardbench/boardbench/internal/sys/seq"
)

// match returns a row for each name that either side ran, and for each function that gave no result.
func (l *listing) match() (rows []Row) {
	benchmarks := [2][]Benchmark{l.benchmarks(side.Old), l.benchmarks(side.New)}
	trace := NewTrace(l.Change, l.reports[side.New])
	untouched := l.isUntouched()
	for _, f := range seq.DistinctBy(slices.Concat(l.Funcs[side.New], l.Funcs[side.Old]), build.Func.CompiledName) {
		matched := l.matchFunction(f, benchmarks)
		withoutResult := l.failedWithoutRow(f, matched)
		if len(matched) == 0 && len(withoutResult) == 0 && l.Whole(f) {
			withoutResult = []string{f.CompiledName()}
		}
		for _, r := range matched {
			name := cmp.Or(r.Sides[side.New].Name, r.Sides[side.Old].Name)
			r = l.classify(r, trace, untouched)
			rows = append(rows, l.explainAbsence(r, name))
		}
		for _, name := range withoutResult {
			r := Row{ID: l.id(f, name), Status: NotCompared, Note: "it was skipped, or gave no result"}
			rows = append(rows, l.explainAbsence(r, name))
		}
	}
	return rows
}

// failedWithoutRow returns the failed benchmarks of f that no row in matched represents.
func (l *listing) failedWithoutRow(f build.Func, matched []Row) (names []string) {
	for s := range l.failures {
		for _, name := range l.failing(s) {
			if name == "" && slices.Contains(l.Funcs[s], f) {
				name = f.CompiledName()
			}
			if runner.Function(name) != f.CompiledName() || slices.Contains(names, name) {
				continue
			}
			if !slices.ContainsFunc(matched, func(r Row) bool { return l.represents(r, s, name) }) {
				names = append(names, name)
			}
		}
	}
	return names
}

// represents reports whether r accounts for the named benchmark's failure on side s.
// It does if it is that benchmark, or if it is missing on side s and is at or below that name on the other side.
func (l *listing) represents(r Row, s int, name string) bool {
	if r.Sides[s].Name == name {
		return true
	}
	other := 1 - s
	return r.Sides[s].Package == nil && slices.Contains(withParents(r.Sides[other].Name, l.reports[other]), name)
}

// explainAbsence returns r with the failure or the skip, if any, that explains why a side is missing.
func (l *listing) explainAbsence(r Row, name string) Row {
	if r.Sides[side.Old].Package != nil && r.Sides[side.New].Package != nil {
		return r
	}
	isItsFunc := func(f build.Func) bool { return f.CompiledName() == runner.Function(name) }
	var errs [2]error
	var hasFunc [2]bool
	for s := range errs {
		hasFunc[s] = slices.ContainsFunc(l.Funcs[s], isItsFunc)
		if hasFunc[s] && r.Sides[s].Package == nil {
			errs[s], _ = lookUp(l.failures[s], name, l.reports[1-s])
		}
	}
	switch note, message := l.skipNote(name); {
	case !hasFunc[side.New] && errs[side.Old] != nil:
		r.Status = Removed
		r.Note = ""
	case errs != [2]error{}:
		return r.WithFailure(errs)
	case note != "" && hasFunc[side.New]:
		r.Status = NotCompared
		r.Note = note
		r.SkipMessage = message
	}
	return r
}

// matchFunction pairs the two sides' benchmarks of f by name.
func (l *listing) matchFunction(f build.Func, benchmarks [2][]Benchmark) (rows []Row) {
	index := map[string]int{}
	for _, s := range []int{side.New, side.Old} {
		for _, b := range benchmarks[s] {
			if runner.Function(b.Name) != f.CompiledName() {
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

// id returns the ID of a benchmark of f, given the name that the binary uses for it.
func (l *listing) id(f build.Func, compiled string) verdict.ID {
	subName := strings.TrimPrefix(compiled, f.CompiledName())
	id := verdict.ID{
		Package: cmp.Or(l.Sides[side.New], l.Sides[side.Old]).ImportPath,
		Name:    strings.TrimPrefix(f.Name, "Benchmark") + subName + l.Suffix,
	}
	if f.CompiledName() != f.Name {
		id.Package += "_test"
	}
	return id
}

// classify returns r with the status that the listing supports.
func (l *listing) classify(r Row, trace Trace, untouched bool) Row {
	if untouched {
		r.Status = Untouched
		return r
	}
	r.Status, r.Note = Compare(r.Sides)
	if r.pairsInMemory() > 0 && l.canPair(side.Old, r) && l.canPair(side.New, r) {
		r.Pairing = probe.OneCPU
	}
	if r.Status != Touched {
		return r
	}
	hit, reached := trace.Reached(r.Sides[side.New].Name)
	r.TouchedBy = cmp.Or(hit.String(), l.TouchedBy)
	r.Files = hit.Files
	switch {
	case l.Change == nil || reached || l.TouchedBy != "":
	case r.heapsDiffer():
		r.TouchedBy = "the size of the heap"
	default:
		r.Status = NotReached
	}
	return r
}

// heapsDiffer reports whether code that ran before r left so different a heap that it is collected at another pace.
func (r Row) heapsDiffer() bool {
	const noticeableShare, minBytes = 0.1, 2 << 20 // the collector takes any smaller heap for this size
	old, current := r.Sides[side.Old].First.Values[probe.Live], r.Sides[side.New].First.Values[probe.Live]
	return math.Abs(current-old) > max(noticeableShare*old, minBytes)
}

// canPair reports whether side s of r can run beside another process. It can if it is missing, as with --pair.
func (l *listing) canPair(s int, r Row) bool {
	b := r.Sides[s]
	return b.Package == nil || b.Package.Toolchain.HasProbe() && !WroteFiles(l.reports[s], b.Name)
}

// Compare returns Touched if two benchmarks can be compared, and otherwise a status and a note.
func Compare(sides [2]Benchmark) (Status, string) {
	old, current := sides[side.Old], sides[side.New]
	switch {
	case old.Package == nil:
		return Added, ""
	case current.Package == nil:
		return Removed, ""
	}
	if before, after := old.workloadHash(), current.workloadHash(); before != after {
		return NotCompared, verdict.WorkloadMismatchNote(before, after)
	}
	if old.First.Ns() <= 0 || current.First.Ns() <= 0 {
		return NotCompared, "it reports no time per op"
	}
	return Touched, ""
}

// workloadHash returns the hash that b's binary printed for the workload in b's name, or "".
func (b Benchmark) workloadHash() string {
	// The added GOMAXPROCS suffix keeps a name's own trailing digits from being read as one.
	workload := benchfile.Part(benchfmt.Name(b.Name+"-1"), "workload")
	return b.Settings[benchfile.WorkloadKey(workload)]
}

// markUnstableNames lists the new side again if some rows appear added and others removed.
// A name that does not recur contains something like a port number. All such rows
// of a function, on both sides, are replaced by a single UnstableName row.
func (p *Planner) markUnstableNames(ctx context.Context, l *listing, rows []Row) ([]Row, error) {
	if !slices.ContainsFunc(rows, Is(Added)) || !slices.ContainsFunc(rows, Is(Removed)) {
		return rows, nil
	}
	rerun, err := p.Runner.Run(ctx, l.job(side.New, p.CPUs[0]))
	if runner.Retryable(err) {
		return rows, nil // an intermittent failure, which sampling will report
	}
	var kept []Row
	unstable := map[verdict.ID]bool{}
	for _, r := range rows {
		function := verdict.ID{Package: r.Package, Name: runner.Function(r.Name) + "/*" + l.Suffix}
		_, recurs := rerun.Result(r.Sides[side.New].Name)
		vanished := r.Status == Added && !recurs
		if unstable[function] && (vanished || r.Status == Removed) {
			continue
		}
		if vanished {
			unstable[function] = true
			r.Note = fmt.Sprintf("names such as %s differ from run to run, so the sides cannot be matched: "+
				"leave ports, times and temporary paths out of them, or give --skip", r.Name)
			r.ID = function
			r.Status = UnstableName
		}
		kept = append(kept, r)
	}
	return kept, err
}
