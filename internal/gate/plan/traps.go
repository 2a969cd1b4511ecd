package plan

import (
	"context"
	"slices"
	"time"

	"github.com/boardbench/boardbench/internal/gate/runner"
	"github.com/boardbench/boardbench/internal/gate/side"
)

// findLaterTraps runs the rows whose first op met no difference for longer than a sample would, function by function.
func (p *Planner) findLaterTraps(ctx context.Context, rows []Row) error {
	var groups [][]*Row
	var last Benchmark
	for i, r := range rows {
		b := r.Sides[side.New]
		if r.Status != NotReached {
			continue
		}
		if b.Package != last.Package || b.Procs != last.Procs || runner.Function(b.Name) != runner.Function(last.Name) {
			groups = append(groups, nil)
		}
		groups[len(groups)-1], last = append(groups[len(groups)-1], &rows[i]), b
	}
	limited := ctx
	if !p.TrapsUntil.IsZero() {
		var cancel func()
		limited, cancel = context.WithDeadline(ctx, p.TrapsUntil)
		defer cancel()
	}
	return p.CPUsFor(rows).Each(ctx, len(groups), func(i, cpu int) error {
		const tries = 3
		undecided := groups[i]
		p.Progress("does the change reach " + runner.Function(undecided[0].Name))
		for try := 0; try < tries && len(undecided) > 0; try++ {
			undecided = p.runWithTraps(limited, undecided, cpu)
			if limited.Err() != nil {
				return context.Cause(ctx)
			}
		}
		for _, r := range undecided {
			r.Status = Touched
		}
		return context.Cause(ctx)
	})
}

// runWithTraps marks the rows that meet the change, fail or time out. It returns those that
// ran after such a row or not at all: alone, they might do what that row has done for them.
func (p *Planner) runWithTraps(ctx context.Context, rows []*Row, cpu int) (undecided []*Row) {
	job := rows[0].Sides[side.New].Job(Nothing, runner.Length{N: p.Length.N, Time: 3 * p.Length.Time})
	// The first call may spend all its time on something that is set up once.
	job.Names, job.Count, job.CPU = nil, 2, cpu
	for _, r := range rows {
		b := r.Sides[side.New]
		job.Names = append(job.Names, b.Name)
		// A row that stops its timer in every op could go on for minutes.
		job.Timeout = max(job.Timeout, 2*time.Second+3*job.Length.Time+8*b.First.Took)
	}
	report, err := p.Runner.Run(ctx, Watch(job, rows[0].Change))
	trace := NewTrace(rows[0].Change, report)
	for _, r := range rows {
		name := r.Sides[side.New].Name
		results := slices.DeleteFunc(slices.Clone(report.Results), func(result runner.Result) bool { return result.Name != name })
		afterAHit, began := trace.later[name]
		by, met := trace.Met(name)
		switch {
		case met || len(results) < job.Count && (began || err == nil) && ctx.Err() == nil:
			r.Status, r.TouchedBy, r.Files = Touched, by.String(), by.Files
		case afterAHit || len(results) < job.Count:
			undecided = append(undecided, r)
		}
	}
	return undecided
}
