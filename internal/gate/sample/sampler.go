package sample

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"sync"
	"time"

	"github.com/boardbench/boardbench/internal/cli/ui"
	"github.com/boardbench/boardbench/internal/gate/build"
	"github.com/boardbench/boardbench/internal/gate/harness"
	"github.com/boardbench/boardbench/internal/gate/judge"
	"github.com/boardbench/boardbench/internal/gate/probe"
	"github.com/boardbench/boardbench/internal/gate/verdict"
)

// A Sampler takes the samples of one comparison.
type Sampler struct {
	harness.Settings
	Benchtime  time.Duration // of a sample
	Iterations int           // in a sample, in place of Benchtime; or 0
	Lanes      Lanes
	Deadline   time.Time
	Judge      *verdict.Comparison // says when a row is settled, and takes the warnings
	Progress   func(doing string)
	// Enough may end the sampling before the deadline. It is asked between link orders.
	Enough func() bool

	mu        sync.Mutex
	linkCosts map[*build.Package]time.Duration
	warned    map[string][]string
}

// Crowded is the reason why a row that failed beside other work runs alone.
const Crowded = "it failed while other benchmarks were running"

var errTimeUp = errors.New("the time is up")

// Run samples rows and fills in their results. If some row has too few
// samples for a verdict, it returns how long giving all one would have taken.
func (s *Sampler) Run(ctx context.Context, rows []*Row) (needed time.Duration, err error) {
	began := time.Now()
	s.linkCosts, s.warned = map[*build.Package]time.Duration{}, map[string][]string{}
	ctx, cancel := context.WithDeadlineCause(ctx, s.Deadline, errTimeUp)
	defer cancel()
	for _, r := range rows {
		r.Cost = s.guessCost(r)
		r.Alone = cmp.Or(r.Alone, s.cannotPair(r))
	}
	if err := s.sampleAll(ctx, rows); err != nil && !errors.Is(context.Cause(ctx), errTimeUp) {
		return 0, err
	}
	for _, r := range rows {
		if r.failed { // and there was no time to see whether it fails alone too
			r.samples = verdict.Samples{}
			s.warn("Rows failed while other benchmarks were running, and were not tried again: ", r)
		}
		s.record(r)
	}
	for _, warning := range slices.Sorted(maps.Keys(s.warned)) {
		s.Judge.Warn(warning + ui.Some(s.warned[warning]) + ".")
	}
	if short := s.timeToJudge(rows); short > 0 {
		return time.Since(began) + short, nil
	}
	return 0, nil
}

func (s *Sampler) cannotPair(r *Row) string {
	for _, subject := range r.Sides {
		if err := cmp.Or(canPin(), subject.Package.Toolchain.NoProbe); err != nil {
			s.Judge.Warn(fmt.Sprintf("The sides were sampled in turn by the wall clock, which is noisier. With %s they cannot share a CPU and its clock: %v.", subject.Package.Toolchain.Version, err))
			return "the CPU clock is not to be had"
		}
	}
	if r.Sides[0].First.Values[probe.Parallel] != 0 || r.Sides[1].First.Values[probe.Parallel] != 0 {
		return "it runs in parallel"
	}
	if slices.ContainsFunc(s.Judge.Gates, func(unit string) bool { _, ok := r.Sides[1].First.Values[unit]; return ok }) {
		return "it has a gated unit, which may be a time by the wall clock"
	}
	return ""
}

func (s *Sampler) sampleAll(ctx context.Context, rows []*Row) error {
	for active := slices.Clone(rows); len(active) > 0 && (s.Enough == nil || !s.Enough()); {
		chosen := s.choose(active)
		if unsized := slices.DeleteFunc(slices.Clone(chosen), func(r *Row) bool { return r.N > 0 && !r.failed }); len(unsized) > 0 {
			if err := s.sizeSome(ctx, unsized); err != nil {
				return err
			}
			continue
		}
		if len(chosen) == 0 {
			break
		}
		s.Progress(fmt.Sprintf("link order %d, %s of %d in doubt", len(chosen[0].samples.Old)+1, ui.Count(len(active), "row"), len(rows)))
		if err := s.round(ctx, chosen); err != nil {
			return err
		}
		if err := s.checkAllocations(ctx, chosen); err != nil {
			return err
		}
		active = slices.DeleteFunc(active, func(r *Row) bool { return !r.failed && (r.samples.Settled || len(r.samples.Old) >= verdict.MaxOrders) })
	}
	return nil
}

// sizeSome sizes the first few of rows. What they turn out to cost may leave no time for the rest.
func (s *Sampler) sizeSome(ctx context.Context, rows []*Row) error {
	const atOnce = 8 // for each lane
	s.Progress("warming up " + ui.Count(len(rows), "row"))
	rows = rows[:min(len(rows), atOnce*len(s.Lanes))]
	err := Each(ctx, s.Lanes, rows, func(ctx context.Context, cpu int, r *Row) error {
		if r.failed {
			return nil
		}
		return r.postpone(s.size(ctx, cpu, r))
	})
	for _, r := range rows {
		if err == nil && r.failed {
			err = s.sizeAlone(ctx, r)
		}
	}
	return err
}

// postpone keeps a failure that may be due to another sample, which could hold the same port or file.
func (r *Row) postpone(err error) error {
	if failure, ok := errors.AsType[*harness.Failure](err); ok && !failure.Hung {
		r.failed = true
		return nil
	}
	return err
}

func (s *Sampler) sizeAlone(ctx context.Context, r *Row) error {
	r.Alone, r.failed, r.samples = Crowded, false, verdict.Samples{}
	return s.size(ctx, s.Lanes[0], r)
}

func (s *Sampler) checkAllocations(ctx context.Context, rows []*Row) error {
	for _, r := range rows {
		if !r.failed && s.Iterations == 0 && r.samples.LongerOld == nil && judge.RuleOf(s.Judge).AllocatesMore(r.samples) && 3*verdict.Longer*r.Cost < s.left() {
			if err := s.takeLonger(ctx, r); err != nil {
				return err
			}
		}
	}
	return nil
}

func (s *Sampler) record(r *Row) {
	if r.Alone == Crowded {
		s.warn("Rows that failed while other benchmarks were running were sampled alone: ", r)
	}
	if r.Alone != "" && len(r.samples.Old) > 0 {
		r.Result.Note = "by the wall clock, as " + r.Alone
	}
	if r.Sides[1].First.Values[probe.NoTime] != 0 {
		s.warn("Rows that hide their ns/op were timed all the same: ", r)
	}
	if r.Result.Starved = s.lacks(r) > 0; len(r.samples.Old) == 0 {
		r.Result.Samples, r.Result.Verdict = nil, verdict.NotCompared
		r.Result.Note = fmt.Sprintf("the budget is too small for it; its first op took %s, against %s before",
			ui.Time(r.Sides[1].First.Values["ns/op"]), ui.Time(r.Sides[0].First.Values["ns/op"]))
	}
}

func (s *Sampler) warn(about string, r *Row) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.warned[about] = append(s.warned[about], r.Result.Name)
}
