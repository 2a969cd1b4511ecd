package plan

import (
	"context"
	"time"

	"github.com/boardbench/boardbench/internal/gate/runner"
	"github.com/boardbench/boardbench/internal/gate/side"
	"github.com/boardbench/boardbench/internal/sys/seq"
)

// findLaterTraps finds the rows that reach the change only after their first op.
// It runs the NotReached rows with traps for longer than a sample, one function at a time.
func (p *Planner) findLaterTraps(ctx context.Context, rows []Row) error {
	groups := notReachedByFunction(rows)
	trapCtx := ctx
	if !p.TrapsUntil.IsZero() {
		var cancel func()
		trapCtx, cancel = context.WithDeadline(ctx, p.TrapsUntil)
		defer cancel()
	}
	cpus := p.CPUsFor(seq.Filter(rows, Is(NotReached))...)
	// The groups are disjoint, so each row is written by one goroutine.
	return cpus.Each(ctx, len(groups), func(i, cpu int) error {
		const tries = 3
		undecided := groups[i]
		p.Progress("checking whether the change touches " + runner.Function(undecided[0].Name))
		for try := 0; try < tries && len(undecided) > 0; try++ {
			undecided = p.runWithTraps(trapCtx, undecided, cpu)
			if trapCtx.Err() != nil {
				return context.Cause(ctx)
			}
		}
		for _, r := range undecided {
			r.Status = Touched
		}
		return context.Cause(ctx)
	})
}

// notReachedByFunction groups the NotReached rows by package, GOMAXPROCS and function.
func notReachedByFunction(rows []Row) (groups [][]*Row) {
	var previous Benchmark
	for i, r := range rows {
		if r.Status != NotReached {
			continue
		}
		b := r.Sides[side.New]
		sameProcess := b.Package == previous.Package && b.Procs == previous.Procs
		if !sameProcess || runner.Function(b.Name) != runner.Function(previous.Name) {
			groups = append(groups, nil)
		}
		last := len(groups) - 1
		groups[last] = append(groups[last], &rows[i])
		previous = b
	}
	return groups
}

// runWithTraps marks as touched the rows that reach the change, fail or time out. It returns the rows that
// did not run, or that ran after a hit: the earlier row may have done one-time work that they would do alone.
func (p *Planner) runWithTraps(ctx context.Context, rows []*Row, cpu int) (undecided []*Row) {
	length := runner.Length{N: p.Length.N, Time: 3 * p.Length.Time}
	job := rows[0].Sides[side.New].Job(length, NoPrelude, length)
	job.Count = 2 // the first call may spend all its time on one-time set-up
	job.CPU = cpu
	for _, r := range rows {
		b := r.Sides[side.New]
		job.Rows[b.Name] = length
		// Without a timeout, a row that stops its timer in every op could run for minutes.
		job.Timeout = max(job.Timeout, 2*time.Second+3*length.Time+8*b.First.Took)
	}
	report, err := p.Runner.Run(ctx, Watch(job, side.New, rows[0].Change))
	trace := NewTrace(rows[0].Change, report)
	for _, r := range rows {
		name := r.Sides[side.New].Name
		hit, reached := trace.Reached(name)
		ranAfterHit, started := trace.ranAfterHit[name]
		results := seq.Filter(report.Results, func(result runner.Result) bool { return result.Name == name })
		incomplete := len(results) < job.Count
		// The row is not at fault if the run failed before it started, or if the deadline passed.
		failed := incomplete && (started || err == nil) && ctx.Err() == nil
		switch {
		case reached || failed:
			r.Status = Touched
			r.TouchedBy = hit.String()
			r.Files = hit.Files
		case ranAfterHit || incomplete:
			undecided = append(undecided, r)
		}
	}
	return undecided
}
