package history

import (
	"cmp"
	"errors"
	"maps"
	"slices"
	"strings"

	"github.com/boardbench/boardbench/internal/benchfile"
	"github.com/boardbench/boardbench/internal/gate/commits"
	"github.com/boardbench/boardbench/internal/gate/stats"
	"github.com/boardbench/boardbench/internal/gate/verdict"
	"github.com/boardbench/boardbench/internal/sys/seq"
)

// schemaVersion is the version of a Result's JSON form.
const schemaVersion = 1

// A Result is how the rows moved.
type Result struct {
	Version   int      `json:"version"`
	Old       string   `json:"old"`
	New       string   `json:"new"`
	Commits   int      `json:"commits"` // from Old to New, with both, whether or not they were measured
	Threshold float64  `json:"threshold"`
	Rows      []Row    `json:"rows"`
	Warnings  []string `json:"warnings,omitempty"`
}

// A Row is one benchmark, with a point for each commit that was chosen.
type Row struct {
	verdict.ID
	Points []Point `json:"points"`          // oldest first
	Chart  string  `json:"chart,omitempty"` // the path of its SVG file
}

// A Point is a row at one commit.
type Point struct {
	commits.Commit
	Ratio    *float64            `json:"ratio"`    // its time over that of the row's oldest point; nil in a gap
	Interval *benchfile.Interval `json:"interval"` // of Ratio; nil if there were too few samples
	Time     *float64            `json:"ns_per_op,omitempty"`
	Allocs   *float64            `json:"allocs_per_op,omitempty"`

	Untouched bool   `json:"untouched,omitempty"` // it runs the same code as at the oldest point
	Unchecked bool   `json:"unchecked,omitempty"` // it had no full-length pass
	Gap       string `json:"gap,omitempty"`       // why it has no Ratio
	Step      *Step  `json:"step,omitempty"`
}

// Outcome returns the error that determines the exit code, or nil.
func (r *Result) Outcome() error {
	switch {
	case r.count(hasRatio) == 0:
		return errors.New("no benchmark could be measured at any of the commits")
	case r.count(Point.lacksSamples) > 0:
		return errors.New("the budget is too small for some points: raise --budget, lower --commits or narrow --bench")
	}
	return nil
}

func (p Point) lacksSamples() bool { return p.Gap == outOfTime || p.Ratio != nil && p.Interval == nil }

func (r *Result) count(counts func(Point) bool) (n int) {
	for _, row := range r.Rows {
		n += row.count(counts)
	}
	return n
}

func (r Row) count(counts func(Point) bool) int { return len(seq.Filter(r.Points, counts)) }

func (s *survey) result() *Result {
	first, last := s.commits[0], s.commits[len(s.commits)-1]
	r := &Result{
		Version: schemaVersion, Old: first.Hash, New: last.Hash, Commits: last.Index + 1,
		Threshold: s.Threshold, Rows: seq.Map(slices.Concat(s.rows, s.neverMeasured()), s.rowOf), Warnings: s.warnings,
	}
	r.markSteps(s.Options)
	return r
}

// neverMeasured returns the rows that have a gap wherever they exist.
func (s *survey) neverMeasured() (rows []*series) {
	ids := gaps{}
	for _, g := range s.gaps {
		maps.Copy(ids, g)
	}
	for _, id := range slices.SortedFunc(maps.Keys(ids), verdict.ID.Compare) {
		if id.Name != "" && !slices.ContainsFunc(s.rows, func(r *series) bool { return covers(id, r.ID) }) {
			rows = append(rows, &series{ID: id, baseline: len(s.commits)})
		}
	}
	return rows
}

// covers reports whether row is parent, or one of its sub-benchmarks.
func covers(parent, row verdict.ID) bool {
	return parent == row || parent.Package == row.Package && strings.HasPrefix(row.Name, parent.Name+"/")
}

// reason returns why a row has no figure.
func (g gaps) reason(row verdict.ID) string {
	for _, id := range slices.SortedFunc(maps.Keys(g), verdict.ID.Compare) {
		if covers(id, row) {
			return g[id]
		}
	}
	return cmp.Or(g[verdict.ID{}], "it lacks the benchmark")
}

func (s *survey) rowOf(r *series) Row {
	var times, allocs []float64
	for _, c := range r.comparisons {
		if c.Time != nil {
			times = append(times, c.Time.Old)
		}
		if c.Allocs != nil {
			allocs = append(allocs, c.Allocs.Old)
		}
	}
	row := Row{ID: r.ID}
	for i, commit := range s.commits {
		exact := &benchfile.Interval{Low: 1, High: 1}
		p := Point{Commit: commit, Ratio: new(1.0), Interval: exact, Allocs: median(allocs)}
		switch c, isCompared := r.comparisons[i]; {
		case isCompared:
			p.set(c)
		case i != r.baseline:
			p = Point{Commit: commit, Gap: s.gaps[i].reason(r.ID)}
		}
		// All times follow from one for the baseline, as only the ratios are free of drift.
		if baseline := median(times); baseline != nil && p.Ratio != nil {
			p.Time = new(*baseline * *p.Ratio)
		}
		row.Points = append(row.Points, p)
	}
	return row
}

// set changes a copy of the baseline's point by a comparison with that.
func (p *Point) set(c verdict.Row) {
	p.Untouched, p.Unchecked = c.Untouched, c.Unchecked
	if c.Change != nil {
		p.Ratio, p.Interval = new(1+*c.Change), nil
	}
	if c.Interval != nil {
		p.Interval = &benchfile.Interval{Low: 1 + c.Interval.Low, High: 1 + c.Interval.High}
	}
	if c.Allocs != nil {
		p.Allocs = &c.Allocs.New
	}
}

func median(values []float64) *float64 {
	if len(values) == 0 {
		return nil
	}
	return new(stats.Median(values))
}
