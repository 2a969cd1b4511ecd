package verdict

import (
	"slices"
	"strings"
)

// Redacted returns a copy of c without anything that a benchmark or a build has printed, which may
// include a secret from the environment. removed has those texts, each indented below a line about it.
func (c *Comparison) Redacted() (redacted *Comparison, removed []string) {
	remove := func(text string) {
		if !slices.Contains(removed, text) {
			removed = append(removed, text)
		}
	}
	redacted = new(*c)
	redacted.Rows, redacted.Backups = slices.Clone(c.Rows), slices.Clone(c.Backups)
	for _, rows := range [][]Row{redacted.Rows, redacted.Backups} {
		for i := range rows {
			rows[i].redact(remove)
		}
	}
	return redacted, removed
}

// redact passes each quotation in r to remove. It changes nothing that r points to.
func (r *Row) redact(remove func(text string)) {
	if r.Failure != nil && r.Failure.Output != "" {
		remove(r.Failure.String())
		r.Failure = new(*r.Failure)
		r.Failure.Output = ""
	}
	if r.SkipMessage != "" {
		remove(r.Name + ": " + r.Note + ":\n  " + r.SkipMessage)
		r.SkipMessage = ""
	}
	if r.Why != nil {
		r.Why = new(*r.Why)
		r.Why.Notes = slices.Clone(r.Why.Notes)
		for i, note := range r.Why.Notes {
			if firstLine, _, quotes := strings.Cut(note, ":\n"); quotes {
				remove(r.Name + ": " + note)
				r.Why.Notes[i] = firstLine + "."
			}
		}
	}
}
