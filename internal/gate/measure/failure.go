package measure

import (
	"errors"
	"slices"
	"strings"

	"github.com/boardbench/boardbench/internal/gate/plan"
	"github.com/boardbench/boardbench/internal/gate/probe"
	"github.com/boardbench/boardbench/internal/gate/runner"
	"github.com/boardbench/boardbench/internal/gate/side"
	"github.com/boardbench/boardbench/internal/gate/verdict"
)

// failures returns the failure of each row of p that is to blame on side i.
// A row that a crash kept from running is not: it runs again in a later pass.
func (p *pass) failures(i int) map[*series]error {
	failures := map[*series]error{}
	report := p.reports[i]
	last, failed := errors.AsType[*runner.Failure](p.errs[i])
	for _, r := range p.rows {
		b := r.Sides[i]
		_, hasResult := p.result(r, i)
		names := append(runner.Prefixes(b.Name), b.Name, b.Name+b.Suffix)
		own := slices.IndexFunc(report.Failures, func(f *runner.Failure) bool {
			// go test also reports the parents of a failed benchmark, without a message.
			return slices.Contains(names, f.Benchmark) && (!hasResult || strings.TrimSpace(f.Message) != "")
		})
		switch {
		case own >= 0:
			failures[r] = report.Failures[own]
		case hasResult:
		case !failed:
			const message = "It gave no time per op."
			failures[r] = &runner.Failure{Benchmark: b.Name, Side: b.Package.Side.Name, Message: message}
		case len(failures) == 0:
			failures[r] = last
		}
	}
	if failed && len(failures)+len(report.Failures) == 0 { // it failed after the last row
		for _, r := range p.rows {
			failures[r] = last
		}
	}
	return failures
}

// attempts counts a row's passes of one length, and the failures in them.
type attempts struct {
	verdict.Flaky
	failed int      // the passes in which either side did
	last   [2]error // of the last of those
	// passesToExcuse is how many passes it takes, for each failure of the new side alone, to put that down to chance.
	passesToExcuse int
}

func (p *pass) attemptsOf(r *series) *attempts {
	if p.full {
		return &r.full
	}
	return &r.short
}

func (a *attempts) addFailure(errs [2]error) {
	a.Passes, a.failed, a.last = a.Passes+1, a.failed+1, errs
	if errs[side.Old] != nil {
		a.Old++
	}
	if errs[side.New] != nil {
		a.New++
	}
}

// areFrequent reports whether the failures are too many for those of a flaky row.
func (a *attempts) areFrequent() bool {
	return a.failed >= 2 && a.failed == a.Passes || a.failed >= 3 && 3*a.failed > a.Passes
}

// mayBlameChange reports whether only the new side has failed, and more passes must tell whether that was chance.
func (a *attempts) mayBlameChange() bool { return a.Old == 0 && a.Passes < a.New*a.passesToExcuse }

// failuresToBlame is how often the new side alone must fail. Two flaky sides give that once in 1,024 comparisons.
const failuresToBlame = 10

// recordFailure counts a failure of r. If those are frequent, it makes r's
// next passes one step more like go test. If they are like it already, r has failed.
func (p *pass) recordFailure(r *series, errs [2]error) {
	hung := slices.ContainsFunc(errs[:], func(err error) bool { return err != nil && !runner.Retryable(err) })
	a := p.attemptsOf(r)
	a.addFailure(errs)
	switch {
	case hung || !a.areFrequent() && a.Old == 0 && a.New >= failuresToBlame:
		r.Row = r.WithFailure(errs)
	case !a.areFrequent():
		return
	case max(r.Prelude, p.prelude) < plan.BriefPrelude && len(r.Sides[side.New].Earlier) > 0:
		r.Prelude = plan.BriefPrelude
	case p.pairing > probe.Apart:
		r.separate(p.pairing - 1)
		r.failedInPair = true
	default:
		r.Row = r.WithFailure(errs)
	}
	r.revised = true
	*a = attempts{passesToExcuse: a.passesToExcuse}
}

// flakiness returns the count of r's failures, or nil if it had none.
func (r *series) flakiness() *verdict.Flaky {
	if r.short.failed+r.full.failed == 0 || r.Status == plan.Failed {
		return nil
	}
	return &verdict.Flaky{
		Passes: r.short.Passes + r.full.Passes,
		Old:    r.short.Old + r.full.Old,
		New:    r.short.New + r.full.New,
	}
}

// failUnconfirmed marks the rows as failed that failed in every full-length pass that there was time for.
func (s *sampler) failUnconfirmed() {
	for _, r := range s.rows {
		if r.samples.FullOrders() == 0 && r.full.failed > 0 && r.short.failed == 0 {
			r.Row = r.WithFailure(r.full.last)
		}
	}
}
