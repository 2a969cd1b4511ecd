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

// An Entry is one implementation's place in a Ranking.
type Entry struct {
	Impl        string             `json:"name"`
	Variant     string             `json:"variant,omitempty"` // a non-default build, such as "pgo"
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
	TiedWith    string             `json:"tied_with,omitempty"` // the entry above, unless it is surely faster

	times, busyTimes []float64 // one per round, in order
}

// Label names e's implementation and variant.
func (e Entry) Label() string {
	if e.Variant != "" {
		return e.Impl + "+" + e.Variant
	}
	return e.Impl
}

// ByLabel is the key with which benchfile.GroupBy groups results by LabelOf.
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

// NewEntry summarises one row's samples. It leaves Speedup nil.
func NewEntry(samples []*benchfmt.Result) Entry {
	median := func(unit string) *float64 { return benchfile.Median(samples, unit) }
	e := Entry{
		Impl:        solverOf(samples[0]),
		Variant:     samples[0].GetConfig("variant"),
		Samples:     len(samples),
		Allocs:      median("allocs/case"),
		Held:        median(suite.HeldUnit),
		Peak:        median(suite.PeakUnit),
		Collections: median(suite.CollectionsUnit),
		Collector:   median(suite.CollectorUnit),
		HitRate:     median("hits/lookup"),
		times:       benchfile.Values(samples, "ns/case"),
		busyTimes:   benchfile.Values(samples, suite.BusyTimeUnit),
	}
	e.Time, _ = benchfile.Summarize(samples, "ns/case")

	// Results do not state the number of cases in an op, but it is ns/op over ns/case.
	bytesPerOp := median("B/op")
	nsPerOp := median("ns/op")
	if bytesPerOp != nil && nsPerOp != nil && *nsPerOp > 0 {
		e.Bytes = new(*bytesPerOp * e.Time.Median / *nsPerOp)
	}
	return e
}

// SpeedupOver returns how many times faster e is than other.
func (e Entry) SpeedupOver(other Entry) benchfile.Summary {
	return benchfile.Ratio(other.times, e.times)
}

// BusySpeedupOver returns how many times faster e is than other while the SMT sibling is busy,
// or nil if that was not recorded.
func (e Entry) BusySpeedupOver(other Entry) *benchfile.Summary {
	if !e.hasBusyTimes() || !other.hasBusyTimes() {
		return nil
	}
	return new(benchfile.Ratio(other.busyTimes, e.busyTimes))
}

func (e Entry) hasBusyTimes() bool { return len(e.busyTimes) > 0 && slices.Min(e.busyTimes) > 0 }

// linkOrderMargin is roughly the largest factor by which link order changes a row's time.
// A run has only one link order, so more samples do not average it out.
const linkOrderMargin = 1.03

// IsFasterThan reports whether e is faster than other by more than noise and link order can explain.
func (e Entry) IsFasterThan(other Entry) bool {
	minSpeedup := slices.Min(other.times) / slices.Max(e.times)
	if speedup := e.SpeedupOver(other); speedup.Interval != nil {
		minSpeedup = speedup.Interval.Low
	}
	return minSpeedup >= linkOrderMargin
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
