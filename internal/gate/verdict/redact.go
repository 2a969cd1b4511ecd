package verdict

import (
	"slices"
	"strings"

	"github.com/boardbench/boardbench/internal/benchfile"
)

// Redacted returns a copy of c without anything that a benchmark or a build has printed, which may
// include a secret from the environment. removed has those texts, each with its origin.
func (c *Comparison) Redacted() (redacted *Comparison, removed []string) {
	redacted = new(*c)
	redacted.Rows, redacted.Backups = slices.Clone(c.Rows), slices.Clone(c.Backups)
	for _, rows := range [][]Row{redacted.Rows, redacted.Backups} {
		for i := range rows {
			removed = append(removed, rows[i].Redact()...)
		}
	}
	redacted.Failures = slices.Clone(c.Failures)
	for i, failure := range c.Failures {
		if place, _, quotes := strings.Cut(failure, benchfile.RunFailed); quotes {
			removed = append(removed, failure)
			redacted.Failures[i] = place + benchfile.RunFailed
		}
	}
	return redacted, slices.Compact(removed) // a package's rows share a failure to build
}

// Redact is like Comparison.Redacted, but changes r. It changes nothing that r points to.
func (r *Row) Redact() (removed []string) {
	if r.Failure != nil && r.Failure.Output != "" {
		removed = append(removed, r.Failure.String())
		r.Failure = new(*r.Failure)
		r.Failure.Output = ""
	}
	if r.SkipMessage != "" {
		removed = append(removed, r.Name+": "+r.Note+":\n  "+r.SkipMessage)
		r.SkipMessage = ""
	}
	if r.Why != nil {
		r.Why = new(*r.Why)
		r.Why.Notes = slices.Clone(r.Why.Notes)
		for i, note := range r.Why.Notes {
			if firstLine, _, quotes := strings.Cut(note, ":\n"); quotes {
				removed = append(removed, r.Name+": "+note)
				r.Why.Notes[i] = firstLine + "."
			}
		}
	}
	return removed
}
