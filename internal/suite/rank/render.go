package rank

import (
	"fmt"
	"strings"

	"golang.org/x/perf/benchfmt"

	"github.com/boardbench/boardbench/internal/benchfile"
	"github.com/boardbench/boardbench/internal/cli/ui"
	"github.com/boardbench/boardbench/internal/suite"
)

// A Run is rankings and the machine that gave them.
type Run struct {
	Header
	Baseline string    `json:"baseline"`
	Rankings []Ranking `json:"workloads"`

	ShowMemory bool `json:"-"` // in place of the speed-ups
}

// NewRun ranks results, and holds their speed-ups to a precision, if that is not 0.
func NewRun(results []*benchfmt.Result, baseline string, precision float64) Run {
	rankings := Rank(results, baseline)
	var speedups []benchfile.Summary
	for _, r := range rankings {
		speedups = append(speedups, r.Speedups()...)
	}
	r := Run{Header: NewHeader(results), Baseline: rankings[0].Baseline, Rankings: rankings}
	r.Judge(speedups, precision)
	return r
}

// Document returns r for people.
func (r Run) Document() (d ui.Document) {
	for _, ranking := range r.Rankings {
		if r.ShowMemory {
			d.AddTable(ranking.heading(), ranking.MemoryTable())
		} else {
			d.AddTable(ranking.heading(), ranking.Table(), ranking.hitRates()...)
		}
	}
	if r.ShowMemory {
		d.AddParagraph(MemoryNote)
	} else if command := PairCommand(r.Rankings); command != "" {
		d.AddCommand(TieNote, command)
	}
	r.Conclude(&d)
	return d
}

// MemoryNote explains a MemoryTable.
const MemoryNote = "Held is the heap that a solver keeps between calls, without the tables that solvers share. " +
	"Peak is the most that it has in a pass, garbage included. GC is the collector's CPU time in marking and pauses."

// PlainC is the name under which the C program is recorded. It is no benchmark of the suite.
const PlainC = "c"

// TieNote explains the mark on ties, and leads up to the PairCommand.
const TieNote = "≈ marks a row that is too close to the one above to tell them apart. In a clone of boardbench, compare can settle that:"

// PairCommand returns the command that settles the first tie, or "" if there is none.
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
			return "boardbench compare --pair " + ui.ShellWord("impl="+e.TiedWith+","+e.Label()) + " --bench " + ui.ShellWord(pattern)
		}
	}
	return ""
}

func (r Ranking) heading() string {
	return fmt.Sprintf("%s (%s %s a case)", r.Title(), ui.Number(r.Work), r.WorkUnit)
}

// Table returns r's entries.
func (r Ranking) Table() *ui.Table {
	t := ui.NewTable("impl", "time>", ">", "vs "+r.Baseline+">", "interval>", "allocs/case>", "B/case>", "")
	for _, e := range r.Entries {
		t.Add(e.Label(), ui.Time(e.Time.Median), e.Time.Spread(), e.Speedup.Times(), r.IntervalOf(e), Amount(e.Allocs), Amount(e.Bytes), e.TieMark())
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

func (r Ranking) hitRates() (lines []string) {
	for _, e := range r.Entries {
		if e.HitRate != nil {
			lines = append(lines, fmt.Sprintf("%s: %s of its look-ups hit.", e.Label(), HitRate(*e.HitRate)))
		}
	}
	return lines
}

// HitRate formats a share that is often tiny.
func HitRate(share float64) string { return fmt.Sprintf("%.3f%%", 100*share) }

// MemoryTable returns what r's entries allocate and keep, and what that costs the collector.
func (r Ranking) MemoryTable() *ui.Table {
	t := ui.NewTable("impl", "allocs/case>", "B/case>", "held>", "peak>", "GCs/case>", "GC/case>")
	for _, e := range r.Entries {
		t.Add(e.Label(), Amount(e.Allocs), Amount(e.Bytes),
			OrDash(e.Held, ui.Bytes), OrDash(e.Peak, ui.Bytes), OrDash(e.Collections, ui.Number), OrDash(e.Collector, ui.Time))
	}
	return t
}

// OrDash formats a figure that may be missing.
func OrDash(x *float64, format func(float64) string) string {
	if x == nil {
		return "-"
	}
	return format(*x)
}

// Amount formats a count of allocations or bytes for each case, which may be missing.
func Amount(x *float64) string {
	switch {
	case x == nil:
		return "-"
	case 0 < *x && *x < 0.01:
		return "<0.01"
	}
	return ui.Number(*x)
}
