package compare

import (
	"context"
	"errors"
	"fmt"
	"sync"
	"time"

	"github.com/boardbench/boardbench/internal/benchfile"
	"github.com/boardbench/boardbench/internal/gate/git"
	"github.com/boardbench/boardbench/internal/gate/runner"
	"github.com/boardbench/boardbench/internal/gate/tree"
)

// maxBudget is small enough that sums of durations cannot overflow.
const maxBudget = 100 * 365 * 24 * time.Hour

// A Session builds and compares versions of one repository, within one budget.
type Session struct {
	Options
	Repo     git.Repo
	Began    time.Time
	Deadline time.Time
	Stage    string // a prefix for progress messages, if the session makes several comparisons
	Later    int    // how many more comparisons are known to need their share of the time

	followsRenames bool // not over several commits, in which a row needs one name
	bench          benchfile.Pattern
	skip           benchfile.Pattern
	source         *tree.Source
	cpus           runner.CPUs
	progressMu     sync.Mutex // guards calls to Options.Progress, which come from several goroutines
	prepareMu      sync.Mutex // held while Options.Prepare runs
}

// Work is what a command does in a session.
type Work[T any] func(context.Context, *Session) (T, error)

// WithSession calls work with a new session.
// Whatever the outcome, it leaves behind no process, and no file outside o.Out.
func WithSession[T any](ctx context.Context, o Options, work Work[T]) (result T, err error) {
	s, err := newSession(o)
	if err != nil {
		return result, err
	}

	// Sampling stops by itself at s.Deadline. This later deadline cancels the steps that cannot finish early.
	errOverBudget := fmt.Errorf("the budget of %v ran out", s.Budget)
	ctx, cancel := context.WithDeadlineCause(ctx, s.Deadline.Add(s.Budget/20), errOverBudget)
	defer cancel()

	result, err = openAndRun(ctx, s, work)
	switch cause := context.Cause(ctx); {
	case err == nil || cause == nil:
		return result, err
	case errors.Is(cause, errOverBudget):
		return result, fmt.Errorf("%w before every benchmark had been built and tried once: "+
			"give --budget %v or more, or narrow --pkg and --bench", cause, 4*s.Budget)
	default:
		return result, cause
	}
}

func newSession(o Options) (s *Session, err error) {
	o.Budget = min(o.Budget, maxBudget)
	now := time.Now()
	s = &Session{Options: o, Began: now, Deadline: now.Add(o.Budget), cpus: runner.AllCPUs()}
	s.bench, err = benchfile.ParsePattern(o.Bench)
	if err == nil && o.Skip != "" {
		s.skip, err = benchfile.ParsePattern(o.Skip)
	}
	return s, err
}

// openAndRun opens the repository, calls work, and removes the copies that it made.
func openAndRun[T any](ctx context.Context, s *Session, work Work[T]) (result T, err error) {
	s.Repo, err = git.Open(ctx, s.Dir)
	if err != nil {
		return result, err
	}
	s.source, err = tree.NewSource(ctx, s.Repo)
	if err != nil {
		return result, err
	}
	defer func() { err = errors.Join(err, s.source.Close()) }()
	return work(ctx, s)
}

// Report passes the current activity and the remaining time to Options.Progress. It is safe for concurrent use.
func (s *Session) Report(activity string) {
	s.progressMu.Lock()
	defer s.progressMu.Unlock()
	if s.Stage != "" {
		activity = s.Stage + ": " + activity
	}
	remaining := max(time.Until(s.Deadline), 0)
	fractionUsed := 1 - remaining.Seconds()/s.Budget.Seconds()
	s.Progress(fractionUsed, fmt.Sprintf("≤%v left: %s", remaining.Round(time.Second), activity))
}
