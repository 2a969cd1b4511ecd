// Package recording measures in one run everything that the manual compares: the
// implementations, the ladder, plain C and a profile-guided build.
package recording

import (
	"context"
	"errors"
	"fmt"
	"os"

	"golang.org/x/perf/benchfmt"

	"github.com/boardbench/boardbench/impl"
	"github.com/boardbench/boardbench/internal/benchfile"
	"github.com/boardbench/boardbench/internal/suite"
	"github.com/boardbench/boardbench/internal/suite/rank"
	"github.com/boardbench/boardbench/internal/suite/resultfile"
	"github.com/boardbench/boardbench/internal/suite/steps"
	"github.com/boardbench/boardbench/internal/suite/timing"
	"github.com/boardbench/boardbench/internal/sys/proc"
	"github.com/boardbench/boardbench/internal/sys/seq"
)

// Programs are the paths of the programs that solve the rows.
type Programs struct {
	Builds   []string // of a worker, one for each link order
	PGO      []string // as many that were built with a profile, or none
	C        string   // or ""
	Compiler string   // the C compiler, as named in the results
}

// Measure times rows, the ladder on their workloads, and the other programs.
// A step with the same solver as one of rows is measured once, and has the same samples under both names.
func Measure(
	ctx context.Context, rows []suite.Row, programs Programs, o timing.Options,
) (results []*benchfmt.Result, err error) {
	if len(programs.PGO) > 0 && len(programs.PGO) != len(programs.Builds) {
		return nil, fmt.Errorf("%d builds have a profile, and %d have none", len(programs.PGO), len(programs.Builds))
	}
	scratch, err := proc.NewScratch()
	if err != nil {
		return nil, err
	}
	defer func() { err = errors.Join(err, scratch.Remove()) }()
	var targets []timing.Target
	add := func(rows []suite.Row, builds []string, config ...benchfmt.Config) {
		for _, row := range rows {
			targets = append(targets, timing.Target{Row: row, Builds: builds, Config: config})
		}
	}
	isDistinct := func(step suite.Row) bool { return measuredAs(step, rows).IsStep }
	for _, group := range suite.ByWorkload(rows) {
		w := group[0].Workload
		add(group, programs.Builds)
		add(seq.Filter(steps.Rows([]suite.Workload{w}), isDistinct), programs.Builds)
		if programs.C != "" {
			process, startErr := startC(ctx, programs.C, w, scratch.Path(w.Name))
			if startErr != nil {
				return nil, startErr
			}
			defer func() { err = errors.Join(err, process.Close()) }()
			targets = append(targets, timing.Target{
				Row:    suite.Row{Workload: w, Impl: impl.Implementation{Name: rank.PlainC, Sequential: true}},
				Remote: process,
				Config: []benchfmt.Config{benchfile.Setting("cc", programs.Compiler)},
			})
		}
		if len(programs.PGO) > 0 {
			add(group, programs.PGO, benchfile.Setting("variant", "pgo"))
		}
	}
	add(suite.SingleRows(rows), programs.Builds)
	o.LinkOrders = len(programs.Builds)
	measured, err := timing.Measure(targets, o)
	if err != nil {
		return nil, err
	}
	return resultfile.FoldSingles(withAllSteps(measured, rows)), nil
}

// startC writes w's cases to path, and starts the C program on them.
func startC(ctx context.Context, program string, w suite.Workload, path string) (*timing.Process, error) {
	if err := os.WriteFile(path, []byte(w.Cases().Text), 0o666); err != nil {
		return nil, err
	}
	cmd := proc.Command(ctx, program, string(w.Puzzle), "-s", path)
	proc.KeepSession(cmd)
	cmd.Stderr = os.Stderr
	return timing.Start(cmd)
}

// measuredAs returns the one of rows that has the same workload and solver as step, or else step.
func measuredAs(step suite.Row, rows []suite.Row) suite.Row {
	definition := steps.Definition(step.Workload.Puzzle, step.Impl.Name)
	for _, row := range rows {
		if row.Workload.Name == step.Workload.Name && row.Impl.Name == definition.SameAs {
			return row
		}
	}
	return step
}

// withAllSteps returns the results of everything but steps, followed by every step in ladder order.
// A step that was not measured itself gets copies of the samples of its equivalent row.
func withAllSteps(measured []*benchfmt.Result, rows []suite.Row) []*benchfmt.Result {
	results := seq.Filter(measured, func(r *benchfmt.Result) bool { return benchfile.Part(r.Name, "step") == "" })
	for _, step := range steps.Rows(suite.WorkloadsOf(rows)) {
		source := measuredAs(step, rows).Benchmark()
		for _, r := range measured {
			if r.Name.String() == source && r.GetConfig("variant") == "" {
				sample := r.Clone()
				sample.Name = benchfmt.Name(step.Benchmark())
				results = append(results, sample)
			}
		}
	}
	return results
}
