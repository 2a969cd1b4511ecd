package sample

import (
	"context"
	"math/rand/v2"
	"time"

	"golang.org/x/sync/errgroup"

	"github.com/boardbench/boardbench/internal/gate/harness"
	"github.com/boardbench/boardbench/internal/gate/probe"
	"github.com/boardbench/boardbench/internal/gate/verdict"
)

// A block is what one link order gives for one row: old samples and new ones.
type block [2][]verdict.Sample

// together takes a pair of samples at the same moment on one CPU. The kernel
// alternates them in less than a millisecond, so whatever slows one slows the other.
func (s *Sampler) together(ctx context.Context, cpu int, r *Row, l linkOrder, into *block) error {
	ends, err := meetingPoint()
	if err != nil {
		return err
	}
	request := probe.Request{Mode: probe.Paired, CPU: cpu, Patience: 2*r.Cost + 100*time.Millisecond, Narrow: r.collects, N: r.N}
	defer interrupt(cpu)()
	var group errgroup.Group // a side is left to tidy up, even if the other fails
	for _, side := range rand.Perm(2) {
		group.Go(func() error {
			defer ends[side].Close()
			job := r.job(s.Settings, side, l, r.N)
			if job.Count > 1 {
				job.Benchtime = harness.Times((r.N + 3) / 4)
			}
			job.Probe, job.Peer = request, ends[side]
			job.Timeout *= 2 // it has half a CPU
			return r.take(ctx, side, job, into)
		})
	}
	return group.Wait()
}

// inTurn takes pairs of samples with the machine to itself, in the order ABBA or
// BAAB as a coin decides, so that neither a drift nor going first favours a side.
func (s *Sampler) inTurn(ctx context.Context, r *Row, l linkOrder, pairs int, into *block) error {
	for _, side := range turns(pairs, rand.IntN(2)) {
		if err := r.take(ctx, side, r.job(s.Settings, side, l, r.N), into); err != nil {
			return err
		}
	}
	return nil
}

func turns(pairs, first int) (sides []int) {
	for i := range 2 * pairs {
		sides = append(sides, (first+(i+1)/2)%2)
	}
	return sides
}

func (r *Row) job(settings harness.Settings, side int, l linkOrder, n int) harness.Job {
	job := r.Sides[side].Job(settings, harness.Times(n))
	job.Count = r.calls
	if binary, ok := l[job.Package]; ok {
		job.Binary = binary
	}
	return job
}

func (r *Row) take(ctx context.Context, side int, job harness.Job, into *block) error {
	report, err := r.Sides[side].Run(ctx, job)
	if err != nil {
		return err
	}
	result := report.Results[len(report.Results)-1]
	if job.Probe.N != 0 && result.N != job.Probe.N {
		return &harness.Failure{Benchmark: result.Name, Side: job.Package.Side.Name, Message: "  It ran another number of iterations than it was asked to."}
	}
	sample := Figures(result)
	if sample.Ns <= 0 {
		return r.noTime(side)
	}
	into[side] = append(into[side], sample)
	return nil
}

// takeLonger samples a row that seems to allocate more with a larger N, which
// tells what every op allocates from what the first does.
func (s *Sampler) takeLonger(ctx context.Context, r *Row) error {
	const runs = 3
	var longer block
	for i := range 2 * runs {
		if err := r.take(ctx, i%2, r.job(s.Settings, i%2, nil, verdict.Longer*r.N), &longer); err != nil {
			return err
		}
	}
	r.samples.LongerOld, r.samples.LongerNew = longer[0], longer[1]
	return nil
}
