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
	// InDoubt says that a shallow clone lacks the history to show that the commit is one of the change's.
	InDoubt bool
}

// Trailers returns those with a key in the commits that to has and from lacks. Unlike
// git, it finds them anywhere in a message, as a squash merge joins several.
func (r Repo) Trailers(ctx context.Context, from, to, key string) (trailers []Trailer, err error) {
	commits, err := r.log(ctx, "%B", from+".."+to)
	for _, commit := range commits {
		for _, value := range trailerValues(commit.Text, key) {
			trailers = append(trailers, Trailer{commit.Hash, value, r.mayBeHiddenAncestor(ctx, commit.Hash, from)})
		}
	}
	return trailers, err
}

// trailerValues joins to each value the lines after it that are indented further.
func trailerValues(message, key string) (values []string) {
	start := regexp.MustCompile(`(?i)^([ \t]*)` + regexp.QuoteMeta(key) + `[ \t]*:(.*)`)
	indent, isOpen := "", false
	for line := range strings.Lines(message) {
		rest, _ := strings.CutPrefix(line, indent)
		switch m := start.FindStringSubmatch(line); {
		case m != nil:
			values, indent, isOpen = append(values, strings.TrimSpace(m[2])), m[1], true
		case isOpen && strings.TrimSpace(rest) != "" && (rest[0] == ' ' || rest[0] == '\t'):
			values[len(values)-1] += " " + strings.TrimSpace(rest)
		default:
			isOpen = false
		}
	}
	return values
}

// mayBeHiddenAncestor reports whether commit could be among the ancestors of base that
// a shallow clone lacks. It cannot be if it comes after each place where that history is cut.
func (r Repo) mayBeHiddenAncestor(ctx context.Context, commit, base string) bool {
	if !r.shallow(ctx) {
		return false
	}
	own, err := r.log(ctx, "%ct", "-1", commit)
	ends, endsErr := r.log(ctx, "%ct", "--max-parents=0", base)
	if err != nil || endsErr != nil {
		return true
	}
	seconds := func(c Commit) int64 {
		n, _ := strconv.ParseInt(c.Text, 10, 64)
		return n
	}
	return slices.ContainsFunc(ends, func(end Commit) bool {
		_, notAfter := r.git(ctx, "merge-base", "--is-ancestor", end.Hash, commit)
		return notAfter != nil && seconds(own[0]) <= seconds(end)
	})
}
