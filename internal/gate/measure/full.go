package measure

import (
	"cmp"
	"context"
	"math"
	"slices"
	"time"

	"github.com/boardbench/boardbench/internal/cli/ui"
	"github.com/boardbench/boardbench/internal/gate/judge"
	"github.com/boardbench/boardbench/internal/gate/plan"
	"github.com/boardbench/boardbench/internal/gate/probe"
	"github.com/boardbench/boardbench/internal/gate/runner"
	"github.com/boardbench/boardbench/internal/gate/side"
	"github.com/boardbench/boardbench/internal/gate/verdict"
	"github.com/boardbench/boardbench/internal/sys/seq"
)

// fullLength returns go test's default benchtime, unless the user has asked for a longer one or a number of iterations.
func (s *sampler) fullLength() runner.Length {
	return runner.Length{N: s.Length.N, Time: max(s.Length.Time, time.Second)}
}

func (s *sampler) fullPasses(rows []*series) []*pass {
	return s.passesOf(rows, pass{full: true}, func(r *series) probe.Pairing { return min(r.Pairing, probe.Turns) })
}

// fullRound takes one full-length pass of each of rows. Their first is of the binaries that go test links.
func (s *sampler) fullRound(ctx context.Context, rows []*series) error {
	if len(rows) == 0 {
		return nil
	}
	s.Progress("running " + ui.Count(len(rows), "row") + " at full length")
	defer s.assess(rows...)
	passes := s.fullPasses(rows)
	for _, p := range passes {
		if slices.ContainsFunc(p.rows, func(r *series) bool { return r.samples.FullOrders() > 0 }) {
			orders, err := s.link(ctx, p.rows, 1)
			if err != nil {
				return err
			}
			p.order = orders[0]
		}
	}
	return s.runPasses(ctx, passes, s.recordFull)
}

// recordFull adds a full-length pair to r.
func (s *sampler) recordFull(p *pass, r *series, results [2]runner.Result) {
	if p.order == nil {
		s.recordActivities(p, r)
		if r.revised {
			return
		}
	}
	full := r.samples.Full
	full.Add(results[side.Old].Sample(), results[side.New].Sample())
	if surprise, ok := s.dueToEarlierRows(p, r); ok {
		r.Prelude = plan.FullPrelude
		*full = surprise
	}
	r.ranAfter = p.fullRowsBefore(r)
	if r.Status != plan.NotReached {
		return
	}
	const toConfirm = 3 // other load can slow any one pass
	if !s.isSurprise(r, *full) {
		r.Status = plan.Untouched
	} else if len(full.Old) >= toConfirm {
		s.touch(r)
	}
}

// touchUnconfirmed marks the rows as touched whose surprise there was no time to confirm, but is too large for noise.
func (s *sampler) touchUnconfirmed() {
	for _, r := range s.rows {
		if math.Abs(r.LogRatio) > largeLogRatio {
			s.touch(r)
		}
	}
}

// largeLogRatio is a change of about half. Other load seldom slows only one side of a pass by that much.
const largeLogRatio = 0.4

// recordActivities updates r's plan with what it did in a watched pass.
func (s *sampler) recordActivities(p *pass, r *series) {
	for i, b := range r.Sides {
		if r.Pairing > probe.Apart && plan.WroteFiles(p.reports[i], b.Name) {
			r.separate(probe.Apart)
		}
	}
	if hit, reached := plan.NewTrace(r.Change, p.reports[side.New]).Reached(r.Sides[side.New].Name); reached {
		r.TouchedBy = cmp.Or(r.TouchedBy, hit.String())
		r.Files = seq.Union(r.Files, hit.Files)
		s.touch(r)
	}
}

func (s *sampler) touch(r *series) {
	if r.Status == plan.NotReached {
		r.Status = plan.Touched
		s.rule.Family++
	}
}

// isSurprise reports whether full-length pairs of r differ from its short samples, or from no change if it has none.
func (s *sampler) isSurprise(r *series, pairs verdict.Pairs) bool {
	const tolerance = 0.1 // link order and noise can move one pair of an untouched row by about as much
	rule, samples := s.rule.For(r.ID), r.samples
	samples.Full = &pairs
	if r.orders() > 0 {
		return rule.Agreement(samples) == judge.Disagrees
	}
	return math.Abs(rule.Progress(samples).LogRatio) > max(tolerance, math.Log1p(rule.Threshold))
}

// fullRowsBefore returns how many rows p runs at full length before r.
func (p *pass) fullRowsBefore(r *series) int {
	if p.prelude == plan.FullPrelude {
		return len(r.Sides[side.New].Earlier)
	}
	return slices.Index(p.rows, r)
}

// dueToEarlierRows returns the one of r's last two pairs that had more of the rows before r at full length, if it
// has a far larger change than the other. If only it is a surprise, that counts too, given the time to rule out noise.
func (s *sampler) dueToEarlierRows(p *pass, r *series) (surprise verdict.Pairs, ok bool) {
	const passesToFindOut = 3
	last := r.samples.FullOrders() - 1
	if last == 0 || r.Prelude == plan.FullPrelude || p.fullRowsBefore(r) == r.ranAfter {
		return surprise, false
	}
	surprise, other := r.samples.Full.Slice(last-1, last), r.samples.Full.Slice(last, last+1)
	if p.fullRowsBefore(r) > r.ranAfter {
		surprise, other = other, surprise
	}
	with, without := math.Log(surprise.New[0].Ns/surprise.Old[0].Ns), math.Log(other.New[0].Ns/other.Old[0].Ns)
	withEarlier := &pass{rows: []*series{r}, full: true, prelude: plan.FullPrelude}
	worthIt := math.Abs(with-without) > largeLogRatio || passesToFindOut*s.passTime(withEarlier) < s.timeLeft()
	addsChange := math.Abs(with) > 2*math.Abs(without)+largeLogRatio
	return surprise, s.isSurprise(r, surprise) && (addsChange || worthIt && !s.isSurprise(r, other))
}
