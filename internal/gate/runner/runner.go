// Package runner starts benchmark processes, as go test would, and reads their
// results or their failure. Planning and sampling see nothing else of the machine.
package runner

import (
	"context"
	"errors"
	"fmt"
	"math"
	"os"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/boardbench/boardbench/internal/gate/build"
	"github.com/boardbench/boardbench/internal/gate/probe"
	"github.com/boardbench/boardbench/internal/gate/verdict"
)

// A Runner runs test binaries. Its methods may be called concurrently.
type Runner interface {
	// Run runs a job. With an error, the report says how far it came.
	Run(ctx context.Context, job Job) (Report, error)
	// RunPaired runs two jobs at the same moment: with probe.Paired on the CPU that
	// both name, and with probe.Sliced on all CPUs, in short turns.
	RunPaired(ctx context.Context, jobs [2]Job) ([2]Report, error)
	// Link writes p's binary to path, with its functions in the order that seed stands for.
	Link(ctx context.Context, p *build.Package, seed int32, path string) error
}

// A Job is one run of a test binary.
type Job struct {
	Package *build.Package
	Binary  string // in place of the package's own
	// Names are the benchmarks to run. That of a function stands for as much of it as the user has selected.
	Names   []string
	Omit    []string // benchmarks to leave out; without the probe, only whole functions can be
	Length  Length
	Count   int
	Procs   int           // for GOMAXPROCS, or 0
	CPU     int           // no two jobs of one side have the same at once
	Timeout time.Duration // of one benchmark, if it is less than the user's
	Flags   []string      // after the user's
	Probe   probe.Request // ignored if the binary has no probe
	Profile *os.File      // for probe.Profile
}

// Verbose is the flag with which a test binary says what was skipped.
const Verbose = "-test.v"

// A Length is a benchtime: N iterations or, if N is 0, a time.
type Length struct {
	N    int
	Time time.Duration
}

func (l Length) String() string {
	if l.N > 0 {
		return strconv.Itoa(l.N) + "x"
	}
	return l.Time.String()
}

// A Report is what a run printed and did.
type Report struct {
	Results  []Result
	Suffix   string            // that the binary printed after each name, for GOMAXPROCS
	Settings map[string]string // the lines of configuration that are known to be such
	Units    []string          // lines of metadata, such as "Unit hits better=higher"
	Elapsed  time.Duration
	Failures []*Failure        // all that go test has reported as such
	Skips    map[string]string // the reason for each benchmark that skipped itself, if the job has the flag Verbose

	Watched    bool // Activities has every trap and every file
	Activities []probe.Activity
}

// Result returns the last result of a benchmark, which is the warm one.
func (r Report) Result(name string) (Result, bool) {
	for _, result := range slices.Backward(r.Results) {
		if result.Name == name {
			return result, true
		}
	}
	return Result{}, false
}

// A Result is one line of figures.
type Result struct {
	Name   string // with "Benchmark", and without the Suffix
	N      int
	Values map[string]float64 // by unit; may be NaN or infinite
	Took   time.Duration      // since the result before, so with any set-up
}

// Ns returns the time of an op.
func (r Result) Ns() float64 { return r.Sample().Ns }

// Sample returns the figures of r that are measurements.
func (r Result) Sample() (s verdict.Sample) {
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
	Length    Length // of the job
}

func (f *Failure) Error() string {
	if f.Hung {
		return fmt.Sprintf("%s was stopped in %s: %s", f.Benchmark, f.Side, f.Message)
	}
	return fmt.Sprintf("%s failed in %s:\n%s", f.Benchmark, f.Side, f.Message)
}

// Failed reports whether err is a Failure other than a hang, and so is worth another try.
func Failed(err error) bool {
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
