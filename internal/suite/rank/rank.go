// Package rank ranks the implementations on each workload.
package rank

import (
	"cmp"
	"slices"

	"golang.org/x/perf/benchfmt"

	"github.com/boardbench/boardbench/internal/benchfile"
	"github.com/boardbench/boardbench/internal/suite"
	"github.com/boardbench/boardbench/internal/sys/seq"
)

// A Ranking is the implementations on one workload, fastest first.
type Ranking struct {
	Subject
	Hash      string   `json:"hash"`
	Work      float64  `json:"work_per_case"`
	WorkUnit  string   `json:"work_unit"`
	Baseline  string   `json:"baseline"`             // the entry that speed-ups are relative to
	IdleShare *float64 `json:"idle_share,omitempty"` // see suite.IdleShareUnit; nil if not measured
	Entries   []Entry  `json:"implementations"`
}

// Entry returns the entry with the given Label, or nil.
func (r Ranking) Entry(label string) *Entry {
	if i := slices.IndexFunc(r.Entries, func(e Entry) bool { return e.Label() == label }); i >= 0 {
		return &r.Entries[i]
	}
	return nil
}

// Rank ranks results, which must all have a positive ns/case and come from one machine.
// On a workload that lacks the baseline, the first row is used instead.
func Rank(results []*benchfmt.Result, baseline string) []Ranking {
	return seq.Map(ByWorkload(results), func(group []*benchfmt.Result) Ranking { return NewRanking(group, baseline) })
}

// NewRanking is like Rank, for the results of a single input.
func NewRanking(results []*benchfmt.Result, baseline string) Ranking {
	first := results[0]
	r := Ranking{
		Subject:   SubjectOf(first),
		Hash:      benchfile.WorkloadHash(first),
		IdleShare: benchfile.Median(results, suite.IdleShareUnit),
		Entries:   seq.Map(benchfile.GroupBy(results, ByLabel), NewEntry),
	}
	for _, unit := range []string{"states", "turns"} {
		if work, ok := benchfile.Summarize(results, unit+"/case"); ok {
			r.Work = work.Median
			r.WorkUnit = unit
		}
	}
	r.setSpeedups(baseline)
	slices.SortStableFunc(r.Entries, func(a, b Entry) int { return cmp.Compare(a.Time.Median, b.Time.Median) })
	r.MarkTies()
	return r
}

// Speedups returns the speed-ups of all entries but the baseline.
func (r Ranking) Speedups() (all []benchfile.Summary) {
	for _, e := range r.Entries {
		if e.Label() != r.Baseline {
			all = append(all, *e.Speedup)
		}
	}
	return all
}

// setSpeedups sets r.Baseline and each entry's Speedup. The baseline is the entry with the given label,
// or else a variant of that implementation, or else the first entry.
func (r *Ranking) setSpeedups(baseline string) {
	base := slices.IndexFunc(r.Entries, func(e Entry) bool { return e.Label() == baseline })
	if base < 0 {
		base = max(slices.IndexFunc(r.Entries, func(e Entry) bool { return e.Impl == baseline }), 0)
	}
	r.Baseline = r.Entries[base].Label()
	for i, e := range r.Entries {
		r.Entries[i].Speedup = new(e.SpeedupOver(r.Entries[base]))
	}
	r.Entries[base].Speedup = &benchfile.Summary{Median: 1, Interval: &benchfile.Interval{Low: 1, High: 1}}
}

// MarkTies sets TiedWith on each entry that is not surely slower than the one above it.
func (r *Ranking) MarkTies() {
	for i, e := range r.Entries {
		r.Entries[i].TiedWith = ""
		if i > 0 && !r.Entries[i-1].IsFasterThan(e) {
			r.Entries[i].TiedWith = r.Entries[i-1].Label()
		}
	}
}
