package plan

import (
	"context"
	"time"

	"github.com/boardbench/boardbench/internal/gate/build"
	"github.com/boardbench/boardbench/internal/gate/probe"
	"github.com/boardbench/boardbench/internal/gate/runner"
	"github.com/boardbench/boardbench/internal/gate/side"
)

// A LinkOrder maps each package to a binary with its functions in one random order.
// A package without an entry runs as go test links it.
type LinkOrder map[*build.Package]string

// TakePair takes one sample of each side by r's method. If the sides run one after the other, side first starts.
func (p *Planner) TakePair(ctx context.Context, r Row, order LinkOrder, cpu, first int) ([2]runner.Result, error) {
	var jobs [2]runner.Job
	for s := range jobs {
		jobs[s] = r.Job(s)
		jobs[s].Binary = order[jobs[s].Package]
		jobs[s].CPU = cpu
	}
	if r.Method.Simultaneous() {
		return p.runSimultaneously(ctx, r, jobs)
	}
	return p.runSequentially(ctx, r, jobs, first)
}

// runSequentially runs the job of side first, and then the other's.
func (p *Planner) runSequentially(ctx context.Context, r Row, jobs [2]runner.Job, first int) ([2]runner.Result, error) {
	var results [2]runner.Result
	for _, s := range []int{first, 1 - first} {
		var err error
		results[s], _, err = r.Sides[s].Run(ctx, p.Runner, jobs[s])
		if err != nil {
			return results, err
		}
	}
	return results, nil
}

// runSimultaneously runs both jobs at once, on a shared CPU or in time slices.
func (p *Planner) runSimultaneously(ctx context.Context, r Row, jobs [2]runner.Job) ([2]runner.Result, error) {
	m := r.Method
	request := probe.Request{
		Mode:        probe.Paired,
		PeerTimeout: 2*m.Cost + 100*time.Millisecond,
		OneProc:     m.OneProc,
		N:           m.N,
	}
	if m.Sliced {
		request.Mode = probe.Sliced
	}
	for s := range jobs {
		jobs[s].Probe = request
		if m.Calls > 1 {
			jobs[s].Length.N = quarter(m.N) // for the warm-up call; the probe gives the others request.N
		}
	}
	var results [2]runner.Result
	reports, err := p.Runner.RunPaired(ctx, jobs)
	if err != nil {
		return results, err
	}
	for s, b := range r.Sides {
		results[s], err = b.ResultIn(reports[s])
		if err != nil {
			return results, err
		}
		if results[s].N != m.N {
			return results, b.Failure("It did not run the requested number of iterations.")
		}
	}
	return results, nil
}

// AsGoTest returns r with a method that runs it as go test does, after the earlier
// rows that after selects. Try fills in the method's N and cost.
func (r Row) AsGoTest(after After, length runner.Length) Row {
	reason := r.Method.Alone
	if reason == NoReason {
		reason = Disagrees
	}
	r.Method = Method{Alone: reason, After: after, Length: length, Calls: 1}
	return r
}

// Try takes one pair of samples while nothing else runs, and returns r with the N and the cost that it observed.
// Wall-clock samples are watched, to learn how long they waited for a CPU.
func (p *Planner) Try(ctx context.Context, r Row) (_ Row, results [2]runner.Result, err error) {
	began := time.Now()
	if r.Method.SharesCPU() {
		results, err = p.TakePair(ctx, r, nil, p.CPUs[0], side.New)
	} else {
		jobs := [2]runner.Job{
			side.Old: Watch(r.Job(side.Old), nil),
			side.New: Watch(r.Job(side.New), nil),
		}
		results, err = p.runSequentially(ctx, r, jobs, side.Old)
	}
	r.Method.Cost = time.Since(began)
	r.Method.N = min(results[side.Old].N, results[side.New].N)
	r.Method.MaxN = max(r.Method.MaxN, float64(r.Method.N))
	return r, results, err
}
