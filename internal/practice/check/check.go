// Package check tests someone's own solution: on hard cases and then random
// ones, each in a fresh process. It shrinks a failing case, and names the
// mistake if it knows it.
package check

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"iter"
	"slices"
	"sync"
	"time"

	"golang.org/x/sync/errgroup"

	"github.com/boardbench/boardbench/internal/cases/draw"
	"github.com/boardbench/boardbench/internal/cli/ui"
	"github.com/boardbench/boardbench/internal/practice/mistake"
	"github.com/boardbench/boardbench/internal/sys/proc"
	"github.com/boardbench/boardbench/internal/sys/seq"
	"github.com/boardbench/boardbench/puzzle"
)

// Options say what to test, and for how long. The hard cases always run.
type Options struct {
	Command []string      // if nil, Source is compiled
	Source  string        // a path
	Timeout time.Duration // of a case; 0 means the judge's

	Budget   time.Duration
	Count    int // the most random cases
	Seed     uint64
	Jobs     int
	Progress ui.Progress
}

// A trial is a case and what the program did with it.
type trial[C puzzle.Case] struct {
	input      C
	why        string
	order      int
	want, work int
	attempt
}

type tryFunc func(ctx context.Context, input string, want int) (attempt, error)

type check[C puzzle.Case] struct {
	Subject[C]
	Options
	try    tryFunc
	start  time.Time
	trials []trial[C]
}

// Run tests a solution of a puzzle. An error means that it could not be tested.
func Run(ctx context.Context, name puzzle.Name, o Options) (_ Report, err error) {
	scratch, err := proc.NewScratch()
	if err != nil {
		return Report{}, err
	}
	defer func() { err = errors.Join(err, scratch.Remove()) }()
	program := Program{Scratch: scratch, Args: o.Command}
	if o.Command == nil {
		if program, err = compile(ctx, scratch, o.Source); err != nil {
			return Report{}, err
		}
	}
	program.Timeout = cmp.Or(o.Timeout, program.Timeout, JudgeTimeout)
	if name == puzzle.Shark {
		return Shark().checkProgram(ctx, program, o)
	}
	return Stacks().checkProgram(ctx, program, o)
}

func (s Subject[C]) checkProgram(ctx context.Context, program Program, o Options) (Report, error) {
	program, err := program.findInputName(ctx, s.hard[0].Input.String(), s.hard[0].Answer)
	if err != nil {
		return Report{}, err
	}
	report, err := s.check(ctx, program.try, o)
	report.InputNames = program.inputNames
	return report, err
}

func (s Subject[C]) check(ctx context.Context, try tryFunc, o Options) (Report, error) {
	defer o.Progress.Clear()
	c := &check[C]{Subject: s, Options: o, try: try, start: time.Now()}

	// A wrong answer does not stop the hard cases, because the full set of answers identifies the mistake.
	err := c.runAll(ctx, c.hardCases, func(f Fault) bool { return f != "" && f != WrongAnswer })
	report := Report{Puzzle: s.Name, Seed: o.Seed, Hard: len(c.trials)}
	if err == nil && len(c.failures()) == 0 {
		err = c.runAll(ctx, c.randomCases, func(f Fault) bool { return f != "" })
	}
	report.Random = len(c.trials) - report.Hard
	failures := c.failures()
	if err != nil || len(failures) == 0 {
		return report, err
	}

	simplest := slices.MinFunc(failures, func(a, b trial[C]) int { return cmp.Or(a.work-b.work, a.order-b.order) })
	shrunk, err := c.shrink(ctx, simplest)
	report.Failure = &Failure{
		attempt:  shrunk.attempt,
		Count:    len(failures),
		Origin:   simplest.why,
		Shrunk:   shrunk.input != simplest.input,
		Input:    shrunk.input.String(),
		Want:     shrunk.want,
		Mistakes: slices.Compact(seq.Map(c.diagnose(), mistake.Mistake[C].String)),
	}
	return report, err
}

func (c *check[C]) hardCases(yield func(C, string) bool) {
	for _, h := range c.hard {
		if !yield(h.Input, h.Why) {
			return
		}
	}
}

func (c *check[C]) randomCases(yield func(C, string) bool) {
	r := draw.Seeded(c.Seed)
	for n := 1; n <= c.Count && time.Since(c.start) < c.Budget; n++ {
		if !yield(c.random(r), fmt.Sprintf("random case %d of seed %d", n, c.Seed)) {
			return
		}
	}
}

var errStopEarly = errors.New("a failure ends the run")

// runAll tries cases in parallel, until they run out or one has a final fault.
func (c *check[C]) runAll(parent context.Context, cases iter.Seq2[C, string], final func(Fault) bool) error {
	group, ctx := errgroup.WithContext(parent)
	group.SetLimit(c.Jobs)
	var mu sync.Mutex // guards c.trials until group.Wait returns
	order := len(c.trials)
	for input, why := range cases {
		if ctx.Err() != nil {
			break
		}
		order++
		shareOfTime := time.Since(c.start).Seconds() / c.Budget.Seconds()
		shareOfCases := float64(order) / (float64(c.Count) + float64(len(c.hard)))
		c.Progress.Show(max(shareOfTime, shareOfCases), fmt.Sprintf("case %d: %s", order, why))
		t := trial[C]{input: input, why: why, order: order}
		group.Go(func() (err error) {
			t.want, t.work = c.Oracle(input)
			t.attempt, err = c.try(ctx, input.String(), t.want)
			if err != nil {
				return err
			}
			mu.Lock()
			defer mu.Unlock()
			c.trials = append(c.trials, t)
			if final(t.Fault) {
				return errStopEarly
			}
			return nil
		})
	}
	if err := group.Wait(); err != nil && !errors.Is(err, errStopEarly) {
		return err
	}
	return context.Cause(parent)
}

func (c *check[C]) failures() []trial[C] {
	return seq.Filter(c.trials, func(t trial[C]) bool { return t.Fault != "" })
}
