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

// Others are the paths of the programs that take turns with this one. Each may be "".
type Others struct {
	C        string
	Compiler string // of C, for the record
	PGO      string
}

// ServeCommand is the command with which a build of boardbench serves the rows that follow it.
const ServeCommand = "serve-rows"

// Measure times rows, the ladder on their workloads, and the other programs.
// A step that is one of rows is measured once, and has the same samples under both names.
func Measure(ctx context.Context, rows []suite.Row, others Others, o timing.Options) (results []*benchfmt.Result, err error) {
	scratch, err := proc.NewScratch()
	if err != nil {
		return nil, err
	}
	r := recorder{Others: others, scratch: scratch}
	defer func() { err = errors.Join(err, r.close()) }()
	if others.PGO != "" {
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
	return withWholeLadder(measured, rows), nil
}

type recorder struct {
	Others
	scratch   proc.Scratch
	processes []*timing.Process
	pgo       *timing.Process
	served    []suite.Row // by pgo
}

// targets returns the rows of one workload, its other steps, and the other programs on it.
func (r *recorder) targets(ctx context.Context, rows []suite.Row) ([]timing.Target, error) {
	w, targets := rows[0].Workload, timing.Targets(rows)
	for _, step := range steps.Rows([]suite.Workload{w}) {
		if _, isShared := sameAs(step, rows); !isShared {
			targets = append(targets, timing.Target{Row: step})
		}
	}
	if r.C != "" {
		target, err := r.startC(ctx, w)
		if err != nil {
			return nil, err
		}
		targets = append(targets, target)
	}
	for i, row := range r.served {
		if row.Workload.Name == w.Name {
			remote := &timing.Remote{Process: r.pgo, Index: i, Setting: benchfile.Setting("variant", "pgo")}
			targets = append(targets, timing.Target{Row: row, Remote: remote})
		}
	}
	return targets, nil
}

// startPGO has the other build serve those of rows that do not allocate.
func (r *recorder) startPGO(ctx context.Context, rows []suite.Row) (err error) {
	arguments := []string{ServeCommand}
	for _, row := range rows {
		runner, err := row.Verify()
		if err != nil {
			return err
		}
		if heap.AllocatedBy(runner.Pass).Objects == 0 {
			r.served, arguments = append(r.served, row), append(arguments, nameOf(row))
		}
	}
	r.pgo, err = r.start(ctx, r.PGO, arguments...)
	return err
}

func (r *recorder) startC(ctx context.Context, w suite.Workload) (timing.Target, error) {
	set, path := w.Load(), r.scratch.Path(w.Name)
	var cases strings.Builder
	for i := range set.Answers {
		cases.WriteString(set.Text(i))
	}
	if err := os.WriteFile(path, []byte(cases.String()), 0o666); err != nil {
		return timing.Target{}, err
	}
	process, err := r.start(ctx, r.C, string(w.Puzzle), "-s", path)
	return timing.Target{
		Row:    suite.Row{Workload: w, Impl: impl.Implementation{Name: rank.PlainC, Sequential: true}},
		Remote: &timing.Remote{Process: process, Setting: benchfile.Setting("cc", r.Compiler)},
	}, err
}

func (r *recorder) start(ctx context.Context, program string, arguments ...string) (*timing.Process, error) {
	cmd := proc.Command(ctx, program, arguments...)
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

func nameOf(row suite.Row) string { return row.Workload.Name + "/" + row.Impl.Name }

// Named returns the rows that the arguments of ServeCommand name.
func Named(names []string, from []suite.Row) (rows []suite.Row, err error) {
	for _, name := range names {
		at := slices.IndexFunc(from, func(row suite.Row) bool { return nameOf(row) == name })
		if at < 0 {
			return nil, fmt.Errorf("there is no row %s", name)
		}
		rows = append(rows, from[at])
	}
	return rows, nil
}

// sameAs returns the one of a workload's rows whose solver a step is.
func sameAs(step suite.Row, rows []suite.Row) (suite.Row, bool) {
	for _, known := range steps.Of(step.Workload.Puzzle) {
		at := slices.IndexFunc(rows, func(row suite.Row) bool { return row.Impl.Name == known.SameAs })
		if known.Name == step.Impl.Name && at >= 0 {
			return rows[at], true
		}
	}
	return suite.Row{}, false
}

// withWholeLadder returns the results that are no steps, and then every step in the ladder's order.
func withWholeLadder(measured []*benchfmt.Result, rows []suite.Row) []*benchfmt.Result {
	results := slices.DeleteFunc(slices.Clone(measured), func(r *benchfmt.Result) bool { return benchfile.Part(r.Name, "step") != "" })
	for _, group := range suite.ByWorkload(rows) {
		for _, step := range steps.Rows([]suite.Workload{group[0].Workload}) {
			source := step
			if row, isShared := sameAs(step, group); isShared {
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
