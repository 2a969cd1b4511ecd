package compare

import (
	"time"

	"github.com/boardbench/boardbench/internal/gate/verdict"
)

// The defaults of Options.
const (
	DefaultThreshold = 0.02
	DefaultBenchtime = 10 * time.Millisecond
)

// Options say what to compare and for how long.
type Options struct {
	Dir string // in the repository; Packages are relative to it

	Old string // a revision, or "" for the merge base with the default branch
	New string // a revision, or "" for the working tree
	// FromMergeBase takes the last commit that Old shares with New, as OLD...NEW does.
	FromMergeBase  bool
	OldEnv, NewEnv []string // K=V
	Pair           *Pair    // in place of Old and New, in the one tree that Old names
	NewBenchmarks  bool     // the new side's test files go on both sides

	Packages []string // patterns
	Exclude  []string // patterns of packages to leave out
	Bench    string   // as for go test -bench
	Skip     string   // as for go test -skip
	Tags     string
	Procs    []int    // as for go test -cpu
	Flags    []string // for the test binary
	All      bool     // sample untouched rows too
	Quick    bool     // leave out the reference runs
	Shard    *verdict.Shard

	Threshold  float64
	Overrides  []verdict.Override
	Gates      []string
	Benchtime  time.Duration // of one sample
	Iterations int           // in one sample, in place of Benchtime; or 0
	Timeout    time.Duration // of one benchmark
	Budget     time.Duration // of everything

	Out      string // the folder for the raw samples and profiles
	Progress func(share float64, doing string)
}

// A Pair is two values of a key in the names of sub-benchmarks, as in impl=bitpack.
type Pair struct{ Key, Old, New string }
