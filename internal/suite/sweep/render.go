package sweep

import (
	"slices"

	"golang.org/x/perf/benchfmt"

	"github.com/boardbench/boardbench/internal/benchfile"
	"github.com/boardbench/boardbench/internal/cli/ui"
	"github.com/boardbench/boardbench/internal/suite/rank"
)

// A Run holds the curve of every workload, and describes the machine that measured them.
type Run struct {
	rank.Header
	Curves []Curve `json:"sweeps"`
}

// NewRun builds a Run from results, and checks its speed-ups against precision, unless that is 0.
func (d Dimension) NewRun(results []*benchfmt.Result, baseline string, precision float64) Run {
	curves := d.Curves(results, baseline)
	var speedups []benchfile.Summary
	for _, c := range curves {
		for _, p := range c.Points {
			speedups = append(speedups, p.Speedups()...)
		}
	}
	r := Run{Header: rank.NewHeader(results), Curves: curves}
	r.CheckPrecision(speedups, precision)
	return r
}

// Document returns r in human-readable form.
func (r Run) Document() (d ui.Document) {
	for _, c := range r.Curves {
		if c.Dimension == ThreadsKey {
			d.AddTable(c.Title()+": throughput, by goroutines", c.Scaling())
		} else {
			d.AddTable(c.Title()+": time/case, by "+Named(c.Dimension).About, c.Times())
		}
		if len(c.Labels) > 1 {
			d.AddTable(c.Title()+": speed-up over "+c.Points[0].Baseline, c.Speedups(), c.CrossoverSentences()...)
		}
	}
	if r.Curves[0].Dimension == ThreadsKey {
		d.AddParagraph(ScalingNote)
	}
	r.AppendNotes(&d)
	return d
}

// Times returns a table of the time per case at each size.
func (c Curve) Times() *ui.Table {
	return c.table(c.Labels, func(e rank.Entry) string { return ui.Time(e.Time.Median) })
}

// Speedups returns a table of the speed-ups over the baseline at each size, with their intervals.
func (c Curve) Speedups() *ui.Table {
	isBaseline := func(label string) bool { return label == c.Points[0].Baseline }
	others := slices.DeleteFunc(slices.Clone(c.Labels), isBaseline)
	return c.table(others, func(e rank.Entry) string { return e.Speedup.Times() + " " + e.Speedup.Spread() })
}

func (c Curve) table(labels []string, cell func(rank.Entry) string) *ui.Table {
	headings := []string{c.Dimension + ">"}
	for _, label := range labels {
		headings = append(headings, label+">")
	}
	t := ui.NewTable(headings...)
	for _, p := range c.Points {
		cells := []string{p.Label}
		for _, label := range labels {
			if e := p.Entry(label); e != nil {
				cells = append(cells, cell(*e))
			} else {
				cells = append(cells, "-")
			}
		}
		t.Add(cells...)
	}
	return t
}
