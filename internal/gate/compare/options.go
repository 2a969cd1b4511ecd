package compare

import (
	"time"

	"github.com/boardbench/boardbench/internal/gate/verdict"
)

// Default values for Options.
const (
	DefaultThreshold = 0.02
	DefaultBenchtime = 10 * time.Millisecond
	DefaultTimeout   = time.Minute
)

// Options say what to compare and for how long.
type Options struct {
	Dir string // a folder in the repository; Packages are relative to it

	Old string // a revision, or "" for the merge base with the default branch
	New string // a revision, or "" for the working tree
	// FromMergeBase replaces Old with the merge base of Old and New, as git's OLD...NEW does.
	FromMergeBase  bool
	OldEnv, NewEnv []string // extra environment variables, as KEY=VALUE
	Pair           *Pair    // if set, compare sub-benchmarks within one tree: Old, or else the working tree
	NewBenchmarks  bool     // use the new side's test files on both sides
	Prepare        string   // a shell command to run in each copy before it is built

	Packages []string // package patterns
	Exclude  []string // patterns of packages to leave out
	Bench    string   // as for go test -bench
	Skip     string   // as for go test -skip
	Tags     string   // as for go test -tags
	Procs    []int    // as for go test -cpu
	Flags    []string // passed to the test binary
	All      bool     // sample untouched rows too
	Quick    bool     // leave out the full-length passes
	Shard    *verdict.Shard

	Threshold  float64            // a fraction: 0.02 is 2%
	Floor      float64            // the smallest change in ns/op that can be a regression
	Overrides  []verdict.Override // thresholds for particular rows
	Gates      []string           // custom units that count as regressions
	Benchtime  time.Duration      // the length of a short sample
	Iterations int                // iterations per sample; if not 0, it overrides Benchtime
	Timeout    time.Duration      // the time limit for one benchmark
	Budget     time.Duration      // the time limit for the whole session

	Out    string // the folder for raw samples and profiles
	Redact bool   // leave the values of OldEnv and NewEnv out of the results, unless they are Go's own settings
	// Progress receives the fraction of the budget that is used, and the current activity.
	Progress func(fraction float64, activity string)
}

// A Pair selects two values of a key in sub-benchmark names, such as the key impl in "impl=bitpack".
type Pair struct{ Key, Old, New string }
