// Package recording measures in one run everything that the manual compares: the
// implementations, the ladder, plain C and a profile-guided build.
package recording

import (
	"context"
	"errors"
	"fmt"
	"os"
	"slices"
	"strings"

	"golang.org/x/perf/benchfmt"

	"github.com/boardbench/boardbench/impl"
	"github.com/boardbench/boardbench/internal/benchfile"
	"github.com/boardbench/boardbench/internal/suite"
	"github.com/boardbench/boardbench/internal/suite/heap"
	"github.com/boardbench/boardbench/internal/suite/rank"
	"github.com/boardbench/boardbench/internal/suite/steps"
	"github.com/boardbench/boardbench/internal/suite/timing"
	"github.com/boardbench/boardbench/internal/sys/proc"
)

// ExternalPrograms are the paths of the programs whose rows are interleaved with this process's. Each may be "".
type ExternalPrograms struct {
	C        string
	Compiler string // the C compiler, as named in the results
	PGO      string
}

// ServeCommand is the boardbench command that solves the rows in its arguments on behalf of another process.
const ServeCommand = "serve-rows"

// Measure times rows, the ladder on their workloads, and the external programs.
// A step with the same solver as one of rows is measured once, and has the same samples under both names.
func Measure(
	ctx context.Context, rows []suite.Row, programs ExternalPrograms, o timing.Options,
) (results []*benchfmt.Result, err error) {
	scratch, err := proc.NewScratch()
	if err != nil {
		return nil, err
	}
	r := recorder{programs: programs, scratch: scratch}
	defer func() { err = errors.Join(err, r.close()) }()
	if programs.PGO != "" {
		if err := r.startPGO(ctx, rows); err != nil {
			return nil, err
		}
	}
	var targets []timing.Target
	for _, group := range suite.ByWorkload(rows) {
		more, err := r.targets(ctx, group)
		if err != nil {
			return nil, err
		}
		targets = append(targets, more...)
	}
	measured, err := timing.Measure(targets, o)
	if err != nil {
		return nil, err
	}
	return withAllSteps(measured, rows), nil
}

// A recorder manages the external processes of one Measure call.
type recorder struct {
	programs  ExternalPrograms
	scratch   proc.Scratch
	processes []*timing.Process
	pgo       *timing.Process
	pgoRows   []suite.Row // the rows that pgo solves
}

// targets returns everything to time on one workload: rows, the steps that are not among them,
// and the external programs.
func (r *recorder) targets(ctx context.Context, rows []suite.Row) ([]timing.Target, error) {
	w := rows[0].Workload
	targets := timing.Targets(rows)
	for _, step := range steps.Rows([]suite.Workload{w}) {
		if _, isShared := equivalentRow(step, rows); !isShared {
			targets = append(targets, timing.Target{Row: step})
		}
	}
	if r.programs.C != "" {
		target, err := r.startC(ctx, w)
		if err != nil {
			return nil, err
		}
		targets = append(targets, target)
	}
	for i, row := range r.pgoRows {
		if row.Workload.Name == w.Name {
			remote := &timing.Remote{Process: r.pgo, Index: i, Setting: benchfile.Setting("variant", "pgo")}
			targets = append(targets, timing.Target{Row: row, Remote: remote})
		}
	}
	return targets, nil
}

// startPGO starts the profile-guided build on the rows that do not allocate, as timing.Remote requires.
func (r *recorder) startPGO(ctx context.Context, rows []suite.Row) (err error) {
	arguments := []string{ServeCommand}
	for _, row := range rows {
		runner, err := row.Verify()
		if err != nil {
			return err
		}
		if heap.AllocatedBy(runner.Pass).Objects == 0 {
			r.pgoRows = append(r.pgoRows, row)
			arguments = append(arguments, nameOf(row))
		}
	}
	r.pgo, err = r.start(ctx, r.programs.PGO, arguments...)
	return err
}

// startC writes w's cases to a file, and starts the C program on it.
func (r *recorder) startC(ctx context.Context, w suite.Workload) (timing.Target, error) {
	set := w.Load()
	path := r.scratch.Path(w.Name)
	var cases strings.Builder
	for i := range set.Answers {
		cases.WriteString(set.Text(i))
	}
	if err := os.WriteFile(path, []byte(cases.String()), 0o666); err != nil {
		return timing.Target{}, err
	}
	process, err := r.start(ctx, r.programs.C, string(w.Puzzle), "-s", path)
	return timing.Target{
		Row:    suite.Row{Workload: w, Impl: impl.Implementation{Name: rank.PlainC, Sequential: true}},
		Remote: &timing.Remote{Process: process, Setting: benchfile.Setting("cc", r.programs.Compiler)},
	}, err
}

func (r *recorder) start(ctx context.Context, program string, arguments ...string) (*timing.Process, error) {
	cmd := proc.Command(ctx, program, arguments...)
	proc.KeepSession(cmd)
	cmd.Stderr = os.Stderr
	process, err := timing.Start(cmd)
	if err == nil {
		r.processes = append(r.processes, process)
	}
	return process, err
}

func (r *recorder) close() (err error) {
	for _, process := range r.processes {
		err = errors.Join(err, process.Close())
	}
	return errors.Join(err, r.scratch.Remove())
}

// nameOf returns row's name as an argument of ServeCommand.
func nameOf(row suite.Row) string { return row.Workload.Name + "/" + row.Impl.Name }

// RowsNamed returns the rows that the arguments of ServeCommand name.
func RowsNamed(names []string, from []suite.Row) (rows []suite.Row, err error) {
	for _, name := range names {
		i := slices.IndexFunc(from, func(row suite.Row) bool { return nameOf(row) == name })
		if i < 0 {
			return nil, fmt.Errorf("there is no row %s", name)
		}
		rows = append(rows, from[i])
	}
	return rows, nil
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
