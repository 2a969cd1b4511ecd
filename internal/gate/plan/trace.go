package plan

import (
	"cmp"
	"slices"
	"strings"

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
	met   map[string]string // a function or a file, by the benchmark whose own code met it
	later map[string]bool   // the benchmarks that ran after something was met
}

// NewTrace reads a run's activities. Without a change, the trace is empty.
func NewTrace(change *reach.Change, report runner.Report) Trace {
	t := Trace{met: map[string]string{}, later: map[string]bool{}}
	if change == nil {
		return t
	}
	if !report.Watched && change.NeedsWatching() {
		t.met[""] = ""
	}
	for _, activity := range report.Activities {
		t.later[activity.Benchmark] = len(t.met) > 0
		if what := change.MetBy(activity); what != "" {
			t.met[activity.Benchmark] = cmp.Or(t.met[activity.Benchmark], what)
		}
	}
	return t
}

// Met reports whether a benchmark, or the code around it, met the change, and what it met if that is known.
func (t Trace) Met(benchmark string) (what string, met bool) {
	for _, name := range withParents(benchmark) {
		if what, met := t.met[name]; met {
			return what, true
		}
	}
	return "", false
}

// withParents returns a benchmark's name, those of its parents, and "" for the code outside all benchmarks.
func withParents(name string) (names []string) {
	for name != "" {
		names = append(names, name)
		name = name[:max(strings.LastIndex(name, "/"), 0)]
	}
	return append(names, "")
}

func wroteFiles(report runner.Report, benchmark string) bool {
	return slices.ContainsFunc(report.Activities, func(a probe.Activity) bool {
		return a.Wrote && slices.Contains(withParents(benchmark), a.Benchmark)
	})
}
