package benchfile

import (
	"fmt"
	"regexp"
	"slices"
	"strings"
)

// A Pattern selects benchmarks as go test -bench does: it is alternatives, each
// with a regular expression for each part of a name.
type Pattern [][]*regexp.Regexp

// ParsePattern splits text at each | and / that is not in brackets.
func ParsePattern(text string) (Pattern, error) {
	p := Pattern{nil}
	start, depth, inClass := 0, 0, 0
	for i := 0; i <= len(text); i++ {
		switch {
		case i == len(text) || depth == 0 && inClass == 0 && (text[i] == '/' || text[i] == '|'):
			// go test puts _ for a space, in names and in patterns.
			part, err := regexp.Compile(strings.ReplaceAll(text[start:i], " ", "_"))
			if err != nil {
				return nil, fmt.Errorf("the pattern %q: %w", text, err)
			}
			p[len(p)-1] = append(p[len(p)-1], part)
			start = i + 1
			if i < len(text) && text[i] == '|' {
				p = append(p, nil)
			}
		case text[i] == '\\' && i+1 < len(text):
			i++
		case text[i] == '[':
			inClass++
		case text[i] == ']':
			inClass = max(inClass-1, 0)
		case text[i] == '(' && inClass == 0:
			depth++
		case text[i] == ')' && inClass == 0:
			depth--
		}
	}
	return p, nil
}

// Matches reports whether go test would report the benchmark, whose name starts with "Benchmark".
func (p Pattern) Matches(name string) bool {
	parts := strings.Split(name, "/")
	return slices.ContainsFunc(p, func(alternative []*regexp.Regexp) bool {
		if len(alternative) > len(parts) {
			return false
		}
		return slices.EqualFunc(alternative, parts[:len(alternative)], (*regexp.Regexp).MatchString)
	})
}

// Within narrows p to one benchmark function, whose name in the test binary is
// compiled. It returns "" if p selects nothing of that function.
func (p Pattern) Within(function, compiled string) string {
	var alternatives []string
	for _, alternative := range p {
		if alternative[0].MatchString(function) {
			parts := []string{"^" + compiled + "$"}
			for _, part := range alternative[1:] {
				parts = append(parts, part.String())
			}
			alternatives = append(alternatives, strings.Join(parts, "/"))
		}
	}
	return strings.Join(alternatives, "|")
}

// Exactly returns the pattern for one benchmark, and any below it.
func Exactly(name string) string {
	parts := strings.Split(name, "/")
	for i, part := range parts {
		parts[i] = "^" + regexp.QuoteMeta(part) + "$"
	}
	return strings.Join(parts, "/")
}
