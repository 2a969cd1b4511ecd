package compare

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/boardbench/boardbench/internal/benchfile"
	"github.com/boardbench/boardbench/internal/gate/build"
	"github.com/boardbench/boardbench/internal/gate/git"
	"github.com/boardbench/boardbench/internal/gate/runner"
	"github.com/boardbench/boardbench/internal/gate/tree"
)

// A Session builds and compares versions of one repository, within one budget.
type Session struct {
	Options
	Repo     git.Repo
	Began    time.Time
	Deadline time.Time
	Stage    string // of a longer job, to be shown with the progress

	bench   benchfile.Pattern
	skip    benchfile.Pattern
	source  *tree.Source
	cpus    runner.CPUs
	noClock error
	showing sync.Mutex // guards Progress, as several goroutines report
}

// Within calls work with a session. However that ends, it leaves no process and no file but those in Out.
func Within(ctx context.Context, o Options, work func(context.Context, *Session) error) (err error) {
	const century = 100 * 365 * 24 * time.Hour // sums of durations must not overflow
	o.Budget = min(o.Budget, century)
	s := &Session{Options: o, Began: time.Now(), Deadline: time.Now().Add(o.Budget), cpus: runner.AllCPUs(), noClock: runner.CheckCPUClock()}
	if s.bench, err = benchfile.ParsePattern(o.Bench); err != nil {
		return err
	}
	if o.Skip != "" {
		if s.skip, err = benchfile.ParsePattern(o.Skip); err != nil {
			return err
		}
	}

	// Sampling ends within the budget. This is for what cannot be cut short.
	overrun := fmt.Errorf("the budget of %v ran out", o.Budget)
	ctx, cancel := context.WithDeadlineCause(ctx, s.Deadline.Add(o.Budget/20), overrun)
	defer cancel()
	err = s.run(ctx, work)
	if cause := context.Cause(ctx); err != nil && errors.Is(cause, overrun) {
		return fmt.Errorf("%w before every benchmark had been built and tried once: give --budget %v or more, or narrow --pkg and --bench", cause, 4*o.Budget)
	} else if err != nil && cause != nil {
		return cause
	}
	return err
}

func (s *Session) run(ctx context.Context, work func(context.Context, *Session) error) (err error) {
	if s.Repo, err = git.Open(ctx, s.Dir); err != nil {
		return err
	}
	if s.source, err = tree.NewSource(ctx, s.Repo); err != nil {
		return err
	}
	defer func() { err = errors.Join(err, s.source.Close()) }()
	return work(ctx, s)
}

// Report shows what is being done.
func (s *Session) Report(doing string) {
	s.showing.Lock()
	defer s.showing.Unlock()
	if s.Stage != "" {
		doing = s.Stage + ": " + doing
	}
	left := max(time.Until(s.Deadline), 0)
	s.Progress(1-left.Seconds()/s.Budget.Seconds(), fmt.Sprintf("≤%v left: %s", left.Round(time.Second), doing))
}

// A Version is a copy of a commit or of the working tree, with its environment.
type Version struct {
	*build.Side
	Commit string // or tree.WorkingTree

	env      []string
	contents tree.Contents
}

// Copy copies commit, which messages are to call name, to the folder with a number that is free.
func (s *Session) Copy(ctx context.Context, commit, name string, slot int, env []string) (*Version, error) {
	c, err := s.source.Copy(ctx, commit, slot, env)
	if err != nil {
		return nil, fmt.Errorf("cannot copy %s: %w", name, err)
	}
	v := &Version{Side: &build.Side{Copy: c, Name: name, Tags: s.Tags}, Commit: commit, env: env}
	v.contents, err = c.Contents()
	return v, err
}

// Find lists v's packages that have benchmarks for --bench. If lenient, a package that it lacks is no error.
func (s *Session) Find(ctx context.Context, v *Version, lenient bool) error {
	for _, pattern := range s.Packages {
		if err := v.Find(ctx, pattern, lenient); errors.Is(err, build.ErrNoModule) {
			return fmt.Errorf("nothing matched: %w%s", err, hintAtModules(v))
		} else if err != nil {
			return err
		}
	}
	return nil
}

// Compile builds the test binaries of versions that have not been tried yet. One that does not build is marked as broken.
func (s *Session) Compile(ctx context.Context, versions ...*Version) error {
	var packages []*build.Package
	for _, v := range versions {
		for _, p := range v.Packages {
			if s.selects(p) && !p.Compiled && p.Broken == nil && !slices.Contains(packages, p) {
				packages = append(packages, p)
			}
		}
	}
	errs := make([]error, len(packages))
	_ = s.cpus.Each(ctx, len(packages), func(i, _ int) error {
		errs[i] = packages[i].Compile(ctx)
		return nil
	})
	return cmp.Or(append(errs, context.Cause(ctx))...)
}

// ErrNothingMatched says that the new side has none of the benchmarks asked for.
var ErrNothingMatched = errors.New("nothing matched")

func (s *Session) nothingMatched(v *Version) error {
	where := strings.Join(s.Packages, " ")
	if s.Skip != "" || len(s.Exclude) > 0 {
		where += " that --skip and --exclude leave"
	}
	return fmt.Errorf("%w: %s has no benchmark for --bench %q in %s%s", ErrNothingMatched, v.Name, s.Bench, where, hintAtModules(v))
}

func hintAtModules(v *Version) string {
	if patterns := v.OtherModules(); len(patterns) > 0 {
		return "\nNested modules have benchmarks, and need to be named: --pkg " + strings.Join(patterns, ",")
	}
	return ""
}
