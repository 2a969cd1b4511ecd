package rank

import (
	"cmp"
	"math"
	"slices"

	"golang.org/x/perf/benchfmt"

	"github.com/boardbench/boardbench/internal/benchfile"
	"github.com/boardbench/boardbench/internal/suite"
)

// An Entry is one implementation's place in a Ranking.
type Entry struct {
	Impl        string             `json:"name"`
	Variant     string             `json:"variant,omitempty"` // a non-default build, such as "pgo"
	Samples     int                `json:"samples"`
	Time        benchfile.Summary  `json:"ns_per_case"`
	SingleTime  *benchfile.Summary `json:"single_ns_per_case,omitempty"` // with one case in each call
	Speedup     *benchfile.Summary `json:"speedup"`
	Allocs      *float64           `json:"allocs_per_case"` // nil if not measured
	Bytes       *float64           `json:"bytes_per_case"`
	Held        *float64           `json:"held_bytes"`
	Peak        *float64           `json:"peak_bytes"`
	Collections *float64           `json:"collections_per_case"`
	Collector   *float64           `json:"gc_ns_per_case"`
	HitRate     *float64           `json:"hits_per_lookup,omitempty"`
	Metrics     map[string]float64 `json:"metrics,omitempty"`   // the solver's own, by unit
	TiedWith    string             `json:"tied_with,omitempty"` // the entry above, unless it is surely faster

	// Only the views that vary the threads or the collector set these.
	GCShare    *float64           `json:"gc_share,omitempty"`
	Efficiency *benchfile.Summary `json:"efficiency,omitempty"`

	times, busyTimes []float64 // one per round, in order
	hasLinkOrders    bool      // each of its samples is of another link order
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

// NewEntry summarises one row's samples. It leaves Speedup nil.
func NewEntry(samples []*benchfmt.Result) Entry {
	median := func(unit string) *float64 { return benchfile.Median(samples, unit) }
	e := Entry{
		Impl:          solverOf(samples[0]),
		Variant:       samples[0].GetConfig("variant"),
		Samples:       len(samples),
		Allocs:        median("allocs/case"),
		Held:          median(suite.HeldUnit),
		Peak:          median(suite.PeakUnit),
		Collections:   median(suite.CollectionsUnit),
		Collector:     median(suite.CollectorUnit),
		HitRate:       median("hits/lookup"),
		Metrics:       ownMetrics(samples),
		hasLinkOrders: samples[0].GetConfig(suite.LinkOrdersKey) != "",
		times:         benchfile.Values(samples, "ns/case"),
		busyTimes:     benchfile.Values(samples, suite.BusyTimeUnit),
	}
	e.Time, _ = benchfile.Summarize(samples, "ns/case")
	if single, ok := benchfile.Summarize(samples, suite.SingleTimeUnit); ok && single.Median > 0 {
		e.SingleTime = &single
	}

	// Results do not state the number of cases in an op, but it is ns/op over ns/case.
	bytesPerOp := median("B/op")
	nsPerOp := median("ns/op")
	if bytesPerOp != nil && nsPerOp != nil && *nsPerOp > 0 {
		e.Bytes = new(*bytesPerOp * e.Time.Median / *nsPerOp)
	}
	return e
}

// ownMetrics returns the medians of the units that the solver reports itself. JSON can only hold finite ones.
func ownMetrics(samples []*benchfmt.Result) map[string]float64 {
	metrics := map[string]float64{}
	for _, v := range samples[0].Values {
		unit := cmp.Or(v.OrigUnit, v.Unit)
		if m := benchfile.Median(samples, unit); !suite.IsUnit(unit) && m != nil && math.Abs(*m) <= math.MaxFloat64 {
			metrics[unit] = *m
		}
	}
	return metrics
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

// linkOrderMargin is about the largest factor by which link order changes the ratio of two rows.
// More samples of one link order do not average it out.
const linkOrderMargin = 1.05

// IsFasterThan reports whether e is faster than other by more than noise and link order can explain.
func (e Entry) IsFasterThan(other Entry) bool {
	minSpeedup := slices.Min(other.times) / slices.Max(e.times)
	if speedup := e.SpeedupOver(other); speedup.Interval != nil {
		minSpeedup = speedup.Interval.Low
	}
	if e.hasLinkOrders && other.hasLinkOrders {
		return minSpeedup > 1
	}
	return minSpeedup >= linkOrderMargin
}
