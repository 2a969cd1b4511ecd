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

// The number and length of the prefixes bound the work for each line.
const (
	maxPrefixes     = 32
	maxPrefixLength = 1 << 10
)

func withoutPrefixes(lines []line) []line {
	learnt, mostLinesHaveOne := learnPrefixes(lines)
	for i, l := range lines {
		prefix := learnt.FindString(l.text)
		// A prefix that ends in a dash must not consume the dashes of "--- FAIL".
		if at := strings.Index(l.text, "--- FAIL"); at >= 0 && at < len(prefix) {
			prefix = prefix[:at]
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

// learnPrefixes returns an expression that matches the commonest prefixes, with any numbers and spacing.
func learnPrefixes(lines []line) (learnt *regexp.Regexp, mostLinesHaveOne bool) {
	seen := map[string]int{}
	balance := 0 // lines with a prefix, minus lines without
	for _, l := range lines {
		prefix, ok := prefixOf(l.text)
		switch shape := shapeOf(prefix); {
		case !ok || len(shape) > maxPrefixLength || logged.MatchString(prefix):
		case shape == "":
			balance--
		default:
			seen[shape]++
			balance++
		}
	}
	commonestFirst := func(a, b string) int { return cmp.Or(seen[b]-seen[a], cmp.Compare(a, b)) }
	shapes := slices.SortedFunc(maps.Keys(seen), commonestFirst)
	patterns := make([]string, min(len(shapes), maxPrefixes))
	for i := range patterns {
		for _, r := range shapes[i] {
			patterns[i] += `\s*` + strings.ReplaceAll(regexp.QuoteMeta(string(r)), "0", `\d+`)
		}
	}
	learnt = regexp.MustCompile("^(?:" + strings.Join(patterns, "|") + ")")
	learnt.Longest()
	return learnt, balance > 0
}

func prefixOf(text string) (prefix string, ok bool) {
	at := wholeResult.FindStringIndex(strings.ReplaceAll(text, `\t`, "  "))
	if at == nil {
		at = goTestSetting.FindStringIndex(text)
	}
	if at == nil {
		return "", false
	}
	return text[:at[0]], true
}

var digits = regexp.MustCompile(`\d+`)

// shapeOf drops the spaces from a prefix, and replaces each run of digits with one 0.
func shapeOf(prefix string) string {
	return strings.Join(strings.Fields(digits.ReplaceAllString(prefix, "0")), "")
}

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
