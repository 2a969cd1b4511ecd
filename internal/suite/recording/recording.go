// Package recording measures in one run everything that the manual compares: the
// implementations, the ladder, plain C and a profile-guided build.
package recording

import (
	"context"
	"errors"
	"fmt"
	"os"
	"slices"

	"golang.org/x/perf/benchfmt"

	"github.com/boardbench/boardbench/impl"
	"github.com/boardbench/boardbench/internal/benchfile"
	"github.com/boardbench/boardbench/internal/suite"
	"github.com/boardbench/boardbench/internal/suite/rank"
	"github.com/boardbench/boardbench/internal/suite/resultfile"
	"github.com/boardbench/boardbench/internal/suite/steps"
	"github.com/boardbench/boardbench/internal/suite/timing"
	"github.com/boardbench/boardbench/internal/sys/proc"
)

// Programs are the paths of the programs that solve the rows.
type Programs struct {
	Builds   []string // of boardbench, one for each link order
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
	r := recorder{programs: programs, scratch: scratch}
	defer func() { err = errors.Join(err, r.close()) }()
	var targets []timing.Target
	for _, group := range suite.ByWorkload(rows) {
		more, err := r.targets(ctx, group)
		if err != nil {
			return nil, err
		}
		targets = append(targets, more...)
	}
	for _, row := range suite.SingleRows(rows) {
		targets = append(targets, timing.Target{Row: row, Builds: programs.Builds})
	}
	o.LinkOrders = len(programs.Builds)
	measured, err := timing.Measure(targets, o)
	if err != nil {
		return nil, err
	}
	return resultfile.FoldSingles(withAllSteps(measured, rows)), nil
}

// A recorder manages the C processes of one Measure call.
type recorder struct {
	programs  Programs
	scratch   proc.Scratch
	processes []*timing.Process
}

// targets returns everything to time on one workload: rows, the steps that are not among them, and the other programs.
func (r *recorder) targets(ctx context.Context, rows []suite.Row) (targets []timing.Target, err error) {
	w := rows[0].Workload
	isShared := func(step suite.Row) bool {
		_, ok := equivalentRow(step, rows)
		return ok
	}
	for _, row := range slices.Concat(rows, slices.DeleteFunc(steps.Rows([]suite.Workload{w}), isShared)) {
		targets = append(targets, timing.Target{Row: row, Builds: r.programs.Builds})
	}
	if r.programs.C != "" {
		target, err := r.startC(ctx, w)
		if err != nil {
			return nil, err
		}
		targets = append(targets, target)
	}
	if len(r.programs.PGO) > 0 {
		config := []benchfmt.Config{benchfile.Setting("variant", "pgo")}
		for _, row := range rows {
			targets = append(targets, timing.Target{Row: row, Builds: r.programs.PGO, Config: config})
		}
	}
	return targets, nil
}

// startC writes w's cases to a file, and starts the C program on it.
func (r *recorder) startC(ctx context.Context, w suite.Workload) (timing.Target, error) {
	path := r.scratch.Path(w.Name)
	if err := os.WriteFile(path, []byte(w.Cases().Text), 0o666); err != nil {
		return timing.Target{}, err
	}
	cmd := proc.Command(ctx, r.programs.C, string(w.Puzzle), "-s", path)
	proc.KeepSession(cmd)
	cmd.Stderr = os.Stderr
	process, err := timing.Start(cmd)
	if err != nil {
		return timing.Target{}, err
	}
	r.processes = append(r.processes, process)
	return timing.Target{
		Row:    suite.Row{Workload: w, Impl: impl.Implementation{Name: rank.PlainC, Sequential: true}},
		Remote: process,
		Config: []benchfmt.Config{benchfile.Setting("cc", r.programs.Compiler)},
	}, nil
}

func (r *recorder) close() (err error) {
	for _, process := range r.processes {
		err = errors.Join(err, process.Close())
	}
	return errors.Join(err, r.scratch.Remove())
}

// equivalentRow returns the row, among one workload's rows, that has the same solver as step.
func equivalentRow(step suite.Row, rows []suite.Row) (suite.Row, bool) {
	for _, known := range steps.Of(step.Workload.Puzzle) {
		if known.Name != step.Impl.Name {
			continue
		}
		if i := slices.IndexFunc(rows, func(row suite.Row) bool { return row.Impl.Name == known.SameAs }); i >= 0 {
			return rows[i], true
		}
	}
	return suite.Row{}, false
}

// withAllSteps returns the results of everything but steps, followed by every step in ladder order.
// A step that was not measured itself gets copies of the samples of its equivalent row.
func withAllSteps(measured []*benchfmt.Result, rows []suite.Row) []*benchfmt.Result {
	isStep := func(r *benchfmt.Result) bool { return benchfile.Part(r.Name, "step") != "" }
	results := slices.DeleteFunc(slices.Clone(measured), isStep)
	for _, group := range suite.ByWorkload(rows) {
		for _, step := range steps.Rows([]suite.Workload{group[0].Workload}) {
			source := step
			if row, isShared := equivalentRow(step, group); isShared {
				source = row
			}
			for _, r := range measured {
				if r.Name.String() == source.Benchmark() && r.GetConfig("variant") == "" {
					sample := r.Clone()
					sample.Name = benchfmt.Name(step.Benchmark())
					results = append(results, sample)
				}
			}
		}
	}
	return results
}
