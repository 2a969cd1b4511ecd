package suite

import "github.com/boardbench/boardbench/internal/suite/heap"

// The units that several packages write or read. IdleShareUnit is of a whole row, and stands in its first sample.
const (
	IdleShareUnit   = "idle-share"   // of the run, which the times are from; 0 if it was too little, and they are from all
	BusyTimeUnit    = "busy-ns/case" // beside a busy hardware thread
	HeldUnit        = "held-B"
	PeakUnit        = "peak-B"
	CollectionsUnit = "GCs/case"
	CollectorUnit   = "GC-ns/case"
)

// A Metric takes a figure, as testing.B.ReportMetric does.
type Metric = func(value float64, unit string)

// ReportAllocations reports what was allocated in some passes of so many cases.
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

// ReportCollector reports the collector's work on some cases.
func ReportCollector(metric Metric, w heap.Work, cases float64) {
	metric(float64(w.Collections)/cases, CollectionsUnit)
	metric(float64(w.CPU)/cases, CollectorUnit)
}
