package benchfile

import (
	"cmp"
	"maps"
	"regexp"
	"slices"
	"strings"
	"unicode"
)

// No list of CI systems could be complete, so line prefixes are learnt from the file
// itself. A prefix is whatever precedes an unmistakable line: a whole result, or one
// of go test's own settings.

var (
	goTestSetting = regexp.MustCompile(`\b(goos: \w+|goarch: \w+|pkg: \S+?)\W*$`)
	// importantLine matches settings and failures, which must be found even behind a prefix that was not learnt.
	importantLine = regexp.MustCompile(
		`(^|[^\w./-])((goos|goarch|pkg|cpu): |--- FAIL|FAIL(\t|  |\s*$)|panic: |fatal error: )`)
	// logged is how package testing starts a line that a test logs.
	logged = regexp.MustCompile(`\.go:\d+: `)
)

// maxPrefixes bounds the work for each line.
const maxPrefixes = 32

func withoutPrefixes(lines []line) []line {
	shapes, mostLinesHaveOne := learnPrefixes(lines)
	for i, l := range lines {
		prefix := ""
		for _, shape := range shapes {
			prefix = matchShape(l.text, shape)
			if prefix != "" {
				break
			}
		}
		if prefix == "" && mostLinesHaveOne {
			at := importantLine.FindStringSubmatchIndex(l.text)
			if at != nil && !logged.MatchString(l.text[:at[4]]) {
				prefix = l.text[:at[4]]
			}
		}
		text := trimClosingQuote(l.text[len(prefix):], prefix)
		lines[i].text = strings.TrimLeftFunc(text, unicode.IsSpace)
	}
	return lines
}

// learnPrefixes returns the shapes of the commonest prefixes, longest first.
func learnPrefixes(lines []line) (shapes []string, mostLinesHaveOne bool) {
	seen := map[string]int{}
	balance := 0 // lines with a prefix, minus lines without
	for _, l := range lines {
		prefix, ok := prefixOf(l.text)
		switch shape := shapeOf(prefix); {
		case !ok || logged.MatchString(prefix):
		case shape == "":
			balance--
		default:
			seen[shape]++
			balance++
		}
	}
	commonestFirst := func(a, b string) int { return cmp.Or(seen[b]-seen[a], cmp.Compare(a, b)) }
	shapes = slices.SortedFunc(maps.Keys(seen), commonestFirst)
	shapes = shapes[:min(len(shapes), maxPrefixes)]
	slices.SortStableFunc(shapes, func(a, b string) int { return len(b) - len(a) })
	return shapes, balance > 0
}

func prefixOf(text string) (prefix string, ok bool) {
	if r, ok := findResult(strings.ReplaceAll(text, `\t`, "  ")); ok && r.whole {
		return text[:r.start], true
	}
	if strings.Contains(text, "goos: ") || strings.Contains(text, "goarch: ") || strings.Contains(text, "pkg: ") {
		if at := goTestSetting.FindStringIndex(text); at != nil {
			return text[:at[0]], true
		}
	}
	return "", false
}

// shapeOf drops the spaces from a prefix, and replaces each run of digits with one 0.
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
	// A prefix that ends in a dash must not consume the dashes of "--- FAIL".
	boundary := text[max(at-3, 0):min(at+len("-- FAIL"), len(text))]
	if strings.Contains(boundary, "--- FAIL") && text[at-1] == '-' && !strings.HasPrefix(text[at:], "--- FAIL") {
		return ""
	}
	return text[:at]
}

func isDigit(c byte) bool { return '0' <= c && c <= '9' }

var escapes = strings.NewReplacer(`\t`, "\t", `\n`, "", `\r`, "", `\"`, `"`, `\\`, `\`)

// trimClosingQuote removes the quote or table bar that closes the one at the end of prefix, and undoes escapes.
func trimClosingQuote(text, prefix string) string {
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
