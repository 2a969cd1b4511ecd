package plan

import (
	"cmp"
	"slices"

	"github.com/boardbench/boardbench/internal/gate/probe"
	"github.com/boardbench/boardbench/internal/gate/reach"
	"github.com/boardbench/boardbench/internal/gate/runner"
	"github.com/boardbench/boardbench/internal/gate/side"
	"github.com/boardbench/boardbench/internal/sys/seq"
)

// Watch returns the job of side s with a log of its activities. The new side gets the traps of change, if any.
func Watch(job runner.Job, s int, change *reach.Change) runner.Job {
	job.Watch = new(probe.Traps)
	if s == side.New && change != nil {
		job.Watch = &change.Traps
	}
	return job
}

// A Trace records which benchmarks reached a change in a watched run of the new side.
type Trace struct {
	report runner.Report
	hits   map[string]Hit // by the benchmark whose own code reached the change
	// ranAfterHit has an entry for each benchmark that started, which is true if a hit came before it.
	ranAfterHit map[string]bool
}

// A Hit is the part of a change that a run reached. It is empty if that is not known.
type Hit struct {
	Code  string // a function or a variable
	Files []string
}

// String names the code that was reached, or else one of the files.
func (h Hit) String() string {
	if h.Code == "" && len(h.Files) > 0 {
		return h.Files[0]
	}
	return h.Code
}

// Merge returns the first Code that is set, and the sorted union of the files.
func (h Hit) Merge(other Hit) Hit {
	return Hit{Code: cmp.Or(h.Code, other.Code), Files: seq.Union(h.Files, other.Files)}
}

// NewTrace builds a trace from a run's activities. If change is nil, the trace is empty.
func NewTrace(change *reach.Change, report runner.Report) Trace {
	t := Trace{report: report, hits: map[string]Hit{}, ranAfterHit: map[string]bool{}}
	if change == nil {
		return t
	}
	if !report.Watched && change.NeedsWatching() {
		t.hits[""] = Hit{} // without a log, assume that every benchmark reached the change
	}
	for _, activity := range report.Activities {
		name := activity.Benchmark
		t.ranAfterHit[name] = len(t.hits) > 0
		if code, files := change.ReachedBy(activity); code != "" || len(files) > 0 {
			t.hits[name] = t.hits[name].Merge(Hit{Code: code, Files: files})
		}
	}
	return t
}

// Reached reports whether a benchmark, its parents or the code outside all benchmarks reached the change.
func (t Trace) Reached(benchmark string) (merged Hit, reached bool) {
	for _, name := range withParents(benchmark, t.report) {
		if hit, ok := t.hits[name]; ok {
			merged = merged.Merge(hit)
			reached = true
		}
	}
	return merged, reached
}

// withParents returns a benchmark's name, those of its parents, and "" for the code outside all benchmarks.
// A prefix that has its own result in report is a separate row, not a parent.
func withParents(name string, report runner.Report) []string {
	parents := slices.DeleteFunc(runner.Prefixes(name), func(prefix string) bool {
		_, isRow := report.Result(prefix)
		return isRow
	})
	return slices.Concat([]string{name}, parents, []string{""})
}

// WroteFiles reports whether a benchmark, its parents or the code outside all benchmarks wrote shared files.
func WroteFiles(report runner.Report, benchmark string) bool {
	return slices.ContainsFunc(report.Activities, func(a probe.Activity) bool {
		return a.Wrote && slices.Contains(withParents(benchmark, report), a.Benchmark)
	})
}
