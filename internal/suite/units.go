package suite

import (
	"slices"

	"github.com/boardbench/boardbench/internal/suite/heap"
)

// Units that several packages write or read.
const (
	// IdleShareUnit is the share of the run in which the SMT sibling was idle. The times come from that part.
	// It is 0 if that part was too small, and the times then come from the whole run.
	// It applies to a whole row, and is stored in the row's first sample.
	IdleShareUnit = "idle-share"

	BusyTimeUnit    = "busy-ns/case"   // the time while the SMT sibling was busy
	SingleTimeUnit  = "single-ns/case" // the time with one case in each call
	HeldUnit        = "held-B"
	PeakUnit        = "peak-B"
	CollectionsUnit = "GCs/case"
	CollectorUnit   = "GC-ns/case"
)

// LinkOrdersKey is the setting of results whose samples are each of another link order. Its value is their number.
const LinkOrdersKey = "link-orders"

// IsUnit reports whether the suite measures a unit, as opposed to a solver's impl.Reporter.
func IsUnit(unit string) bool {
	return slices.Contains([]string{
		"ns/op", "sec/op", "B/op", "allocs/op", "ns/case", "allocs/case", "states/case", "turns/case",
		IdleShareUnit, BusyTimeUnit, SingleTimeUnit, HeldUnit, PeakUnit, CollectionsUnit, CollectorUnit,
	}, unit)
}

// A Metric records a measurement, as testing.B.ReportMetric does.
type Metric = func(value float64, unit string)

// ReportAllocations reports a, the total over a number of passes, per pass and per case.
func ReportAllocations(metric Metric, a heap.Allocated, passes, cases int) {
	metric(float64(a.Bytes/uint64(passes)), "B/op")
	metric(float64(a.Objects/uint64(passes)), "allocs/op")
	metric(float64(a.Objects)/float64(passes)/float64(cases), "allocs/case")
}

// ReportFootprint reports a solver's memory.
func ReportFootprint(metric Metric, f heap.Footprint) {
	metric(float64(f.Held), HeldUnit)
	metric(float64(f.Peak), PeakUnit)
}

// ReportCollector reports the garbage collector's work per case.
func ReportCollector(metric Metric, w heap.Work, cases float64) {
	metric(float64(w.Collections)/cases, CollectionsUnit)
	metric(float64(w.CPU)/cases, CollectorUnit)
}
