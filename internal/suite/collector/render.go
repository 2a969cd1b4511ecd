package collector

import (
	"golang.org/x/perf/benchfmt"

	"github.com/boardbench/boardbench/internal/benchfile"
	"github.com/boardbench/boardbench/internal/cli/ui"
	"github.com/boardbench/boardbench/internal/suite/rank"
)

// A Run holds the costs of every workload, and describes the machine that measured them.
type Run struct {
	rank.Header
	Costs []Costs `json:"collector"`
}

// Costs holds the results of one workload's rows under each setting.
type Costs struct {
	rank.Subject
	Rows []Cost `json:"rows"`
}

// A Cost is the result of a row under one setting. Its Speedup is relative to the same row under the first setting.
type Cost struct {
	LiveHeap string `json:"live_heap"`
	GOGC     string `json:"gogc"`
	rank.Entry

	IsFirst bool `json:"-"` // whether this is the row's first setting
}

// Allocates reports whether c's row allocates.
func (c Cost) Allocates() bool { return c.Allocs != nil && *c.Allocs > 0 }

// GroupCosts groups results of the GC family by workload.
// The results must all have a positive ns/case and come from one machine.
func GroupCosts(results []*benchfmt.Result) []Costs {
	var all []Costs
	for _, group := range rank.ByWorkload(results) {
		costs := Costs{Subject: rank.SubjectOf(group[0])}
		for _, row := range benchfile.GroupBy(group, rank.ByLabel) {
			settings := benchfile.GroupBy(row, ".fullname")
			first := rank.NewEntry(settings[0])
			for i, samples := range settings {
				cost := Cost{
					LiveHeap: benchfile.Part(samples[0].Name, "heap"),
					GOGC:     benchfile.Part(samples[0].Name, "gogc"),
					Entry:    rank.NewEntry(samples),
					IsFirst:  i == 0,
				}
				cost.Speedup = new(cost.SpeedupOver(first))
				if cost.Collector != nil {
					cost.GCShare = new(*cost.Collector / cost.Time.Median)
				}
				costs.Rows = append(costs.Rows, cost)
			}
		}
		all = append(all, costs)
	}
	return all
}

// NewRun builds a Run from the results of timing.MeasureSettings.
// cutShort is the number of samples that ran out of time before they had enough collections.
func NewRun(results []*benchfmt.Result, wantedSamples, cutShort int) Run {
	r := Run{Header: rank.NewHeader(results), Costs: GroupCosts(results)}
	r.WarnIfUnstable(nil, "Stop other work, or raise --count.")
	fewest := wantedSamples
	for _, samples := range benchfile.GroupBy(results, ".fullname") {
		fewest = min(fewest, len(samples))
	}
	if fewest < wantedSamples {
		r.Warnf("Some rows had time for only %s. Raise --budget for more.", ui.Count(fewest, "sample"))
	}
	if cutShort > 0 {
		r.Warnf("Unstable: %s ended before %d collections. Raise --budget.",
			ui.Count(cutShort, "sample"), MinCollections)
	}
	return r
}

// Note explains the columns of a Table.
const Note = "Speed is relative to the same row under the first setting. " +
	"GC time is the collector's CPU time in marking and pauses. " +
	"Sweeping, write barriers, and the cache misses and page faults of a larger heap " +
	"count in the total time but not in GC time."

// Document returns r in human-readable form.
func (r Run) Document() (d ui.Document) {
	for _, c := range r.Costs {
		d.AddTable(c.Title(), c.Table())
	}
	d.AddParagraph(Note)
	r.AppendNotes(&d)
	return d
}

// Table returns a table of the time and collector work of each row under each setting.
func (c Costs) Table() *ui.Table {
	t := ui.NewTable("impl", "heap>", "GOGC>", "time>", ">", "speed>", "GCs/case>", "GC/case>", "share>")
	for _, row := range c.Rows {
		collections := ui.OrDash(row.Collections, ui.Number)
		gcTime := ui.OrDash(row.Collector, ui.Time)
		gcShare := ui.OrDash(row.GCShare, ui.Percent)
		t.Add(row.Label(), row.LiveHeap, row.GOGC, ui.Time(row.Time.Median), row.Time.Spread(), row.Speed(),
			collections, gcTime, gcShare)
	}
	return t
}

// Speed formats c's Speedup with its interval. It returns "" for the first setting.
func (c Cost) Speed() string {
	if c.IsFirst {
		return ""
	}
	return c.Speedup.Times() + " " + c.Speedup.Spread()
}

// RelativeTable is like Table for a single implementation. It omits absolute times, which another run reports.
func (c Costs) RelativeTable() *ui.Table {
	t := ui.NewTable("live heap>", "GOGC>", "speed>", "cases a collection>", "collector's share>")
	for _, row := range c.Rows {
		cases := "-"
		if row.Collections != nil && *row.Collections > 0 {
			cases = ui.Number(1 / *row.Collections)
		}
		t.Add(row.LiveHeap, row.GOGC, row.Speed(), cases, ui.OrDash(row.GCShare, ui.Percent))
	}
	return t
}
