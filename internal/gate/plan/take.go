package plan

import (
	"context"
	"time"

	"github.com/boardbench/boardbench/internal/gate/build"
	"github.com/boardbench/boardbench/internal/gate/probe"
	"github.com/boardbench/boardbench/internal/gate/runner"
	"github.com/boardbench/boardbench/internal/gate/side"
)

// A LinkOrder is a binary for each package, with its functions in one random order.
// A package that it lacks runs as go test links it.
type LinkOrder map[*build.Package]string

// TakePair takes a sample of each side by r's method. If they take turns, the side first begins.
func (p *Planner) TakePair(ctx context.Context, r Row, order LinkOrder, cpu, first int) (results [2]runner.Result, err error) {
	m := r.Method
	var jobs [2]runner.Job
	for s := range jobs {
		jobs[s] = r.Job(s)
		jobs[s].Binary, jobs[s].CPU = order[jobs[s].Package], cpu
	}
	if !m.Simultaneous() {
		for _, s := range []int{first, 1 - first} {
			if results[s], _, err = r.Sides[s].Run(ctx, p.Runner, jobs[s]); err != nil {
				break
			}
		}
		return results, err
	}

	for s := range jobs {
		jobs[s].Probe = probe.Request{Mode: probe.Paired, PeerTimeout: 2*m.Cost + 100*time.Millisecond, OneProc: m.OneProc, N: m.N}
		if m.Sliced {
			jobs[s].Probe.Mode = probe.Sliced
		}
		if m.Calls > 1 {
			jobs[s].Length.N = (m.N + 3) / 4 // to warm up
		}
	}
	reports, err := p.Runner.RunPaired(ctx, jobs)
	for s := 0; s < len(results) && err == nil; s++ {
		results[s], err = r.Sides[s].ResultIn(reports[s])
		if err == nil && results[s].N != m.N {
			err = r.Sides[s].Failure("It ran another number of iterations than it was asked to.")
		}
	}
	return results, err
}

// AsGoTest returns r with a method that runs it as go test does, after some of the earlier rows. Try completes it.
func (r Row) AsGoTest(after After, length runner.Length) Row {
	reason := r.Method.Alone
	if reason == Shares {
		reason = Disagrees
	}
	r.Method = Method{Alone: reason, After: after, Length: length, Calls: 1}
	return r
}

// Try takes one pair of samples, with the machine to itself, and returns r with what that showed of their N and cost.
// Samples by the wall clock are watched, to learn how long they were queued.
func (p *Planner) Try(ctx context.Context, r Row) (_ Row, results [2]runner.Result, err error) {
	began := time.Now()
	if r.Method.Alone == Shares {
		results, err = p.TakePair(ctx, r, nil, p.CPUs[0], side.New)
	}
	for s := 0; s < len(results) && r.Method.Alone != Shares && err == nil; s++ {
		results[s], _, err = r.Sides[s].Run(ctx, p.Runner, Watch(r.Job(s), nil))
	}
	r.Method.Cost = time.Since(began)
	r.Method.N = min(results[side.Old].N, results[side.New].N)
	r.Method.MaxN = max(r.Method.MaxN, float64(r.Method.N))
	return r, results, err
}
