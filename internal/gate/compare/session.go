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

// WithSession calls work with a new session.
// Whatever the outcome, it leaves behind no process, and no file outside o.Out.
func WithSession(ctx context.Context, o Options, work func(context.Context, *Session) error) error {
	s, err := newSession(o)
	if err != nil {
		return err
	}

	// Sampling stops by itself at s.Deadline. This later deadline cancels the steps that cannot finish early.
	errOverBudget := fmt.Errorf("the budget of %v ran out", s.Budget)
	ctx, cancel := context.WithDeadlineCause(ctx, s.Deadline.Add(s.Budget/20), errOverBudget)
	defer cancel()

	err = s.run(ctx, work)
	if err == nil {
		return nil
	}
	cause := context.Cause(ctx)
	if errors.Is(cause, errOverBudget) {
		return fmt.Errorf("%w before every benchmark had been built and tried once: "+
			"give --budget %v or more, or narrow --pkg and --bench", cause, 4*s.Budget)
	}
	if cause != nil {
		return cause
	}
	return err
}

func newSession(o Options) (*Session, error) {
	o.Budget = min(o.Budget, maxBudget)
	now := time.Now()
	s := &Session{
		Options:  o,
		Began:    now,
		Deadline: now.Add(o.Budget),
		cpus:     runner.AllCPUs(),
	}
	var err error
	s.bench, err = benchfile.ParsePattern(o.Bench)
	if err != nil {
		return nil, err
	}
	if o.Skip != "" {
		s.skip, err = benchfile.ParsePattern(o.Skip)
		if err != nil {
			return nil, err
		}
	}
	return s, nil
}

// run opens the repository, calls work, and removes the copies that it made.
func (s *Session) run(ctx context.Context, work func(context.Context, *Session) error) (err error) {
	s.Repo, err = git.Open(ctx, s.Dir)
	if err != nil {
		return err
	}
	s.source, err = tree.NewSource(ctx, s.Repo)
	if err != nil {
		return err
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
