package scan

import (
	"cmp"
	"slices"
	"strings"
)

// startsCase reports whether l is meant as the first line of a case, even if
// mistyped or in a form that cannot be read. It removes a leading label such as "Input:" from l.
func startsCase(l *line) bool {
	if len(l.numbers) > 0 {
		return holdsData(l)
	}
	if colon := strings.IndexAny(l.rest, ":="); colon > 0 && !isDigit(rune(l.rest[0])) {
		data := line{at: l.at, marker: l.marker}
		data.splitBody(l.rest[colon+1:])
		if len(data.numbers) >= 2 {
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

// A numberRun is a series of nearby notes whose numbers could all belong to a case. It detects
// a case that is spread over so many lines, or mixed with so many words, that no line looks like data.
type numberRun struct {
	firstAt, numbers int
	others           int // the lines of other words since its last number
}

// extend adds a note to r or ends it, and reports whether r now holds a case's worth of numbers.
func (r *numberRun) extend(at int, t tokens) bool {
	const (
		maxOthers         = 6
		maxWordsPerNumber = 6
	)
	numbers := t.ofKind(number)
	words := len(t.ofKind(word))
	isOutOfRange := func(x token) bool { return max(x.number, -x.number) > largestValue }
	switch {
	case len(numbers) > 0 && words <= maxWordsPerNumber*len(numbers) && !slices.ContainsFunc(numbers, isOutOfRange):
		*r = numberRun{firstAt: cmp.Or(r.firstAt, at), numbers: r.numbers + len(numbers)}
	case words > 0 && r.others < maxOthers:
		r.others++
	case words > 0:
		*r = numberRun{}
	}
	return r.numbers >= smallestCase
}
