package measure

import (
	"context"

	"github.com/boardbench/boardbench/internal/cli/ui"
	"github.com/boardbench/boardbench/internal/gate/plan"
	"github.com/boardbench/boardbench/internal/gate/probe"
	"github.com/boardbench/boardbench/internal/gate/side"
	"github.com/boardbench/boardbench/internal/sys/seq"
)

// timeAdded takes one sample of each added row. They decide nothing, so they get at most a third of the time.
func (s *sampler) timeAdded(ctx context.Context) error {
	added := seq.Filter(s.rows, func(r *series) bool { return r.Status == plan.Added && !r.Backup })
	limited, cancel := context.WithTimeout(ctx, s.timeLeft()/3)
	defer cancel()
	template := pass{full: !s.header.Quick, order: linkOrder{}}
	for _, p := range s.passesOf(added, template, func(*series) probe.Pairing { return probe.Apart }) {
		s.Progress("running " + ui.Count(len(p.rows), "added row"))
		// A row that stops its timer in every op could take minutes.
		passCtx, cancelPass := context.WithTimeout(limited, maxUntimedShare*s.passTime(p))
		p.reports[side.New], p.errs[side.New] = s.Runner.Run(passCtx, s.job(p, side.New))
		cancelPass()
		for _, r := range p.rows {
			if result, ok := p.result(r, side.New); ok {
				r.newSample = new(result.Sample())
			} else {
				r.Note = "it failed, or took too long, when it was to be timed"
			}
		}
	}
	return context.Cause(ctx)
}
