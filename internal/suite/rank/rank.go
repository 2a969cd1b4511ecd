package rank

import (
	"cmp"
	"slices"
	"strings"

	"golang.org/x/perf/benchfmt"

	"github.com/boardbench/boardbench/internal/benchfile"
)

// A Ranking is the implementations on one workload, fastest first.
type Ranking struct {
	Puzzle   string  `json:"puzzle"`
	Workload string  `json:"workload"`
	Hash     string  `json:"hash"`
	Work     float64 `json:"work_per_case"`
	WorkUnit string  `json:"work_unit"`
	Baseline string  `json:"baseline"` // of the speed-ups
	Entries  []Entry `json:"implementations"`
}

// An Entry is one implementation's place in a Ranking.
type Entry struct {
	Impl     string             `json:"name"`
	Variant  string             `json:"variant,omitempty"` // how it was built, if not plainly
	Samples  int                `json:"samples"`
	Time     benchfile.Summary  `json:"ns_per_case"`
	Speedup  *benchfile.Summary `json:"speedup"`
	Allocs   *float64           `json:"allocs_per_case"` // nil if not measured
	Bytes    *float64           `json:"bytes_per_case"`
	HitRate  *float64           `json:"hits_per_lookup,omitempty"`
	TiedWith string             `json:"tied_with,omitempty"` // the entry above, if the two cannot be told apart

	times []float64 // in the order of their rounds
}

// Label names e's implementation and variant.
func (e Entry) Label() string {
	if e.Variant != "" {
		return e.Impl + "+" + e.Variant
	}
	return e.Impl
}

// ByLabel groups results by their LabelOf.
const ByLabel = "/impl,variant"

// LabelOf returns the Label of the entry that r belongs to.
func LabelOf(r *benchfmt.Result) string {
	return Entry{Impl: benchfile.Part(r.Name, "impl"), Variant: r.GetConfig("variant")}.Label()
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
		ranking := Ranking{Puzzle: PuzzleOf(group[0]), Workload: benchfile.Part(group[0].Name, "workload"), Hash: benchfile.WorkloadHash(group[0])}
		for _, unit := range []string{"states", "turns"} {
			if work, ok := benchfile.Summarize(group, unit+"/case"); ok {
				ranking.Work, ranking.WorkUnit = work.Median, unit
			}
		}
		for _, samples := range benchfile.GroupBy(group, ByLabel) {
			ranking.Entries = append(ranking.Entries, newEntry(samples))
		}
		ranking.compareWith(baseline)
		slices.SortStableFunc(ranking.Entries, func(a, b Entry) int { return cmp.Compare(a.Time.Median, b.Time.Median) })
		ranking.MarkTies()
		rankings = append(rankings, ranking)
	}
	return rankings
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

func newEntry(samples []*benchfmt.Result) Entry {
	median := func(unit string) *float64 { return benchfile.Median(samples, unit) }
	e := Entry{
		Impl: benchfile.Part(samples[0].Name, "impl"), Variant: samples[0].GetConfig("variant"), Samples: len(samples),
		Allocs: median("allocs/case"), HitRate: median("hits/lookup"), times: benchfile.Values(samples, "ns/case"),
	}
	e.Time, _ = benchfile.Summarize(samples, "ns/case")
	if bytes, pass := median("B/op"), median("ns/op"); bytes != nil && pass != nil && *pass > 0 {
		e.Bytes = new(*bytes * e.Time.Median / *pass)
	}
	return e
}

// Over returns how many times faster e is than other.
func (e Entry) Over(other Entry) benchfile.Summary { return benchfile.Ratio(other.times, e.times) }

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
		leastLead := slices.Min(e.times) / slices.Max(above.times)
		if lead := above.Over(*e); lead.Interval != nil {
			leastLead = lead.Interval.Low
		}
		e.TiedWith = ""
		if leastLead < linkOrderLuck {
			e.TiedWith = above.Label()
		}
	}
}
