// Package verdict defines the JSON schema of a comparison, and reads comparisons from saved files.
// Package judge fills in the verdicts, and package render shows them.
package verdict

import (
	"cmp"
	"slices"
	"strings"

	"github.com/boardbench/boardbench/internal/benchfile"
	"github.com/boardbench/boardbench/internal/sys/seq"
)

// Version is the version of a Comparison's JSON format.
const Version = 1

// A Method says how the samples were taken.
type Method string

// The methods.
const (
	Paired Method = "layouts" // in pairs, over random link orders
	Files  Method = "files"   // read from saved runs, taken one side after the other
)

// A Comparison holds the samples of both sides and, once judged, the verdicts.
type Comparison struct {
	Version    int      `json:"version"`
	Regression bool     `json:"regression"`
	Method     Method   `json:"method"`
	Old        string   `json:"old"`
	New        string   `json:"new"`
	Threshold  float64  `json:"threshold"` // a fraction: 0.02 is 2%
	Confidence float64  `json:"confidence"`
	Family     int      `json:"family"`          // the number of rows to be sampled, in all shards
	Quick      bool     `json:"quick,omitempty"` // rows needed no full-length pass
	Shard      *Shard   `json:"shard,omitempty"`
	Warnings   []string `json:"warnings,omitempty"`
	Failures   []string `json:"failures,omitempty"`  // of saved runs
	Benchstat  string   `json:"benchstat,omitempty"` // the command that shows the raw samples

	Overrides  []Override `json:"threshold_for,omitempty"`
	BestEffort bool       `json:"best_effort,omitempty"` // undersampled or already broken rows may pass
	MaxDoubt   *float64   `json:"max_doubt,omitempty"`   // the largest slowdown that may be left open
	Floor      float64    `json:"floor_ns,omitempty"`    // a smaller change in the time of an op is no regression
	Geomean    *Geomean   `json:"geomean,omitempty"`

	Gates []string                  `json:"gates,omitempty"` // custom units that count as regressions
	Units map[string]benchfile.Unit `json:"units,omitempty"`
	// BudgetNeeded is the budget, in seconds, with which every row would have had enough samples.
	BudgetNeeded float64 `json:"budget_needed,omitempty"`
	// AllRows lists the rows of every shard, so that merging can detect a missing one.
	AllRows []ID `json:"roster,omitempty"`

	Rows []Row `json:"rows"`
	// Backups are rows assigned to other shards. They have a few samples here,
	// in case those shards compute a different assignment.
	Backups []Row `json:"backup_rows,omitempty"`
}

// A Geomean is the geometric mean over the sampled rows.
type Geomean struct {
	Rows   int     `json:"rows"`
	Time   Medians `json:"ns_per_op"`
	Change float64 `json:"change"`
}

// Warn adds a warning, unless c already has it.
func (c *Comparison) Warn(warning string) {
	if !slices.Contains(c.Warnings, warning) {
		c.Warnings = append(c.Warnings, warning)
	}
}

// Filter returns a copy of the rows for which keep is true.
func (c *Comparison) Filter(keep func(Row) bool) []Row { return seq.Filter(c.Rows, keep) }

// Any reports whether has is true for any row.
func (c *Comparison) Any(has func(Row) bool) bool { return slices.ContainsFunc(c.Rows, has) }

// Count returns the number of rows for which counts is true.
func (c *Comparison) Count(counts func(Row) bool) int { return len(c.Filter(counts)) }

// A Shard is part Index, counted from 1, of Count.
type Shard struct {
	Index int `json:"index"`
	Count int `json:"count"`
	// Digest is a hash of the rows and of which ones are touched. It may differ between machines.
	Digest string `json:"view,omitempty"`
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

// An ID identifies a row.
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
	Verdict      Verdict `json:"verdict"`
	Untouched    bool    `json:"untouched,omitempty"`   // the change cannot affect it: Same, without samples
	Undersampled bool    `json:"starved,omitempty"`     // it has too few samples to detect a slowdown
	AcceptedBy   string  `json:"accepted_by,omitempty"` // the commit that says its regression is intended
	TouchedBy    string  `json:"touched_by,omitempty"`  // a changed function or file that it reaches
	Note         string  `json:"note,omitempty"`
	SkipMessage  string  `json:"skip_message,omitempty"` // what it logged when it skipped itself
	// Unprepared are ignored files that it uses. They are the same on both sides, but may be
	// generated from a changed file.
	Unprepared []string `json:"unprepared,omitempty"`

	ChangedFiles []string `json:"changed_files,omitempty"` // that it reads or embeds
	Failure      *Failure `json:"failure,omitempty"`
	Threshold    *float64 `json:"threshold,omitempty"` // set if an override applies
	Exempt       bool     `json:"exempt,omitempty"`    // its threshold is off, so it is never a regression
	// TimeExempt is set if the threshold for ns/op is off, or its change in time is below the floor.
	TimeExempt bool    `json:"time_exempt,omitempty"`
	Was        *ID     `json:"was,omitempty"` // on the old side, if it has moved or been renamed
	Flaky      *Flaky  `json:"flaky,omitempty"`
	NewSample  *Sample `json:"new_sample,omitempty"` // of an added row

	// Reference holds each side's median time at full length.
	Reference *Medians `json:"reference_ns_per_op,omitempty"`
	// Unchecked is set if the budget ran out before the row had a full-length pass.
	Unchecked bool `json:"unchecked,omitempty"`
	// Replanned is set if the row is judged at full length alone. Note says why.
	Replanned bool `json:"replanned,omitempty"`
	// TouchedLate is set if only a full-length pass found the row touched. Comparison.Family does not count it.
	TouchedLate bool `json:"touched_in_reference,omitempty"`
	// SlowProcesses counts the new side's processes that were far slower than its others and the old side's.
	SlowProcesses int `json:"slow_processes,omitempty"`
	// UnstableName is set if the row's name differs between runs. Note says why.
	UnstableName bool `json:"unstable_name,omitempty"`

	Clock      Clock               `json:"clock,omitempty"`
	Time       *Medians            `json:"ns_per_op,omitempty"`
	Change     *float64            `json:"change,omitempty"` // a fraction: 0.05 is 5% slower
	Interval   *benchfile.Interval `json:"interval,omitempty"`
	P          *float64            `json:"p,omitempty"` // corrected for multiple rows and interim analyses
	Allocs     *Medians            `json:"allocs_per_op,omitempty"`
	Bytes      *Medians            `json:"bytes_per_op,omitempty"`
	AllocsRose bool                `json:"allocs_rose"`           // allocs/op or B/op rose
	RisenUnits []string            `json:"risen_units,omitempty"` // which of the two
	Units      []UnitChange        `json:"units,omitempty"`
	Why        *Why                `json:"why,omitempty"`

	Samples *Samples `json:"samples,omitempty"`

	leftOut bool // Comparison.Family counts it, although it was passed over
}

// Flaky counts the passes of a row that fails now and then, and each side's failures in them.
type Flaky struct {
	Passes int `json:"passes"`
	Old    int `json:"old"`
	New    int `json:"new"`
}

// Is returns a predicate for rows with the verdict v.
func Is(v Verdict) func(Row) bool { return func(r Row) bool { return r.Verdict == v } }

// Sampled reports whether r has samples.
func (r Row) Sampled() bool { return r.Samples != nil }

// TimeSamples returns the samples by which the time of a sampled row is judged.
func (r Row) TimeSamples() Samples {
	if r.Replanned {
		return r.Samples.Longest()
	}
	return *r.Samples
}

// Failed reports whether r has a Failure.
func (r Row) Failed() bool { return r.Failure != nil }

// Unreached reports whether r has no samples because short runs did not reach
// the change, and no full-length pass confirmed that.
func (r Row) Unreached() bool {
	return r.Unchecked && r.Verdict == NotCompared && !r.Undersampled && !r.UnstableName
}

// Compared reports whether r was sampled, or was found not to need it.
func (r Row) Compared() bool { return r.Sampled() || r.Untouched || r.Unreached() }

// Regression reports whether r got worse and is neither accepted nor exempt.
func (r Row) Regression() bool {
	return r.Enforced() && (r.Verdict == Slower && !r.TimeExempt || r.worseInOtherUnit())
}

// Enforced reports whether r would be a regression if it got worse.
func (r Row) Enforced() bool { return r.AcceptedBy == "" && !r.Exempt }

// FailsIn returns a predicate for rows that fail on these sides.
func FailsIn(sides ...Sides) func(Row) bool {
	return func(r Row) bool { return r.Failure != nil && slices.Contains(sides, r.Failure.Sides) }
}

// Sides says on which sides a failure occurs.
type Sides string

// The sides.
const (
	OldSide   Sides = "old"
	NewSide   Sides = "new"
	BothSides Sides = "both"
)

// A Failure is a benchmark that fails, crashes or hangs, or a package that does not build.
type Failure struct {
	Sides    Sides  `json:"sides"`
	Build    bool   `json:"build,omitempty"`
	Summary  string `json:"summary"`
	Output   string `json:"output"`              // indented; the new side's if both fail
	InFamily bool   `json:"in_family,omitempty"` // the row was to be sampled
}

func (f Failure) String() string { return strings.TrimSuffix(f.Summary+":\n"+f.Output, ":\n") }

// Worsened reports whether r got worse, whether or not that was accepted.
func (r Row) Worsened() bool { return r.Verdict == Slower || r.worseInOtherUnit() }

func (r Row) worseInOtherUnit() bool {
	return r.AllocsRose || slices.ContainsFunc(r.Units, UnitChange.Regression)
}

// Medians holds a value for each side.
type Medians struct {
	Old float64 `json:"old"`
	New float64 `json:"new"`
}

// The verdicts on a custom unit that changed. Otherwise it is Same or Inconclusive.
const (
	Better  Verdict = "better"
	Worse   Verdict = "worse"
	Changed Verdict = "changed" // the unit has no known better direction
)

// A UnitChange is the change in a custom unit or in MB/s.
type UnitChange struct {
	Unit string `json:"unit"`
	Medians
	Verdict Verdict `json:"verdict"`
	Gated   bool    `json:"gated,omitempty"`
	// RestatesTime is set if the unit is derived from the time per op, as MB/s is.
	RestatesTime bool `json:"restates_time,omitempty"`
}

// Regression reports whether u is gated and got worse.
func (u UnitChange) Regression() bool { return u.Gated && u.Verdict == Worse }

// A Why attributes a row's regression to places in the code. It does not affect the verdict.
// All its figures are per op, and its positions have the form "codec/read.go:12".
type Why struct {
	Functions   []FunctionChange `json:"functions,omitempty"` // the greatest rise first
	Statements  *Medians         `json:"statements,omitempty"`
	Blocks      []BlockChange    `json:"blocks,omitempty"`
	Allocations []SiteChange     `json:"allocations,omitempty"`
	Compiler    []Finding        `json:"compiler,omitempty"`
	Notes       []string         `json:"notes,omitempty"` // caveats; any error follows a colon, on later lines
	Pprof       string           `json:"pprof,omitempty"` // the command that shows the profiles
}

// A Place is a function and, optionally, a source position in it.
type Place struct {
	Function string `json:"function"`
	At       string `json:"at,omitempty"`
}

func (p Place) String() string { return strings.TrimSpace(p.Function + " " + p.At) }

// A FunctionChange is the time in a function, and in the unchanged code that it calls.
type FunctionChange struct {
	Place
	Time     Medians `json:"ns"`
	Changed  bool    `json:"changed"`             // its source or its compiled code differs
	MostlyIn string  `json:"mostly_in,omitempty"` // the callee that accounts for most of the rise
}

// A BlockChange counts the statements executed in a block of source.
type BlockChange struct {
	Place
	Statements Medians `json:"statements"`
}

// A SiteChange is what a function allocates.
type SiteChange struct {
	Place
	Allocs Medians `json:"allocs"`
	Bytes  Medians `json:"bytes"`
}

// A Finding is something that the compiler does differently.
type Finding struct {
	Place
	Text string `json:"text"`
}
