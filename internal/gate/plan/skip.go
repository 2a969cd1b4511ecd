package plan

import (
	"context"
	"slices"
	"strings"

	"github.com/boardbench/boardbench/internal/gate/runner"
)

// findSkips runs a side again, with -v, if it lacks a result that it may have skipped. go test is otherwise silent on that.
func (p *Planner) findSkips(ctx context.Context, l *listing) error {
	rows := l.match()
	for s := range l.skips {
		job := l.job(s, p.CPUs[0])
		mayHaveSkipped := func(r Row) bool {
			name := r.Sides[1-s].Name
			return r.Sides[s].Package == nil && r.Status != Failed && (name == "" || slices.Contains(job.Names, runner.Function(name)))
		}
		if len(job.Names) == 0 || !slices.ContainsFunc(rows, mayHaveSkipped) {
			continue
		}
		job.Flags = []string{runner.Verbose}
		report, _ := p.Runner.Run(ctx, job) // a failure only leaves the reasons unknown
		l.skips[s] = report.Skips
	}
	return context.Cause(ctx)
}

// skipNote says where a benchmark skips itself and why, or is "" if it does not.
func (l *listing) skipNote(name string) string {
	var places []string
	var reason string
	for s, skips := range l.skips {
		if why, ok := lookUp(skips, name, l.reports[1-s]); ok {
			places, reason = append(places, l.Sides[s].Side.Name), strings.TrimSuffix(": "+why, ": ")
		}
	}
	switch len(places) {
	case 0:
		return ""
	case len(l.skips):
		return "it was skipped on both sides" + reason
	}
	return "it was skipped in " + places[0] + reason
}
