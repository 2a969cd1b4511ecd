package scan

import (
	"cmp"
	"slices"
	"strings"
)

// startsCase reports whether l is meant as the first line of a case, even if
// mistyped or in a form that cannot be read. It takes a leading label such as "Input:" off l.
func startsCase(l *line) bool {
	if len(l.numbers) > 0 {
		return holdsData(l)
	}
	if colon := strings.IndexAny(l.rest, ":="); colon > 0 && !isDigit(rune(l.rest[0])) {
		data := line{at: l.at, marker: l.marker}
		if data.splitBody(l.rest[colon+1:]); len(data.numbers) >= 2 {
			*l = data
		}
	}
	return holdsData(l)
}

// holdsData reports whether l has too many numbers to be a note, whatever stands between them.
func holdsData(l *line) bool {
	if len(l.numbers) >= 2 {
		return true
	}
	t := tokenize(l.rest)
	numbers := len(l.numbers) + len(t.ofKind(number))
	return numbers >= 4 && numbers >= len(t.ofKind(word))
}

const (
	// smallestCase is the fewest numbers in a case of either puzzle.
	smallestCase = 30
	// largestValue is the greatest of them.
	largestValue = 16
)

// A run is notes, close together, whose numbers could all be those of a case. It catches a
// case that is spread so thin, or among so many words, that no one line gives it away.
type run struct {
	firstAt, numbers int
	others           int // the lines of other words since its last number
}

// extend adds a note to r or ends it, and reports whether r now holds a case's worth of numbers.
func (r *run) extend(at int, t tokens) bool {
	const mostOthers, mostWordsForANumber = 6, 6
	numbers, words := t.ofKind(number), len(t.ofKind(word))
	isOutOfRange := func(x token) bool { return max(x.number, -x.number) > largestValue }
	switch {
	case len(numbers) > 0 && words <= mostWordsForANumber*len(numbers) && !slices.ContainsFunc(numbers, isOutOfRange):
		*r = run{firstAt: cmp.Or(r.firstAt, at), numbers: r.numbers + len(numbers)}
	case words > 0 && r.others < mostOthers:
		r.others++
	case words > 0:
		*r = run{}
	}
	return r.numbers >= smallestCase
}
