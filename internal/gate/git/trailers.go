package git

import (
	"context"
	"regexp"
	"slices"
	"strconv"
	"strings"
)

// A Trailer is a line "Key: Value" in a commit's message.
type Trailer struct {
	Commit, Value string
	// InDoubt is set if a shallow clone has too little history to rule out
	// that the commit belongs to the base rather than to the change.
	InDoubt bool
}

// Trailers returns the trailers with the given key in the commits from..to. Unlike
// git, it looks anywhere in a message, because a squash merge joins several messages.
func (r Repo) Trailers(ctx context.Context, from, to, key string) (trailers []Trailer, err error) {
	commits, err := r.log(ctx, "%B", from+".."+to)
	for _, commit := range commits {
		for _, value := range trailerValues(commit.Text, key) {
			trailers = append(trailers, Trailer{
				Commit:  commit.Hash,
				Value:   value,
				InDoubt: r.mayBeHiddenAncestor(ctx, commit.Hash, from),
			})
		}
	}
	return trailers, err
}

// trailerValues returns the values of key in message. A value continues on the
// following lines if they are indented further.
func trailerValues(message, key string) (values []string) {
	keyLine := regexp.MustCompile(`(?i)^([ \t]*)` + regexp.QuoteMeta(key) + `[ \t]*:(.*)`)
	var indent string
	inValue := false
	for line := range strings.Lines(message) {
		rest := strings.TrimPrefix(line, indent)
		isContinuation := strings.TrimSpace(rest) != "" && (rest[0] == ' ' || rest[0] == '\t')
		switch m := keyLine.FindStringSubmatch(line); {
		case m != nil:
			indent = m[1]
			values = append(values, strings.TrimSpace(m[2]))
			inValue = true
		case inValue && isContinuation:
			values[len(values)-1] += " " + strings.TrimSpace(rest)
		default:
			inValue = false
		}
	}
	return values
}

// mayBeHiddenAncestor reports whether commit could be an ancestor of base through
// history that a shallow clone lacks. That is ruled out if commit descends from,
// or is newer than, every commit at which the history of base is cut off.
func (r Repo) mayBeHiddenAncestor(ctx context.Context, commit, base string) bool {
	if !r.isShallow(ctx) {
		return false
	}
	dated, err := r.log(ctx, "%ct", "-1", commit)
	roots, rootsErr := r.log(ctx, "%ct", "--max-parents=0", base)
	if err != nil || rootsErr != nil {
		return true
	}
	unixTime := func(c Commit) int64 {
		n, _ := strconv.ParseInt(c.Text, 10, 64)
		return n
	}
	return slices.ContainsFunc(roots, func(root Commit) bool {
		_, err := r.git(ctx, "merge-base", "--is-ancestor", root.Hash, commit)
		descends := err == nil
		return !descends && unixTime(dated[0]) <= unixTime(root)
	})
}
