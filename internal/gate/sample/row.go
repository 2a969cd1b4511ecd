// Package sample measures rows on both sides of a change, over random
// link orders, until each is settled or the time is up. docs/verdicts.md explains the design.
package sample

import (
	"context"
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/boardbench/boardbench/internal/benchfile"
	"github.com/boardbench/boardbench/internal/gate/build"
	"github.com/boardbench/boardbench/internal/gate/harness"
	"github.com/boardbench/boardbench/internal/gate/probe"
	"github.com/boardbench/boardbench/internal/gate/verdict"
)

// A Subject is one benchmark of one side.
type Subject struct {
	Package *build.Package
	Func    build.Func
	Name    string // as the binary knows it, with "Benchmark"
	Suffix  string // that the binary prints after it, for GOMAXPROCS
	Procs   int    // to ask for, or 0

	// What its first run showed.
	First    harness.Result
	Took     time.Duration // its share of that run, set-up included
	Settings map[string]string
}

// Job returns the job that runs s alone.
func (s Subject) Job(settings harness.Settings, benchtime string) harness.Job {
	if s.Procs > 0 {
		settings.Flags = append(slices.Clip(settings.Flags), "-test.cpu="+strconv.Itoa(s.Procs))
	}
	return harness.Job{Settings: settings, Package: s.Package, Binary: s.Package.Binary, Func: s.Func, Pattern: benchfile.Exactly(s.Name), Benchtime: benchtime}
}

// Run runs a Job of s, and returns a result for each of its Count.
func (s Subject) Run(ctx context.Context, job harness.Job) (harness.Report, error) {
	report, err := job.Run(ctx)
	report.Results = slices.DeleteFunc(report.Results, func(r harness.Result) bool { return r.Name != s.Name+s.Suffix })
	if err == nil && len(report.Results) < max(job.Count, 1) {
		err = &harness.Failure{Benchmark: s.Name, Side: s.Package.Side.Name, Message: "  It has no result when it runs alone."}
	}
	return report, err
}

// A Row is a benchmark that both sides have.
type Row struct {
	Sides  [2]Subject // old and new
	Result *verdict.Row
	// Alone says why the row cannot share the machine, or is empty.
	Alone string

	N     int           // the iterations in a sample
	MostN float64       // the iterations that one run can have without taking very long
	Cost  time.Duration // that one pair of samples keeps a CPU busy

	calls    int  // of the benchmark in a process: the last is the sample, the others warm up
	pairs    int  // in each of the next link orders
	collects bool // its samples allocate enough for the garbage collector to run
	samples  verdict.Samples
	failed   bool // while other samples were running
}

// Figures returns the figures of result that are measurements.
func Figures(result harness.Result) verdict.Sample {
	var s verdict.Sample
	for unit, value := range result.Values {
		if !math.IsNaN(value) && !math.IsInf(value, 0) && !strings.HasPrefix(unit, probe.UnitPrefix) {
			s.Set(unit, value)
		}
	}
	return s
}

func nanoseconds(ns float64) time.Duration { return time.Duration(min(ns, 1e18)) }

func (r *Row) noTime(side int) error {
	return fmt.Errorf("%s reports no time per op in %s", r.Sides[side].Name, r.Sides[side].Package.Side.Name)
}
