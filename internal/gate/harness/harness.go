// Package harness runs one benchmark function of a test binary, as go test
// would, and reads its results or its failure from whatever it prints.
package harness

import (
	"context"
	"errors"
	"fmt"
	"os"
	"strconv"
	"strings"
	"time"

	"github.com/boardbench/boardbench/internal/gate/build"
	"github.com/boardbench/boardbench/internal/gate/probe"
	"github.com/boardbench/boardbench/internal/sys/proc"
)

// Settings are the user's, and the same for every run.
type Settings struct {
	Timeout time.Duration // of one benchmark
	Flags   []string      // for the test binary
}

// A Job is one run of a test binary.
type Job struct {
	Settings
	Package   *build.Package
	Binary    string
	Func      build.Func
	Pattern   string // within Func
	Benchtime string
	Count     int
	Probe     probe.Request // ignored if the binary has no probe
	Peer      *os.File      // for probe.Paired
	Into      *os.File      // for probe.Profile
}

// Times returns the Benchtime for n iterations.
func Times(n int) string { return strconv.Itoa(n) + "x" }

// A Report is what a run printed and did.
type Report struct {
	Results  []Result
	Settings map[string]string // the lines of configuration that are known to be such
	Units    []string          // lines of metadata, such as "Unit hits better=higher"
	Watched  bool              // Files is the whole list
	Files    []Access
	Elapsed  time.Duration
}

// A Result is one line of figures.
type Result struct {
	Name   string // as printed, so with any GOMAXPROCS suffix
	N      int
	Values map[string]float64 // by unit; may be NaN or infinite
}

// An Access is a path that a run opened or asked about, whether or not it exists.
type Access struct {
	Path   string
	Opened bool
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

var errHung = errors.New("hung")

// Run runs j. With a Failure, the report says how far it came.
func (j Job) Run(ctx context.Context) (Report, error) {
	watched, cancel := context.WithCancelCause(ctx)
	defer cancel(nil)
	watchdog := time.AfterFunc(j.Timeout, func() { cancel(errHung) })
	defer watchdog.Stop()
	out := newTranscript(j.Func.Compiled(), func() { watchdog.Reset(j.Timeout) })

	args := []string{"-test.run=^$", "-test.benchmem", "-test.paniconexit0", "-test.bench=" + j.Pattern,
		"-test.benchtime=" + j.Benchtime, "-test.count=" + strconv.Itoa(max(j.Count, 1))}
	for _, flag := range j.Flags {
		args = append(args, j.Package.Side.Redirect(flag))
	}
	cmd := j.Package.Place().Command(watched, j.Binary, args...)
	cmd.Stdout, cmd.Stderr = out, out
	log, err := j.askProbe(cmd)
	if err != nil {
		return Report{}, err
	}
	began := time.Now()
	err = proc.Run(cmd)
	out.finish()
	out.report.Elapsed = time.Since(began)
	started := log.readInto(&out.report)

	failure := &Failure{Benchmark: j.Func.Compiled(), Side: j.Package.Side.Name}
	if strings.HasPrefix(started, failure.Benchmark) {
		failure.Benchmark = started
	}
	switch {
	case ctx.Err() != nil:
		return out.report, context.Cause(ctx)
	case watched.Err() != nil:
		failure.Hung, failure.Message = true, fmt.Sprintf("it hung: no result within the --timeout of %v", j.Timeout)
	case out.failed != "": // whatever TestMain made of the exit code
		failure.Benchmark, failure.Message = out.failed, j.Package.Side.Excerpt(out.cause.String())
	case err != nil:
		failure.Message = j.Package.Side.Excerpt(out.lastWords() + err.Error())
	default:
		return out.report, nil
	}
	return out.report, failure
}
