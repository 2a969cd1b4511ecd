package steps

import (
	"golang.org/x/perf/benchfmt"

	"github.com/boardbench/boardbench/internal/benchfile"
	"github.com/boardbench/boardbench/internal/cli/ui"
	"github.com/boardbench/boardbench/internal/suite/rank"
	"github.com/boardbench/boardbench/internal/sys/seq"
)

// A Run holds the ladder of every workload, and describes the machine that measured them.
type Run struct {
	rank.Header
	NoCounts string   `json:"no_counts,omitempty"` // why counts are unavailable
	Ladders  []Ladder `json:"ladders"`
}

// NewRun builds a Run from results, and checks its ratios against precision, unless that is 0.
// If baseline names a step, every other step also gets its speed-up over that step.
func NewRun(results []*benchfmt.Result, baseline string, precision float64, noCounts string) Run {
	ladders := Ladders(results)
	var ratios []benchfile.Summary
	for i := range ladders {
		ladders[i].compareWith(baseline)
		ratios = append(ratios, ladders[i].ratios()...)
	}
	r := Run{Header: rank.NewHeader(results), NoCounts: noCounts, Ladders: ladders}
	r.CheckPrecision(ratios, precision)
	return r
}

// Document returns r in human-readable form.
func (r Run) Document() (d ui.Document) {
	for i, l := range r.Ladders {
		if i == 0 || l.Puzzle != r.Ladders[i-1].Puzzle {
			d.AddTable("the steps of "+l.Puzzle, l.IdeaTable())
		}
		d.AddTable(l.Title(), l.Table())
		if l.Baseline != "" {
			d.AddTable(l.Title()+", against "+l.Baseline, l.speedupTable())
		}
	}
	source := "There are no counts: " + r.NoCounts + "."
	if counts := r.Ladders[0].Steps[0].Counts; counts != nil {
		source = counts.Source()
	}
	d.AddParagraph("All figures are for one case. " + BranchNote + " " + source)
	r.AppendNotes(&d)
	return d
}

// BranchNote explains the mark on side branches.
const BranchNote = "A step marked ↳ is a side branch: no later step builds on it."

// Label returns s's name, marked if it is a side branch.
func (s Step) Label() string {
	if s.Branch {
		return "↳ " + s.Name
	}
	return s.Name
}

func (l Ladder) speedupTable() *ui.Table {
	t := ui.NewTable("step", "vs "+l.Baseline+">", "interval>")
	for _, s := range l.Steps {
		if s.Speedup != nil {
			t.Add(s.Label(), s.Speedup.Times(), s.Speedup.Range())
		}
	}
	return t
}

// IdeaTable returns a table of the optimisation that each step adds.
func (l Ladder) IdeaTable() *ui.Table {
	t := ui.NewTable("step", "after", "kind", "idea")
	for _, s := range l.Steps {
		var kind string
		switch {
		case s.After == "": // the first step optimises nothing
		case s.Shortcut:
			kind = "algorithm"
		default:
			kind = "layout"
		}
		t.Add(s.Label(), s.After, kind, s.Idea)
	}
	return t
}

// Table returns a table of each step's measurements.
func (l Ladder) Table() *ui.Table {
	t := ui.NewTable("step", "time>", "gain>", "over", "interval>", "allocs>")
	for _, s := range l.Steps {
		var gain, over, interval string
		if s.Gain != nil {
			gain, over, interval = s.Gain.Times(), s.After, s.Gain.Range()
		}
		t.Add(s.Label(), ui.Time(s.Time.Median), gain, over, interval, rank.FormatAmount(s.Allocs))
	}
	for _, s := range seq.Filter(l.Steps, func(s Step) bool { return s.Counts != nil }) {
		t.Set(s.Label(), "instrs>", ui.Number(s.Counts.Instructions))
		t.Set(s.Label(), "mispredicts>", rank.FormatAmount(&s.Counts.Mispredicts))
	}
	return t
}
