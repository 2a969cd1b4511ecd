package rank

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"golang.org/x/perf/benchfmt"

	"github.com/boardbench/boardbench/internal/benchfile"
	"github.com/boardbench/boardbench/internal/cli/ui"
	"github.com/boardbench/boardbench/internal/suite"
)

// A Run is the rankings of all workloads, with a header that says how they were measured.
type Run struct {
	Header
	Baseline string    `json:"baseline"`
	Rankings []Ranking `json:"workloads"`

	Recommendations Recommendations `json:"recommendations,omitempty"`

	ShowMemory bool `json:"-"` // show memory tables instead of speed-ups
}

// NewRun ranks results, and checks their speed-ups against precision, which is 0 if none is requested.
func NewRun(results []*benchfmt.Result, baseline string, precision float64) Run {
	rankings := Rank(results, baseline)
	var speedups []benchfile.Summary
	for _, r := range rankings {
		speedups = append(speedups, r.Speedups()...)
	}
	r := Run{Header: NewHeader(results), Baseline: rankings[0].Baseline, Rankings: rankings}
	r.CheckPrecision(speedups, precision)
	return r
}

// Document renders r as tables and notes.
func (r Run) Document() (d ui.Document) {
	for _, ranking := range r.Rankings {
		if r.ShowMemory {
			d.AddTable(ranking.heading(), ranking.MemoryTable())
		} else {
			d.AddTable(ranking.heading(), ranking.Table())
		}
	}
	if t := r.metricsTable(); len(t.Rows) > 0 {
		d.AddTable("the solvers' own metrics", t)
	}
	if r.ShowMemory {
		d.AddParagraph(MemoryNote)
	} else if command := PairCommand(r.Rankings); command != "" {
		d.AddCommand(TieNote, command)
	}
	r.AppendNotes(&d)
	if len(r.Recommendations) > 0 {
		d.AddTable("which to use", r.Recommendations.Table(), RecommendationNote)
	}
	return d
}

// MemoryNote explains a MemoryTable.
const MemoryNote = "Held is the heap memory that a solver keeps between calls, excluding shared lookup tables. " +
	"Peak is its largest heap size during a pass, including uncollected objects. " +
	"GC is the garbage collector's CPU time in marking and pauses."

// PlainC is the name under which the C program is recorded. It is not one of the suite's benchmarks.
const PlainC = "c"

// TieNote explains the mark on ties, and introduces the PairCommand.
const TieNote = "≈ marks a row that is slower than the one above by no more than noise and link order can explain. " +
	"To compare the two more precisely, run this in a clone of boardbench:"

// PairCommand returns the command that compares the first tied pair, or "" if there is none.
// It skips ties with the C program, which compare cannot run.
func PairCommand(rankings []Ranking) string {
	for _, r := range rankings {
		for _, e := range r.Entries {
			if e.TiedWith == "" || e.TiedWith == PlainC || e.Impl == PlainC {
				continue
			}
			pattern := strings.ToUpper(r.Puzzle[:1]) + r.Puzzle[1:] + "$"
			if r.Workload != suite.InputName {
				pattern += "/" + r.Workload
			}
			pair := "impl=" + e.TiedWith + "," + e.Label()
			return "boardbench compare --pair " + ui.ShellQuote(pair) + " --bench " + ui.ShellQuote(pattern)
		}
	}
	return ""
}

func (r Ranking) heading() string {
	return fmt.Sprintf("%s (%s %s a case)", r.Title(), ui.Number(r.Work), r.WorkUnit)
}

// Table returns the times, speed-ups and allocations of r's entries.
func (r Ranking) Table() *ui.Table {
	t := ui.NewTable("impl", "time>", ">", "vs "+r.Baseline+">", "interval>", "allocs/case>", "B/case>", "")
	for _, e := range r.Entries {
		t.Add(e.Label(), ui.Time(e.Time.Median), e.Time.Spread(),
			e.Speedup.Times(), r.IntervalOf(e),
			FormatAmount(e.Allocs), FormatAmount(e.Bytes), e.TieMark())
	}
	return t
}

// IntervalOf returns the interval of e's speed-up. The baseline has none.
func (r Ranking) IntervalOf(e Entry) string {
	if e.Label() == r.Baseline {
		return ""
	}
	return e.Speedup.Range()
}

// TieMark names the entry that e is tied with, if any.
func (e Entry) TieMark() string {
	if e.TiedWith == "" {
		return ""
	}
	return "≈ " + e.TiedWith
}

// metricsTable has a column for each metric that a solver reports itself, and a row for each workload with one.
func (r Run) metricsTable() *ui.Table {
	t := ui.NewTable("workload")
	for _, ranking := range r.Rankings {
		for _, e := range ranking.Entries {
			for _, unit := range slices.Sorted(maps.Keys(e.Metrics)) {
				t.Set(ranking.Title(), e.Label()+" "+unit+">", ui.Number(e.Metrics[unit]))
			}
		}
	}
	return t
}

// MemoryTable returns what r's entries allocate and keep, and what that costs the collector.
func (r Ranking) MemoryTable() *ui.Table {
	t := ui.NewTable("impl", "allocs/case>", "B/case>", "held>", "peak>", "GCs/case>", "GC/case>")
	for _, e := range r.Entries {
		t.Add(e.Label(), FormatAmount(e.Allocs), FormatAmount(e.Bytes),
			ui.OrDash(e.Held, ui.Bytes), ui.OrDash(e.Peak, ui.Bytes),
			ui.OrDash(e.Collections, ui.Number), ui.OrDash(e.Collector, ui.Time))
	}
	return t
}

// FormatAmount formats a number of allocations or bytes per case, or returns "-" if it is nil.
func FormatAmount(x *float64) string {
	if x != nil && 0 < *x && *x < 0.01 {
		return "<0.01"
	}
	return ui.OrDash(x, ui.Number)
}
