// Package verdict judges benchmark samples from before and after a change.
// It runs nothing, so the same samples always give the same verdict.
// docs/method.md explains the rules.
package verdict

import (
	"golang.org/x/perf/benchfmt"

	"github.com/boardbench/boardbench/internal/benchfile"
)

// version is that of the JSON form of a Comparison.
const version = 1

// A Method says how the samples were taken.
type Method string

// The methods.
const (
	Layouts Method = "layouts" // in pairs, over random link layouts
	Files   Method = "files"   // one side after the other, by someone else
)

// A Comparison is samples and, after Judge, their verdict.
type Comparison struct {
	Version    int      `json:"version"`
	Regression bool     `json:"regression"`
	Method     Method   `json:"method"`
	Old        string   `json:"old"`
	New        string   `json:"new"`
	Threshold  float64  `json:"threshold"` // a fraction: 0.02 is 2%
	Confidence float64  `json:"confidence"`
	Family     int      `json:"family"` // the rows compared in all shards together
	Shard      *Shard   `json:"shard,omitempty"`
	Warnings   []string `json:"warnings,omitempty"`
	Benchstat  string   `json:"benchstat,omitempty"` // the command that shows the raw samples
	Rows       []Row    `json:"rows"`
}

// A Shard is part Index, counted from 1, of Count.
type Shard struct {
	Index int `json:"index"`
	Count int `json:"count"`
}

// A Verdict is what is known about a row's time.
type Verdict string

// The verdicts. The last three are for rows without samples.
const (
	Slower       Verdict = "slower"
	Faster       Verdict = "faster"
	Same         Verdict = "same"
	Inconclusive Verdict = "inconclusive"
	Added        Verdict = "added"
	Removed      Verdict = "removed"
	NotCompared  Verdict = "not compared"
)

// A Row is one benchmark.
type Row struct {
	Package string  `json:"package"`
	Name    string  `json:"name"`
	Verdict Verdict `json:"verdict"`
	Note    string  `json:"note,omitempty"`

	Time       *Medians            `json:"ns_per_op,omitempty"`
	Change     *float64            `json:"change,omitempty"` // a fraction: 0.05 is 5% slower
	Interval   *benchfile.Interval `json:"interval,omitempty"`
	P          *float64            `json:"p,omitempty"` // corrected for the rows and the looks
	Allocs     *Medians            `json:"allocs_per_op,omitempty"`
	AllocsRose bool                `json:"allocs_rose"`

	Samples *Samples `json:"samples,omitempty"`
}

// Regression reports whether r counts against the change.
func (r Row) Regression() bool { return r.Verdict == Slower || r.AllocsRose }

// Medians are a figure before and after.
type Medians struct {
	Old float64 `json:"old"`
	New float64 `json:"new"`
}

// Samples are a row's measurements in blocks, a block being the unit of the
// test. With Layouts a block is a layout, and Old[k][i] was taken next to
// New[k][i]. With Files each sample is a block.
type Samples struct {
	Old     [][]Sample `json:"old"`
	New     [][]Sample `json:"new"`
	Settled bool       `json:"settled"` // sampling stopped early, at a look
}

// A Sample is one line of benchmark output.
type Sample struct {
	Ns     float64  `json:"ns"`
	Allocs *float64 `json:"allocs,omitempty"`
	Bytes  *float64 `json:"bytes,omitempty"`
}

// NewSample reads a sample from r. Its Ns is 0 if r has no time.
func NewSample(r *benchfmt.Result) Sample {
	var s Sample
	s.Ns, _ = benchfile.Value(r, "ns/op")
	if allocs, ok := benchfile.Value(r, "allocs/op"); ok {
		s.Allocs = &allocs
	}
	if bytes, ok := benchfile.Value(r, "B/op"); ok {
		s.Bytes = &bytes
	}
	return s
}
