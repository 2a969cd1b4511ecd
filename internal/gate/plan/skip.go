package plan

import (
	"context"
	"slices"

	"github.com/boardbench/boardbench/internal/gate/runner"
)

// findSkips reruns a side with -v if it lacks a result that it may have skipped.
// Without -v, go test does not report skips.
func (p *Planner) findSkips(ctx context.Context, l *listing) error {
	rows := l.match()
	for s := range l.skips {
		job := l.job(s, p.CPUs[0])
		mayHaveSkipped := func(r Row) bool {
			if r.Sides[s].Package != nil || r.Status == Failed {
				return false
			}
			name := r.Sides[1-s].Name
			return name == "" || slices.Contains(job.Funcs, runner.Function(name))
		}
		if len(job.Funcs) == 0 || !slices.ContainsFunc(rows, mayHaveSkipped) {
			continue
		}
		job.Flags = []string{runner.Verbose}
		report, _ := p.Runner.Run(ctx, job) // a failure only leaves the reasons unknown
		l.skips[s] = report.Skips
	}
	return context.Cause(ctx)
}

// skipNote says on which sides a benchmark was skipped, or is "" if it was not. message is what it logged.
func (l *listing) skipNote(name string) (note, message string) {
	var sideNames []string
	for s, skips := range l.skips {
		if logged, ok := lookUp(skips, name, l.reports[1-s]); ok {
			sideNames = append(sideNames, l.Sides[s].Side.Name)
			message = logged
		}
	}
	switch len(sideNames) {
	case 0:
		return "", ""
	case len(l.skips):
		return "it was skipped on both sides", message
	}
	return "it was skipped in " + sideNames[0], message
}
