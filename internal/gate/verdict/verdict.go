// Package verdict judges benchmark samples from before and after a change.
// It runs nothing, so the same samples always give the same verdict.
// docs/verdicts.md explains the rules.
package verdict

import (
	"cmp"
	"slices"

	"github.com/boardbench/boardbench/internal/benchfile"
)

// version is that of the JSON form of a Comparison.
const version = 1

// A Method says how the samples were taken.
type Method string

// The methods.
const (
	Paired Method = "layouts" // in pairs, over random link orders
	Files  Method = "files"   // one side after the other, by someone else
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
	Family     int      `json:"family"` // the rows to be sampled, in all shards together
	Shard      *Shard   `json:"shard,omitempty"`
	Warnings   []string `json:"warnings,omitempty"`
	Failures   []string `json:"failures,omitempty"`  // of saved runs
	Benchstat  string   `json:"benchstat,omitempty"` // the command that shows the raw samples

	Gates []string                  `json:"gates,omitempty"` // custom units that count as regressions
	Units map[string]benchfile.Unit `json:"units,omitempty"`
	// Needs is the budget, in seconds, with which no row would have starved.
	Needs float64 `json:"budget_needed,omitempty"`
	// Roster is every row of every shard, to check them against when they are merged.
	Roster []ID `json:"roster,omitempty"`

	Rows []Row `json:"rows"`
}

// Warn adds a warning, unless c has it.
func (c *Comparison) Warn(warning string) {
	if !slices.Contains(c.Warnings, warning) {
		c.Warnings = append(c.Warnings, warning)
	}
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

// An ID tells a row from all others.
type ID struct {
	Package string `json:"package"`
	Name    string `json:"name"`
}

// Compare orders IDs.
func (id ID) Compare(other ID) int {
	return cmp.Or(cmp.Compare(id.Package, other.Package), cmp.Compare(id.Name, other.Name))
}

// A Row is one benchmark.
type Row struct {
	ID
	Verdict   Verdict `json:"verdict"`
	Untouched bool    `json:"untouched,omitempty"`   // the change cannot reach it, so it is the same without samples
	Starved   bool    `json:"starved,omitempty"`     // it has too few samples to have been found slower
	Accepted  string  `json:"accepted_by,omitempty"` // the commit that says its regression is intended
	Note      string  `json:"note,omitempty"`

	Clock      Clock               `json:"clock,omitempty"`
	Time       *Medians            `json:"ns_per_op,omitempty"`
	Change     *float64            `json:"change,omitempty"` // a fraction: 0.05 is 5% slower
	Interval   *benchfile.Interval `json:"interval,omitempty"`
	P          *float64            `json:"p,omitempty"` // corrected for the rows and the looks
	Allocs     *Medians            `json:"allocs_per_op,omitempty"`
	Bytes      *Medians            `json:"bytes_per_op,omitempty"`
	AllocsRose bool                `json:"allocs_rose"` // in number or in bytes
	Units      []UnitChange        `json:"units,omitempty"`
	Why        *Why                `json:"why,omitempty"`

	Samples *Samples `json:"samples,omitempty"`
}

// Regression reports whether r counts against the change.
func (r Row) Regression() bool { return r.Worsened() && r.Accepted == "" }

// Worsened reports whether r got worse, on purpose or not.
func (r Row) Worsened() bool {
	return r.Verdict == Slower || r.AllocsRose || slices.ContainsFunc(r.Units, UnitChange.regression)
}

// Medians are a figure before and after.
type Medians struct {
	Old float64 `json:"old"`
	New float64 `json:"new"`
}
