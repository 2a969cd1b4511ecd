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
	Baseline  string   `json:"baseline"`             // of the speed-ups
	IdleShare *float64 `json:"idle_share,omitempty"` // as suite.IdleShareUnit; nil if not measured
	Entries   []Entry  `json:"implementations"`
}

// An Entry is one implementation's place in a Ranking.
type Entry struct {
	Impl        string             `json:"name"`
	Variant     string             `json:"variant,omitempty"` // how it was built, if not plainly
	Samples     int                `json:"samples"`
	Time        benchfile.Summary  `json:"ns_per_case"`
	Speedup     *benchfile.Summary `json:"speedup"`
	Allocs      *float64           `json:"allocs_per_case"` // nil if not measured
	Bytes       *float64           `json:"bytes_per_case"`
	Held        *float64           `json:"held_bytes"`
	Peak        *float64           `json:"peak_bytes"`
	Collections *float64           `json:"collections_per_case"`
	Collector   *float64           `json:"gc_ns_per_case"`
	HitRate     *float64           `json:"hits_per_lookup,omitempty"`
	TiedWith    string             `json:"tied_with,omitempty"` // the entry above, if the two cannot be told apart

	times, busyTimes []float64 // in the order of their rounds
}

// Label names e's implementation and variant.
func (e Entry) Label() string {
	if e.Variant != "" {
		return e.Impl + "+" + e.Variant
	}
	return e.Impl
}

// ByLabel groups results by their LabelOf.
const ByLabel = "/impl,/step,variant"

// LabelOf returns the Label of the entry that r belongs to.
func LabelOf(r *benchfmt.Result) string {
	return Entry{Impl: solverOf(r), Variant: r.GetConfig("variant")}.Label()
}

func solverOf(r *benchfmt.Result) string {
	return cmp.Or(benchfile.Part(r.Name, "impl"), benchfile.Part(r.Name, "step"))
}

// TitleOf names r's puzzle and workload, as in "shark/live".
func TitleOf(r *benchfmt.Result) string {
	return PuzzleOf(r) + "/" + benchfile.Part(r.Name, "workload")
}

// Title names r's puzzle and workload.
func (r Ranking) Title() string { return r.Puzzle + "/" + r.Workload }

// Entry returns the entry with that Label, or nil.
func (r Ranking) Entry(label string) *Entry {
	if i := slices.IndexFunc(r.Entries, func(e Entry) bool { return e.Label() == label }); i >= 0 {
		return &r.Entries[i]
	}
	return nil
}

// Rank ranks results, which must all have a positive ns/case and come from one machine.
// On a workload that lacks the baseline, its first row stands in.
func Rank(results []*benchfmt.Result, baseline string) []Ranking {
	var rankings []Ranking
	for _, group := range benchfile.GroupBy(results, ".name,/workload") {
		rankings = append(rankings, Of(group, baseline))
	}
	return rankings
}

// Of is Rank for the results of one input.
func Of(results []*benchfmt.Result, baseline string) Ranking {
	first := results[0]
	r := Ranking{
		Puzzle: PuzzleOf(first), Workload: benchfile.Part(first.Name, "workload"), Hash: benchfile.WorkloadHash(first),
		IdleShare: benchfile.Median(results, suite.IdleShareUnit),
	}
	for _, unit := range []string{"states", "turns"} {
		if work, ok := benchfile.Summarize(results, unit+"/case"); ok {
			r.Work, r.WorkUnit = work.Median, unit
		}
	}
	for _, samples := range benchfile.GroupBy(results, ByLabel) {
		r.Entries = append(r.Entries, NewEntry(samples))
	}
	r.compareWith(baseline)
	slices.SortStableFunc(r.Entries, func(a, b Entry) int { return cmp.Compare(a.Time.Median, b.Time.Median) })
	r.MarkTies()
	return r
}

// Speedups returns those of all entries but the baseline.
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

// NewEntry summarises one row's samples. It has no Speedup yet.
func NewEntry(samples []*benchfmt.Result) Entry {
	median := func(unit string) *float64 { return benchfile.Median(samples, unit) }
	e := Entry{
		Impl: solverOf(samples[0]), Variant: samples[0].GetConfig("variant"), Samples: len(samples),
		Allocs: median("allocs/case"), Held: median(suite.HeldUnit), Peak: median(suite.PeakUnit),
		Collections: median(suite.CollectionsUnit), Collector: median(suite.CollectorUnit), HitRate: median("hits/lookup"),
		times: benchfile.Values(samples, "ns/case"), busyTimes: benchfile.Values(samples, suite.BusyTimeUnit),
	}
	e.Time, _ = benchfile.Summarize(samples, "ns/case")
	if bytes, pass := median("B/op"), median("ns/op"); bytes != nil && pass != nil && *pass > 0 {
		e.Bytes = new(*bytes * e.Time.Median / *pass)
	}
	return e
}

// Over returns how many times faster e is than other.
func (e Entry) Over(other Entry) benchfile.Summary { return benchfile.Ratio(other.times, e.times) }

// BusyOver is Over on a busy core, or nil if that was not recorded.
func (e Entry) BusyOver(other Entry) *benchfile.Summary {
	if len(e.busyTimes) == 0 || len(other.busyTimes) == 0 || min(slices.Min(e.busyTimes), slices.Min(other.busyTimes)) <= 0 {
		return nil
	}
	return new(benchfile.Ratio(other.busyTimes, e.busyTimes))
}

// Beats reports whether e is faster than other by more than chance and the order of linking explain.
func (e Entry) Beats(other Entry) bool {
	leastLead := slices.Min(other.times) / slices.Max(e.times)
	if lead := e.Over(other); lead.Interval != nil {
		leastLead = lead.Interval.Low
	}
	return leastLead >= linkOrderLuck
}

// compareWith prefers the baseline's plain build, and takes a variant if that is all there is.
func (r *Ranking) compareWith(baseline string) {
	at := slices.IndexFunc(r.Entries, func(e Entry) bool { return e.Label() == baseline })
	if at < 0 {
		at = max(slices.IndexFunc(r.Entries, func(e Entry) bool { return e.Impl == baseline }), 0)
	}
	r.Baseline = r.Entries[at].Label()
	for i, e := range r.Entries {
		r.Entries[i].Speedup = new(e.Over(r.Entries[at]))
	}
	r.Entries[at].Speedup = &benchfile.Summary{Median: 1, Interval: &benchfile.Interval{Low: 1, High: 1}}
}

// linkOrderLuck is about how far the order of the code in a binary can shift a row.
// A run has only one order, so no number of samples takes that out.
const linkOrderLuck = 1.03

// MarkTies marks each entry that the one above may not really beat.
func (r *Ranking) MarkTies() {
	r.Entries[0].TiedWith = ""
	for i := 1; i < len(r.Entries); i++ {
		above, e := r.Entries[i-1], &r.Entries[i]
		e.TiedWith = ""
		if !above.Beats(*e) {
			e.TiedWith = above.Label()
		}
	}
}
