package measure

import (
	"context"
	"slices"
	"sort"
	"time"

	"github.com/boardbench/boardbench/internal/cli/ui"
	"github.com/boardbench/boardbench/internal/gate/plan"
	"github.com/boardbench/boardbench/internal/gate/probe"
	"github.com/boardbench/boardbench/internal/sys/seq"
)

// check runs whole packages as go test does, to confirm that the rows which short runs did
// not reach are untouched. The packages with a touched row go first, as it may leave them state.
func (s *sampler) check(ctx context.Context) error {
	first := slices.IndexFunc(s.rows, (*series).awaitsCheck)
	if first < 0 {
		return nil
	}
	// The touched rows that are in doubt come first, for half of the time or for as long as one lacks its proof.
	halfway := time.Now().Add(s.timeLeft() / 2)
	isOver := func() bool {
		return time.Now().After(halfway) && !slices.ContainsFunc(s.rows, (*series).lacksProof) || s.hasEnough()
	}
	if err := s.sample(ctx, s.rows, isOver); err != nil {
		return err
	}
	packages := s.passesOf(s.rows, pass{}, func(*series) probe.Pairing { return probe.Turns })
	until := time.Now().Add(min(s.timeToSpare(), s.timeFor(s.rows[first])))
	hasTouched := func(p *pass) bool { return slices.ContainsFunc(p.rows, (*series).isTouched) }
	for _, all := range seq.Distinct(slices.Concat(seq.Filter(packages, hasTouched), packages)) {
		// It takes another pass if a failure has cut one short.
		for p := s.checkPass(all.rows, until); p != nil; p = s.checkPass(all.rows, until) {
			s.Progress("running " + ui.Count(len(p.rows), "row") + " of " + p.rows[0].Package + " as go test would")
			err := s.runPasses(ctx, []*pass{p}, s.recordFull)
			s.assess(all.rows...)
			if err != nil {
				return err
			}
		}
	}
	return nil
}

// checkPass returns a pass of as many of a package's rows as can end by a deadline, or nil if it would check none.
func (s *sampler) checkPass(rows []*series, until time.Time) *pass {
	rows = seq.Filter(rows, func(r *series) bool { return r.isTouched() || r.Status == plan.NotReached })
	first := func(count int) *pass {
		p := &pass{rows: rows[:count], pairing: probe.Turns, full: true, prelude: plan.FullPrelude}
		for _, r := range p.rows {
			p.pairing = min(p.pairing, r.Pairing)
		}
		return p
	}
	p := first(sort.Search(len(rows), func(i int) bool { return s.passTime(first(i+1)) > time.Until(until) }))
	if !slices.ContainsFunc(p.rows, (*series).awaitsCheck) {
		return nil
	}
	return p
}
