// Package plan decides, from short runs, which rows each side has, which of them
// the change touches, and whether their sides can run at once.
package plan

import (
	"math"
	"time"

	"github.com/boardbench/boardbench/internal/gate/build"
	"github.com/boardbench/boardbench/internal/gate/probe"
	"github.com/boardbench/boardbench/internal/gate/reach"
	"github.com/boardbench/boardbench/internal/gate/runner"
	"github.com/boardbench/boardbench/internal/gate/side"
	"github.com/boardbench/boardbench/internal/gate/verdict"
)

// A Planner holds the settings that all runs of one comparison share.
type Planner struct {
	Runner runner.Runner
	CPUs   runner.CPUs
	Length runner.Length // of a short sample; its Time is set even if its N is
	// TrapsUntil, if not zero, is the deadline for the longer runs with traps.
	// Rows that have hit no trap by then are left to their full-length pass.
	TrapsUntil time.Time
	Progress   func(doing string) // may be called concurrently
}

// maxMemory is how much heap the processes that are alive at once may have in all.
// More would let them share more of the machine's noise, but might make it swap.
const maxMemory = 1 << 30

// CPUsFor returns the CPUs on which pairs of rows may run at once: one on each core, as far as memory allows.
func (p *Planner) CPUsFor(rows ...Row) runner.CPUs {
	count := len(p.CPUs)
	for _, r := range rows {
		count = min(count, max(r.pairsInMemory(), 1))
		if r.Pairing != probe.OneCPU {
			count = 1
		}
	}
	return p.CPUs[:count]
}

func (r Row) pairsInMemory() int {
	heap := r.Sides[side.Old].First.Values[probe.Heap] + r.Sides[side.New].First.Values[probe.Heap]
	return int(maxMemory / max(heap, 1))
}

// A Row is the plan for one benchmark.
type Row struct {
	verdict.ID
	Sides  [2]Benchmark
	Change *reach.Change // the change to its package, or nil if that touches every row

	Status      Status
	TouchedBy   string   // a changed function or file that it reaches, if one is known
	Files       []string // the changed files that it reads
	Note        string   // why it is not compared
	SkipMessage string   // what it logged when it skipped itself
	// Unprepared are the ignored files that it uses, and that may be generated from a changed file.
	Unprepared []string
	Failure    *verdict.Failure
	Was        *verdict.ID // on the old side, if it has moved or been renamed
	AcceptedBy string      // the commit that says that its regression is intended

	// Pairing is that of its short passes. Its full-length passes take turns, unless it is Apart.
	Pairing probe.Pairing
	Prelude Prelude // the least that it has been found to need
	// Backup says that another shard owns the row, so this shard takes only the minimum number of samples.
	Backup bool
}

// A Status says whether a row is to be sampled.
type Status int

// The statuses.
const (
	Touched      Status = iota // the change may affect it, so it is sampled
	NotReached                 // short runs did not reach the change; a full-length pass must confirm that
	Untouched                  // the change cannot affect it, or a full-length pass did not reach the change
	Added                      // only the new side has it
	Removed                    // only the old side has it
	NotCompared                // its sides cannot be compared
	UnstableName               // its name differs from run to run
	Failed                     // a side does not build, or the benchmark fails
)

// Is returns a predicate for rows with a status.
func Is(status Status) func(Row) bool { return func(r Row) bool { return r.Status == status } }

// A Benchmark is a row on one side. Its Package is nil if that side lacks it.
type Benchmark struct {
	Package *build.Package
	Name    string   // as the binary knows it, with "Benchmark"
	Procs   int      // GOMAXPROCS, or 0 for the default
	Omit    []string // the benchmarks of its package that fail, or that could be taken for a parent

	// These come from its first run.
	Earlier  []runner.Result // the rows that go test runs before it
	First    runner.Result
	Suffix   string
	Settings map[string]string
	Accessed []probe.Access // by any benchmark of its package
}

// A Prelude says how much of the rows before a row runs in its process. They may leave state that it depends on.
type Prelude int

// The preludes. Each is more like go test than the one before.
const (
	NoPrelude    Prelude = iota
	CheapPrelude         // those without a slow set-up, briefly
	BriefPrelude         // all of them, briefly
	FullPrelude          // all of them, at full length
)

// Job returns the job that runs b for length, after a prelude. full is the length of a FullPrelude.
func (b Benchmark) Job(length runner.Length, prelude Prelude, full runner.Length) runner.Job {
	const briefNs, maxBriefN, slowSetUp = 1e6, 1000, 20 * time.Millisecond
	rows := map[string]runner.Length{b.Name: length}
	for _, first := range b.Earlier {
		switch {
		case prelude == FullPrelude:
			rows[first.Name] = full
		case prelude >= CheapPrelude && first.Took <= slowSetUp:
			rows[first.Name] = runner.Length{N: int(min(math.Ceil(briefNs/first.Ns()), maxBriefN))}
		case prelude == BriefPrelude:
			rows[first.Name] = runner.Length{N: 1} // a second op would repeat the set-up
		}
	}
	return runner.Job{Package: b.Package, Rows: rows, Omit: b.Omit, Procs: b.Procs, Length: length}
}
