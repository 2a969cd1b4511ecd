package steps

import (
	"slices"
	"strings"

	"golang.org/x/perf/benchfmt"

	"github.com/boardbench/boardbench/internal/cli/ui"
	"github.com/boardbench/boardbench/internal/suite/rank"
)

// A Run is ladders and the machine that gave them.
type Run struct {
	Version  int               `json:"version"`
	Config   map[string]string `json:"config"`
	NoCounts string            `json:"no_counts,omitempty"` // why there are none
	Ladders  []Ladder          `json:"ladders"`
}

// NewRun arranges the results of rank.Measure.
func NewRun(results []*benchfmt.Result, noCounts string) Run {
	return Run{Version: 1, Config: rank.ConfigOf(results[0]), NoCounts: noCounts, Ladders: Ladders(results)}
}

// Text returns r for a terminal.
func (r Run) Text(style ui.Style) string {
	var out strings.Builder
	r.eachTable(func(title string, t *ui.Table) {
		out.WriteString(style.Paint(ui.Bold, title) + "\n" + t.Text(style) + "\n")
	})
	return out.String() + ui.Wrap(r.method())
}

// Markdown returns r for a page.
func (r Run) Markdown() string {
	var out strings.Builder
	r.eachTable(func(title string, t *ui.Table) {
		out.WriteString("### " + ui.EscapeMarkdown(title) + "\n\n" + t.Markdown() + "\n")
	})
	return out.String() + ui.EscapeMarkdown(r.method()) + "\n"
}

func (r Run) eachTable(show func(title string, t *ui.Table)) {
	for i, l := range r.Ladders {
		if i == 0 || l.Puzzle != r.Ladders[i-1].Puzzle {
			show("the steps of "+l.Puzzle, l.Ideas())
		}
		show(l.Title(), l.Table())
	}
}

func (r Run) method() string {
	first := r.Ladders[0].Steps[0]
	counts := "There are no counts: " + r.NoCounts + "."
	if first.Counts != nil {
		counts = first.Counts.Source()
	}
	return "A gain is over the step that this one comes after, and all figures are for one case. " + counts + " " + rank.Method(first.Samples, r.Config)
}

// Ideas returns what each step adds.
func (l Ladder) Ideas() *ui.Table {
	t := ui.NewTable("step", "after", "kind", "idea")
	for _, s := range l.Steps {
		kind := "layout"
		if s.Shortcut {
			kind = "algorithm"
		}
		if s.After == "" {
			kind = ""
		}
		t.Add(s.Name, s.After, kind, s.Idea)
	}
	return t
}

// Table returns l's figures.
func (l Ladder) Table() *ui.Table {
	counted := slices.ContainsFunc(l.Steps, func(s Step) bool { return s.Counts != nil })
	headings := []string{"step", "time>", "gain>", "interval>", "allocs>"}
	if counted {
		headings = append(headings, "instructions>", "mispredicts>")
	}
	t := ui.NewTable(headings...)
	for _, s := range l.Steps {
		gain, interval, allocs := "", "", rank.Amount(s.Allocs)
		if s.Gain != nil {
			gain, interval = ui.Number(s.Gain.Median)+"×", s.Gain.Range()
		}
		if before := l.Step(s.After); before != nil && rank.Amount(before.Allocs) != allocs {
			allocs = rank.Amount(before.Allocs) + " → " + allocs
		}
		cells := []string{s.Name, ui.Time(s.Time.Median), gain, interval, allocs, "-", "-"}
		if s.Counts != nil {
			cells[5], cells[6] = ui.Number(s.Counts.Instructions), rank.Amount(&s.Counts.Mispredicts)
		}
		t.Add(cells[:len(headings)]...)
	}
	return t
}
