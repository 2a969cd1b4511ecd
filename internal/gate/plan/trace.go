package plan

import (
	"cmp"
	"slices"

	"github.com/boardbench/boardbench/internal/gate/probe"
	"github.com/boardbench/boardbench/internal/gate/reach"
	"github.com/boardbench/boardbench/internal/gate/runner"
)

// Watch returns job with the probe watching it. If change is not nil, the job is the new side's, and gets its traps.
func Watch(job runner.Job, change *reach.Change) runner.Job {
	job.Probe = probe.Request{Mode: probe.Watch}
	if change != nil {
		job.Probe.Traps = change.Traps
	}
	return job
}

// A Trace says where a watched run of the new side met a change.
type Trace struct {
	report runner.Report
	met    map[string]Met  // by the benchmark whose own code met it
	later  map[string]bool // the benchmarks that ran after something was met
}

// Met is what a run has met of a change. It may be empty, if that is not known.
type Met struct {
	Code  string // a function or a variable
	Files []string
}

// String names one thing that was met.
func (m Met) String() string {
	if m.Code == "" && len(m.Files) > 0 {
		return m.Files[0]
	}
	return m.Code
}

func (m Met) and(other Met) Met {
	return Met{cmp.Or(m.Code, other.Code), slices.Compact(slices.Sorted(slices.Values(slices.Concat(m.Files, other.Files))))}
}

// NewTrace reads a run's activities. Without a change, the trace is empty.
func NewTrace(change *reach.Change, report runner.Report) Trace {
	t := Trace{report: report, met: map[string]Met{}, later: map[string]bool{}}
	if change == nil {
		return t
	}
	if !report.Watched && change.NeedsWatching() {
		t.met[""] = Met{}
	}
	for _, activity := range report.Activities {
		t.later[activity.Benchmark] = len(t.met) > 0
		if code, files := change.MetBy(activity); code != "" || len(files) > 0 {
			t.met[activity.Benchmark] = t.met[activity.Benchmark].and(Met{code, files})
		}
	}
	return t
}

// Met reports whether a benchmark, or the code around it, met the change.
func (t Trace) Met(benchmark string) (all Met, ok bool) {
	for _, name := range withParents(benchmark, t.report) {
		if met, has := t.met[name]; has {
			all, ok = all.and(met), true
		}
	}
	return all, ok
}

// withParents returns a benchmark's name, those of its parents, and "" for the code outside all benchmarks.
// A name that has a result in report is no parent, though another may start with it.
func withParents(name string, report runner.Report) []string {
	parents := slices.DeleteFunc(runner.Starts(name), func(start string) bool {
		_, isRow := report.Result(start)
		return isRow
	})
	return slices.Concat([]string{name}, parents, []string{""})
}

func wroteFiles(report runner.Report, benchmark string) bool {
	return slices.ContainsFunc(report.Activities, func(a probe.Activity) bool {
		return a.Wrote && slices.Contains(withParents(benchmark, report), a.Benchmark)
	})
}
