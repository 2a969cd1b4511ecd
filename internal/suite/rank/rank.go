// Package rank ranks the implementations on each workload.
package rank

import (
	"cmp"
	"slices"
	"strings"

	"golang.org/x/perf/benchfmt"

	"github.com/boardbench/boardbench/internal/benchfile"
	"github.com/boardbench/boardbench/internal/suite"
)

// A Ranking is the implementations on one workload, fastest first.
type Ranking struct {
	Puzzle    string   `json:"puzzle"`
	Workload  string   `json:"workload"`
	Hash      string   `json:"hash"`
	Work      float64  `json:"work_per_case"`
	WorkUnit  string   `json:"work_unit"`
	Baseline  string   `json:"baseline"`             // the entry that speed-ups are relative to
	IdleShare *float64 `json:"idle_share,omitempty"` // see suite.IdleShareUnit; nil if not measured
	Entries   []Entry  `json:"implementations"`
}

// TitleOf names r's puzzle and workload, as in "shark/live".
func TitleOf(r *benchfmt.Result) string {
	return PuzzleOf(r) + "/" + benchfile.Part(r.Name, "workload")
}

// Title names r's puzzle and workload.
func (r Ranking) Title() string { return r.Puzzle + "/" + r.Workload }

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
	var rankings []Ranking
	for _, group := range benchfile.GroupBy(results, ".name,/workload") {
		rankings = append(rankings, NewRanking(group, baseline))
	}
	return rankings
}

// NewRanking is like Rank, for the results of a single input.
func NewRanking(results []*benchfmt.Result, baseline string) Ranking {
	first := results[0]
	r := Ranking{
		Puzzle:    PuzzleOf(first),
		Workload:  benchfile.Part(first.Name, "workload"),
		Hash:      benchfile.WorkloadHash(first),
		IdleShare: benchfile.Median(results, suite.IdleShareUnit),
	}
	for _, unit := range []string{"states", "turns"} {
		if work, ok := benchfile.Summarize(results, unit+"/case"); ok {
			r.Work = work.Median
			r.WorkUnit = unit
		}
	}
	for _, samples := range benchfile.GroupBy(results, ByLabel) {
		r.Entries = append(r.Entries, NewEntry(samples))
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

// PuzzleOf returns the puzzle in the name of one of the suite's benchmarks, or "".
func PuzzleOf(r *benchfmt.Result) string {
	for _, prefix := range []string{"Shark", "Stacks"} {
		if strings.HasPrefix(r.Name.String(), prefix) {
			return strings.ToLower(prefix)
		}
	}
	return ""
}

// setSpeedups sets r.Baseline and each entry's Speedup. The baseline is the entry with the given label,
// or else a variant of that implementation, or else the first entry.
func (r *Ranking) setSpeedups(baseline string) {
	base := slices.IndexFunc(r.Entries, func(e Entry) bool { return e.Label() == baseline })
	if base < 0 {
		base = slices.IndexFunc(r.Entries, func(e Entry) bool { return e.Impl == baseline })
	}
	if base < 0 {
		base = 0
	}
	r.Baseline = r.Entries[base].Label()
	for i, e := range r.Entries {
		r.Entries[i].Speedup = new(e.SpeedupOver(r.Entries[base]))
	}
	r.Entries[base].Speedup = &benchfile.Summary{Median: 1, Interval: &benchfile.Interval{Low: 1, High: 1}}
}

// MarkTies sets TiedWith on each entry that is not surely slower than the one above it.
func (r *Ranking) MarkTies() {
	r.Entries[0].TiedWith = ""
	for i := 1; i < len(r.Entries); i++ {
		above := r.Entries[i-1]
		e := &r.Entries[i]
		e.TiedWith = ""
		if !above.IsFasterThan(*e) {
			e.TiedWith = above.Label()
		}
	}
}
