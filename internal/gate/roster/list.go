package roster

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"time"

	"github.com/boardbench/boardbench/internal/benchfile"
	"github.com/boardbench/boardbench/internal/gate/harness"
	"github.com/boardbench/boardbench/internal/gate/probe"
	"github.com/boardbench/boardbench/internal/gate/sample"
	"github.com/boardbench/boardbench/internal/gate/tree"
	"github.com/boardbench/boardbench/internal/sys/lazy"
)

// list runs one op of each of g's benchmarks on a side.
func (s *Finder) list(ctx context.Context, g *group, side int, binary string) ([]sample.Subject, harness.Report, error) {
	whole := sample.Subject{Package: g.Sides[side], Func: g.function, Name: g.function.Compiled(), Procs: g.procs}
	job := whole.Job(s.Settings, harness.Times(1))
	job.Binary, job.Pattern = binary, s.Bench.Within(g.function.Name, g.function.Compiled())
	report, err := s.runWithLoans(ctx, g, job)
	if err != nil || len(report.Results) == 0 {
		return nil, report, err
	}
	suffix, err := s.suffix(ctx, whole, report.Results)
	var subjects []sample.Subject
	for _, result := range report.Results {
		subject := whole
		subject.Name, subject.Suffix, subject.First, subject.Settings = strings.TrimSuffix(result.Name, suffix), suffix, result, report.Settings
		subject.Took = report.Elapsed / time.Duration(len(report.Results))
		// A TestMain may call Run more than once.
		if !slices.ContainsFunc(subjects, func(other sample.Subject) bool { return other.Name == subject.Name }) {
			subjects = append(subjects, subject)
		}
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	for _, line := range report.Units {
		benchfile.AddUnit(s.Units, line)
	}
	return subjects, report, err
}

var procsSuffix = lazy.Regexp(`-\d+$`)

// suffix returns what the binary adds to names for GOMAXPROCS, which TestMain may
// have set. For 1 it adds nothing, and a name may end in digits of its own.
func (s *Finder) suffix(ctx context.Context, whole sample.Subject, results []harness.Result) (string, error) {
	first := results[0].Name
	suffix := procsSuffix().FindString(first)
	switch {
	case slices.ContainsFunc(results, func(r harness.Result) bool { return !strings.HasSuffix(r.Name, suffix) }):
		return "", nil
	case suffix == "" || first == whole.Name+suffix || len(results) > 1 && suffix == fmt.Sprint("-", runtime.GOMAXPROCS(0)):
		return suffix, nil
	}
	whole.Name = strings.TrimSuffix(first, suffix)
	report, err := whole.Job(s.Settings, harness.Times(1)).Run(ctx)
	if !slices.ContainsFunc(report.Results, func(r harness.Result) bool { return r.Name == first }) {
		suffix = ""
	}
	return suffix, err
}

// runWithLoans runs job until it has had every large ignored file that it asks for.
func (s *Finder) runWithLoans(ctx context.Context, g *group, job harness.Job) (harness.Report, error) {
	job.Probe.Mode = probe.LogFiles
	for round := 0; ; round++ {
		s.mu.Lock()
		before := s.loans
		s.mu.Unlock()
		report, err := job.Run(ctx)
		after, needErr := s.provide(ctx, g, job.Package.Side.Copy, report, err, round)
		if needErr != nil {
			return report, needErr
		}
		if after == before || ctx.Err() != nil {
			return report, err
		}
	}
}

// provide brings into both copies what a run in one of them lacked, and returns the count of loans.
func (s *Finder) provide(ctx context.Context, g *group, ranIn *tree.Copy, report harness.Report, failed error, round int) (int, error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	var errs []error
	count := func(brought bool, err error) {
		if errs = append(errs, err); brought {
			s.loans++
		}
	}
	for _, p := range g.Sides {
		if p == nil || len(p.Side.LeftOut()) == 0 {
			continue
		}
		before := s.loans
		for _, access := range report.Files {
			if rel, ok := tree.Below(ranIn.Root, access.Path); ok {
				// One that stops at each missing file would take a run for each.
				const patience = 3
				if path := filepath.Join(p.Side.Root, rel); round >= patience && !exists(path) {
					count(p.Side.CopyOnDemand(ctx, filepath.Dir(path), true))
				}
				count(p.Side.CopyOnDemand(ctx, filepath.Join(p.Side.Root, rel), access.Opened))
			}
		}
		// C code and other programs open files unseen.
		if failure, ok := errors.AsType[*harness.Failure](failed); ok && s.loans == before {
			count(p.Side.CopyMentioned(ctx, failure.Message))
		}
	}
	return s.loans, errors.Join(errs...)
}

func exists(path string) bool {
	_, err := os.Lstat(path)
	return err == nil
}
