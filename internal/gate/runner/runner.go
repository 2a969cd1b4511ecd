// Package runner starts benchmark processes as go test would, and parses their
// results and failures. Planning and sampling access the machine only through it.
package runner

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"math"
	"os"
	"slices"
	"strings"
	"time"

	"github.com/boardbench/boardbench/internal/gate/build"
	"github.com/boardbench/boardbench/internal/gate/probe"
	"github.com/boardbench/boardbench/internal/gate/verdict"
)

// A Runner runs test binaries. Its methods may be called concurrently.
type Runner interface {
	// Run runs a job. On error, the report holds whatever the job produced until then.
	Run(ctx context.Context, job Job) (Report, error)
	// RunPair runs a job of each side. An error is ErrNoClock if they cannot be paired in that way.
	RunPair(ctx context.Context, jobs [2]Job, pairing probe.Pairing) ([2]Report, [2]error)
	// Link writes p's binary to path, in the link order that seed selects.
	Link(ctx context.Context, p *build.Package, seed int32, path string) error
}

// ErrNoClock means that the clock of a pairing is unavailable.
var ErrNoClock = errors.New("the clock does not work here")

// A Job is one run of a test binary.
type Job struct {
	Package *build.Package
	Binary  string // overrides the package's own binary
	// Either Funcs or Rows says what to run. A function means all of its rows that the user has selected.
	Funcs []string
	Rows  map[string]Length
	Omit  []string // benchmarks to exclude; without the probe, only whole functions can be excluded
	// Length is that of Funcs. Without the probe, it also replaces the lengths of Rows.
	Length  Length
	Count   int
	Procs   int           // GOMAXPROCS, or 0 for the default
	CPU     int           // must differ between concurrent jobs of one side
	Timeout time.Duration // per benchmark; it applies only if it is less than the user's
	Flags   []string      // appended to the user's

	// These are ignored if the binary has no probe.
	Watch   *probe.Traps // if not nil, the report has Activities
	Profile *os.File     // receives a CPU profile of the last row's timed part
}

// names returns the functions and rows of j.
func (j Job) names() []string { return slices.AppendSeq(slices.Clip(j.Funcs), maps.Keys(j.Rows)) }

// Verbose is the flag that makes a test binary report skipped benchmarks.
const Verbose = "-test.v"

// A Length is a benchtime.
type Length = probe.Length

// A Report is what a run printed and did.
type Report struct {
	Results  []Result
	Suffix   string            // the GOMAXPROCS suffix that the binary printed after each name
	Settings map[string]string // configuration lines with a known key, such as goos
	Units    []string          // unit metadata lines, such as "Unit hits better=higher"
	Failures []*Failure        // one for each "--- FAIL" line
	Skips    map[string]string // skip reasons by benchmark, if the job has the Verbose flag

	Watched    bool // Activities records every trap hit and every file access
	Activities []probe.Activity
}

// Result returns the last result of a benchmark. Any earlier ones are warm-up calls.
func (r Report) Result(name string) (Result, bool) {
	for _, result := range slices.Backward(r.Results) {
		if result.Name == name {
			return result, true
		}
	}
	return Result{}, false
}

// A Result is one parsed result line.
type Result struct {
	Name   string // with "Benchmark", and without the Suffix
	N      int
	Values map[string]float64 // by unit; may be NaN or infinite
	Took   time.Duration      // since the previous result by the process's own clock, so with any set-up
}

// Ns returns the time of an op.
func (r Result) Ns() float64 { return r.Sample().Ns }

// Sample returns r's finite values, without the probe's own units.
func (r Result) Sample() (s verdict.Sample) {
	s.N = r.N
	for unit, value := range r.Values {
		if !math.IsNaN(value) && !math.IsInf(value, 0) && !strings.HasPrefix(unit, probe.UnitPrefix) {
			s.Set(unit, value)
		}
	}
	return s
}

// A Failure is a benchmark that failed, crashed or hung.
type Failure struct {
	Benchmark string
	Side      string
	Message   string
	Hung      bool
}

func (f *Failure) Error() string {
	if f.Hung {
		return fmt.Sprintf("%s was stopped in %s: %s", f.Benchmark, f.Side, f.Message)
	}
	return fmt.Sprintf("%s failed in %s:\n%s", f.Benchmark, f.Side, f.Message)
}

// Retryable reports whether err is a Failure other than a hang, and so is worth another try.
func Retryable(err error) bool {
	failure, ok := errors.AsType[*Failure](err)
	return ok && !failure.Hung
}

// Function returns the name of the function that a benchmark belongs to, without any suffix for GOMAXPROCS.
func Function(benchmark string) string {
	if end := strings.IndexAny(benchmark, "/-"); end >= 0 {
		return benchmark[:end]
	}
	return benchmark
}
