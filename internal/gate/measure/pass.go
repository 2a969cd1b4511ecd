package measure

import (
	"context"
	"errors"
	"slices"

	"github.com/boardbench/boardbench/internal/gate/plan"
	"github.com/boardbench/boardbench/internal/gate/probe"
	"github.com/boardbench/boardbench/internal/gate/runner"
	"github.com/boardbench/boardbench/internal/gate/side"
	"github.com/boardbench/boardbench/internal/gate/verdict"
	"github.com/boardbench/boardbench/internal/sys/seq"
)

// A pass is one process of each side, which runs rows of one package in go test's order.
type pass struct {
	rows    []*series
	pairing probe.Pairing
	full    bool
	prelude plan.Prelude // the least for any of them
	// order is nil for the binaries that go test links. Only those have traps, so only those are watched.
	order linkOrder
	block int // the index of order among those of its round

	reports [2]runner.Report
	errs    [2]error
}

// passesOf divides rows among as few passes as can take them, and sorts them as go test does.
func (s *sampler) passesOf(rows []*series, template pass, pairingOf func(*series) probe.Pairing) (passes []*pass) {
	for _, r := range seq.Filter(s.rows, func(r *series) bool { return slices.Contains(rows, r) }) {
		i := slices.IndexFunc(passes, func(p *pass) bool {
			return slices.EqualFunc(p.rows[0].Sides[:], r.Sides[:], sameProcess) && p.pairing == pairingOf(r)
		})
		if i < 0 {
			i, template.pairing = len(passes), pairingOf(r)
			passes = append(passes, new(template))
		}
		passes[i].rows = append(passes[i].rows, r)
	}
	return passes
}

func sameProcess(a, b plan.Benchmark) bool { return a.Package == b.Package && a.Procs == b.Procs }

// job returns the job of one side of p.
func (s *sampler) job(p *pass, i int) (job runner.Job) {
	rows := map[string]runner.Length{}
	shortest := s.fullLength()
	for _, r := range slices.Backward(p.rows) { // so that a row's own length replaces what a later one asks of it
		own, prelude := s.lengths(p, r)
		job = r.Sides[i].Job(own, prelude, s.fullLength())
		for name, length := range job.Rows {
			if rows[name].Time == 0 || name == r.Sides[i].Name {
				rows[name] = length
			}
		}
		shortest.Time = min(shortest.Time, own.Time)
	}
	for _, r := range s.rows {
		if r.Status == plan.Failed && r.Sides[i].Package == job.Package {
			delete(rows, r.Sides[i].Name)
		}
	}
	job.Rows, job.Length, job.Binary = rows, shortest, p.order[job.Package]
	if p.pairing == probe.OneCPU {
		job.Procs = 1 // with more, a row that allocates varies twice as much
	}
	if p.order == nil {
		return plan.Watch(job, i, p.rows[0].Change)
	}
	return job
}

// lengths returns how long r runs in p, and what runs before it.
func (s *sampler) lengths(p *pass, r *series) (own runner.Length, prelude plan.Prelude) {
	if !p.full {
		return runner.Length{N: r.n, Time: s.shortLength(r)}, min(r.Prelude, plan.BriefPrelude)
	}
	own, prelude = s.fullLength(), max(p.prelude, r.Prelude)
	own.Time = limitUntimed(own.Time, r.untimed)
	if r.hasProbe() { // otherwise no row can be briefer than another
		prelude = max(prelude, plan.CheapPrelude)
	}
	return own, prelude
}

// runPasses runs passes, and calls record for each pair of results. Passes on one CPU run several at a time.
// Even after an error, such as the deadline, the pairs that are complete count.
func (s *sampler) runPasses(ctx context.Context, passes []*pass, record func(*pass, *series, [2]runner.Result)) error {
	for _, r := range s.rows {
		r.revised = false
	}
	run := func(p *pass, cpu int) {
		jobs := [2]runner.Job{s.job(p, side.Old), s.job(p, side.New)}
		jobs[side.Old].CPU, jobs[side.New].CPU = cpu, cpu
		p.reports, p.errs = s.Runner.RunPair(ctx, jobs, p.pairing)
	}
	concurrent := seq.Filter(passes, func(p *pass) bool { return p.pairing == probe.OneCPU })
	plans := slices.Concat(seq.Map(concurrent, func(p *pass) []plan.Row { return plansOf(p.rows) })...)
	_ = s.CPUsFor(plans...).Each(ctx, len(concurrent), func(i, cpu int) error { // each pass has its errors
		run(concurrent[i], cpu)
		return nil
	})
	for _, p := range passes {
		if p.pairing != probe.OneCPU {
			if p.rows = slices.DeleteFunc(p.rows, (*series).isRevised); len(p.rows) == 0 || ctx.Err() != nil {
				continue
			}
			run(p, s.CPUs[0])
		}
		if err := s.recordPass(ctx, p, record); err != nil {
			return err
		}
	}
	return context.Cause(ctx)
}

// recordPass calls record for each row that has a result on both sides. The others need another plan.
func (s *sampler) recordPass(ctx context.Context, p *pass, record func(*pass, *series, [2]runner.Result)) error {
	if errors.Is(errors.Join(p.errs[:]...), runner.ErrNoClock) {
		s.header.Warn(noClockWarnings[p.pairing])
		s.lacksClock = true
		for _, r := range p.rows {
			r.separate(min(r.Pairing, p.pairing-1))
		}
		return nil
	}
	var failures [2]map[*series]error
	for i, err := range p.errs {
		_, isFailure := errors.AsType[*runner.Failure](err)
		switch {
		case ctx.Err() != nil: // rows lack their results through no fault of theirs
		case err != nil && !isFailure:
			return err
		default:
			failures[i] = p.failures(i)
		}
	}
	for _, r := range p.rows {
		old, hasOld := p.result(r, side.Old)
		current, hasNew := p.result(r, side.New)
		switch errs := [2]error{failures[side.Old][r], failures[side.New][r]}; {
		case r.revised:
		case errs != [2]error{}:
			p.recordFailure(r, errs)
		case old.Values[probe.Stalled]+current.Values[probe.Stalled] > 0:
			r.separate(probe.Apart)
		case hasOld && hasNew:
			p.attemptsOf(r).Passes++
			record(p, r, [2]runner.Result{old, current})
		}
	}
	return nil
}

var noClockWarnings = map[probe.Pairing]string{
	probe.OneCPU: "The sides cannot share a CPU and its clock here, so short samples are noisier.",
	probe.Turns:  "The virtual clock does not work here, so whole processes ran in turn, which is noisier.",
}

func (p *pass) result(r *series, i int) (runner.Result, bool) {
	result, ok := p.reports[i].Result(r.Sides[i].Name)
	return result, ok && result.Ns() > 0
}

// separate lowers r's pairing, and discards the samples that the other side may have disturbed.
func (r *series) separate(pairing probe.Pairing) {
	r.Pairing, r.revised = pairing, true
	r.samples = verdict.Samples{Full: r.samples.Full}
	if pairing == probe.Apart && r.samples.Full != nil {
		r.samples.Full = new(verdict.Pairs)
	}
}
