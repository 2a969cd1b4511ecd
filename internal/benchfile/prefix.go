package benchfile

import (
	"cmp"
	"maps"
	"slices"
	"strings"
	"unicode"

	"github.com/boardbench/boardbench/internal/sys/lazy"
)

// No list of CI systems could be complete, so a file's prefixes are learnt from the file
// itself. They are what stands before the lines that cannot be mistaken: whole results,
// and go test's own settings.

var (
	ownSetting = lazy.Regexp(`\b(goos: \w+|goarch: \w+|pkg: \S+?)\W*$`)
	// landmark is what is too important to miss behind a prefix that was not learnt.
	landmark = lazy.Regexp(`(^|[^\w./-])((goos|goarch|pkg|cpu): |--- FAIL|FAIL(\t|  |\s*$)|panic: |fatal error: )`)
	// logged is how package testing starts a line that a test logs.
	logged = lazy.Regexp(`\.go:\d+: `)
)

// mostPrefixes bounds the work for each line.
const mostPrefixes = 32

func withoutPrefixes(lines []line) []line {
	shapes, mostLinesHaveOne := learnPrefixes(lines)
	for i, l := range lines {
		prefix := ""
		for _, shape := range shapes {
			if prefix = matchShape(l.text, shape); prefix != "" {
				break
			}
		}
		if prefix == "" && mostLinesHaveOne {
			if at := landmark().FindStringSubmatchIndex(l.text); at != nil && !logged().MatchString(l.text[:at[4]]) {
				prefix = l.text[:at[4]]
			}
		}
		lines[i].text = strings.TrimLeftFunc(withoutClosing(l.text[len(prefix):], prefix), unicode.IsSpace)
	}
	return lines
}

// learnPrefixes returns the shapes of the commonest prefixes, longest first.
func learnPrefixes(lines []line) (shapes []string, mostLinesHaveOne bool) {
	seen, balance := map[string]int{}, 0
	for _, l := range lines {
		prefix, ok := prefixOf(l.text)
		switch shape := shapeOf(prefix); {
		case !ok || logged().MatchString(prefix):
		case shape == "":
			balance--
		default:
			seen[shape]++
			balance++
		}
	}
	shapes = slices.SortedFunc(maps.Keys(seen), func(a, b string) int { return cmp.Or(seen[b]-seen[a], cmp.Compare(a, b)) })
	shapes = shapes[:min(len(shapes), mostPrefixes)]
	slices.SortStableFunc(shapes, func(a, b string) int { return len(b) - len(a) })
	return shapes, balance > 0
}

func prefixOf(text string) (prefix string, ok bool) {
	if r, ok := findResult(strings.ReplaceAll(text, `\t`, "  ")); ok && r.whole {
		return text[:r.start], true
	}
	if strings.Contains(text, "goos: ") || strings.Contains(text, "goarch: ") || strings.Contains(text, "pkg: ") {
		if at := ownSetting().FindStringIndex(text); at != nil {
			return text[:at[0]], true
		}
	}
	return "", false
}

// shapeOf drops the spaces from a prefix, and has one 0 for each run of digits.
func shapeOf(prefix string) string {
	var shape []byte
	for i := range len(prefix) {
		switch c := prefix[i]; {
		case c == ' ' || c == '\t':
		case !isDigit(c):
			shape = append(shape, c)
		case i == 0 || !isDigit(prefix[i-1]):
			shape = append(shape, '0')
		}
	}
	return string(shape)
}

// matchShape returns the start of text that has that shape, or "".
func matchShape(text, shape string) string {
	at := 0
	for _, want := range []byte(shape) {
		for at < len(text) && (text[at] == ' ' || text[at] == '\t') {
			at++
		}
		start := at
		for want == '0' && at < len(text) && isDigit(text[at]) {
			at++
		}
		if want != '0' && at < len(text) && text[at] == want {
			at++
		}
		if at == start {
			return ""
		}
	}
	// A prefix of dashes must not eat into a failure's.
	if strings.Contains(text[max(at-3, 0):min(at+len("-- FAIL"), len(text))], "--- FAIL") && text[at-1] == '-' && !strings.HasPrefix(text[at:], "--- FAIL") {
		return ""
	}
	return text[:at]
}

func isDigit(c byte) bool { return '0' <= c && c <= '9' }

var escapes = strings.NewReplacer(`\t`, "\t", `\n`, "", `\r`, "", `\"`, `"`, `\\`, `\`)

// withoutClosing takes off the end of a line the quote or the table's bar that its prefix opened.
func withoutClosing(text, prefix string) string {
	opened := strings.TrimSpace(prefix)
	if opened == "" || !strings.ContainsAny(opened[len(opened)-1:], "\"'`|") {
		return text
	}
	mark := opened[len(opened)-1:]
	inside, closed := strings.CutSuffix(strings.TrimRight(text, " \t,;+"), mark)
	if !closed && mark == `"` {
		inside, _, closed = strings.Cut(text, `" `) // more fields follow, as in msg="..." level=info
	}
	if !closed {
		return text
	}
	return escapes.Replace(inside)
}
