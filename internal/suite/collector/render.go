package collector

import (
	"fmt"
	"slices"

	"golang.org/x/perf/benchfmt"

	"github.com/boardbench/boardbench/internal/benchfile"
	"github.com/boardbench/boardbench/internal/cli/ui"
	"github.com/boardbench/boardbench/internal/suite/rank"
)

// A Run is costs and the machine that gave them.
type Run struct {
	rank.Header
	Costs []Costs `json:"collector"`
}

// Costs are those of one workload's rows under each setting.
type Costs struct {
	Puzzle   string `json:"puzzle"`
	Workload string `json:"workload"`
	Rows     []Cost `json:"rows"`
}

// A Cost is a row under one setting. Its Speedup is over the same row under the first.
type Cost struct {
	LiveHeap string `json:"live_heap"`
	GOGC     string `json:"gogc"`
	rank.Entry

	IsFirst bool `json:"-"` // of its row's settings
}

// Title names c's puzzle and workload.
func (c Costs) Title() string { return c.Puzzle + "/" + c.Workload }

// Allocates reports whether c's row allocates.
func (c Cost) Allocates() bool { return c.Allocs != nil && *c.Allocs > 0 }

// Share returns the collector's part of the time.
func (c Cost) Share() *float64 {
	if c.Collector == nil {
		return nil
	}
	return new(*c.Collector / c.Time.Median)
}

// Arrange groups results of the Family, which must all have a positive ns/case and come from one machine.
func Arrange(results []*benchfmt.Result) (all []Costs) {
	for _, group := range benchfile.GroupBy(results, ".name,/workload") {
		costs := Costs{Puzzle: rank.PuzzleOf(group[0]), Workload: benchfile.Part(group[0].Name, "workload")}
		for _, row := range benchfile.GroupBy(group, rank.ByLabel) {
			settings := benchfile.GroupBy(row, ".fullname")
			first := rank.NewEntry(settings[0])
			for i, samples := range settings {
				name := samples[0].Name
				c := Cost{benchfile.Part(name, "heap"), benchfile.Part(name, "gogc"), rank.NewEntry(samples), i == 0}
				c.Speedup = new(c.Over(first))
				costs.Rows = append(costs.Rows, c)
			}
		}
		all = append(all, costs)
	}
	return all
}

// NewRun arranges the results of timing.MeasureCollector, which also says how many samples it cut short.
func NewRun(results []*benchfmt.Result, wantedSamples, cutShort int) Run {
	r := Run{rank.NewHeader(results), Arrange(results)}
	r.WarnIfUnstable(nil, "Stop other work, or raise --count.")
	if fewest := slices.MinFunc(benchfile.GroupBy(results, ".fullname"), byLength); len(fewest) < wantedSamples {
		r.Warnings = append(r.Warnings, fmt.Sprintf("Some rows had time for only %s. Raise --budget for more.", ui.Count(len(fewest), "sample")))
	}
	if cutShort > 0 {
		const warning = "Unstable: %s ended before %d collections. Raise --budget."
		r.Warnings = append(r.Warnings, fmt.Sprintf(warning, ui.Count(cutShort, "sample"), Collections))
	}
	return r
}

func byLength(a, b []*benchfmt.Result) int { return len(a) - len(b) }

// Note explains a Table.
const Note = "Speed is relative to the same row under the first setting. GC is the collector's CPU time in marking and pauses; " +
	"sweeping, write barriers, and the cache misses and page faults of a larger heap are in the time alone."

// Document returns r for people.
func (r Run) Document() (d ui.Document) {
	for _, c := range r.Costs {
		d.AddTable(c.Title(), c.Table())
	}
	d.AddParagraph(Note)
	r.Conclude(&d)
	return d
}

// Table returns c's rows.
func (c Costs) Table() *ui.Table {
	t := ui.NewTable("impl", "heap>", "GOGC>", "time>", ">", "speed>", "GCs/case>", "GC/case>", "share>")
	for _, row := range c.Rows {
		t.Add(row.Label(), row.LiveHeap, row.GOGC, ui.Time(row.Time.Median), row.Time.Spread(), row.Speed(),
			rank.OrDash(row.Collections, ui.Number), rank.OrDash(row.Collector, ui.Time), rank.OrDash(row.Share(), ui.Percent))
	}
	return t
}

// Speed returns c's Speedup with its interval, or nothing for the first setting.
func (c Cost) Speed() string {
	if c.IsFirst {
		return ""
	}
	return c.Speedup.Times() + " " + c.Speedup.Spread()
}

// RelativeTable is Table for one row, without the times: another run gives those.
func (c Costs) RelativeTable() *ui.Table {
	t := ui.NewTable("live heap>", "GOGC>", "speed>", "cases a collection>", "collector's share>")
	for _, row := range c.Rows {
		cases := "-"
		if row.Collections != nil && *row.Collections > 0 {
			cases = ui.Number(1 / *row.Collections)
		}
		t.Add(row.LiveHeap, row.GOGC, row.Speed(), cases, rank.OrDash(row.Share(), ui.Percent))
	}
	return t
}
