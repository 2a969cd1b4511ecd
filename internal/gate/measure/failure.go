package measure

import (
	"errors"
	"slices"
	"strings"

	"github.com/boardbench/boardbench/internal/gate/plan"
	"github.com/boardbench/boardbench/internal/gate/probe"
	"github.com/boardbench/boardbench/internal/gate/runner"
	"github.com/boardbench/boardbench/internal/gate/side"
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

// recordFailure makes r's next passes one step more like go test. If they are like it already, r has failed.
func (p *pass) recordFailure(r *series, errs [2]error) {
	hung := slices.ContainsFunc(errs[:], func(err error) bool { return err != nil && !runner.Retryable(err) })
	r.revised = true
	switch {
	case !hung && max(r.Prelude, p.prelude) < plan.BriefPrelude && len(r.Sides[side.New].Earlier) > 0:
		r.Prelude = plan.BriefPrelude
	case !hung && p.pairing > probe.Apart:
		r.separate(p.pairing - 1)
		r.failedInPair = true
	default:
		r.Row = r.WithFailure(errs)
	}
}
