package scan

import (
	"fmt"
	"strconv"
	"strings"
	"unicode"

	"golang.org/x/text/width"

	"github.com/boardbench/boardbench/internal/sys/text"
)

const maxDigits = 9

// A line is a comment marker, a run of numbers and the rest. Any may be empty.
type line struct {
	at      int // 1-based
	marker  string
	body    string // all after the marker, unless that is only digits and spaces
	numbers []int
	rest    string // from the first field that is not a number
}

func (l *line) blank() bool { return len(l.numbers) == 0 && l.rest == "" }

// split fills l from raw text, reusing its memory.
func (l *line) split(raw []byte) error {
	l.marker, l.body, l.rest = "", "", ""
	if l.splitPlain(raw) {
		return nil
	}
	decoded, err := text.FromCP949(raw)
	l.marker, l.body = cutMarker(fold(decoded))
	l.splitBody(l.body)
	return err
}

// splitPlain parses the usual line, of digits and spaces, without allocating.
func (l *line) splitPlain(raw []byte) bool {
	l.numbers = l.numbers[:0]
	digits := 0
	for _, c := range raw {
		switch {
		case c == ' ' || c == '\t':
			digits = 0
		case c < '0' || c > '9' || digits == maxDigits:
			return false
		default:
			digits++
			if digits == 1 {
				l.numbers = append(l.numbers, 0)
			}
			last := &l.numbers[len(l.numbers)-1]
			*last = *last*10 + int(c-'0')
		}
	}
	return true
}

// splitBody reads the numbers at the start of body. Brackets separate them as spaces
// do, but around a lone number they mean something: "[2]" may be a title.
func (l *line) splitBody(body string) {
	l.splitAt(body, func(r rune) bool { return isSeparator(r) || strings.ContainsRune("()[]{}", r) })
	if len(l.numbers) < 2 && !l.blank() {
		l.splitAt(body, isSeparator)
	}
}

func (l *line) splitAt(body string, separates func(rune) bool) {
	l.numbers = l.numbers[:0]
	l.rest = strings.TrimFunc(body, separates)
	for l.rest != "" {
		field := firstField(l.rest, separates)
		n, ok := parseNumber(field)
		if !ok {
			return
		}
		l.numbers = append(l.numbers, n)
		l.rest = strings.TrimLeftFunc(l.rest[len(field):], separates)
	}
}

// notANumber explains why the rest of l is not part of a case.
func (l *line) notANumber() string {
	field := firstField(l.rest, isSeparator)
	if isInteger(field) {
		return fmt.Sprintf("the number %.12s… is longer than the limit of %d digits", field, maxDigits)
	}
	return fmt.Sprintf("%.20q is not a number", field)
}

// fold converts full-width digits, odd spaces and minus signs to ASCII.
func fold(text string) string {
	return strings.Map(func(r rune) rune {
		switch {
		case r == '−' || r == '–':
			return '-'
		case unicode.IsSpace(r):
			return ' '
		}
		return r
	}, width.Fold.String(text))
}

// cutMarker removes comment and quotation markers from the front of text. The stars
// of a block comment are not part of the marker, as they differ from line to line.
func cutMarker(text string) (marker, body string) {
	body = strings.TrimSuffix(strings.TrimRightFunc(text, isSeparator), "*/")
	for {
		body = strings.TrimLeftFunc(body, isSeparator)
		switch {
		case strings.HasPrefix(body, "/*"):
			body = body[2:]
		case strings.HasPrefix(body, "*"):
			body = body[1:]
		case strings.HasPrefix(body, "//"), strings.HasPrefix(body, "--"),
			strings.HasPrefix(body, "- "), strings.HasPrefix(body, "::"):
			marker, body = marker+body[:2], body[2:]
		case len(body) > 3 && strings.EqualFold(body[:4], "rem "):
			marker, body = marker+"rem", body[4:]
		case body != "" && strings.ContainsAny(body[:1], "#>%/!"):
			marker, body = marker+body[:1], body[1:]
		default:
			return marker, body
		}
	}
}

func isSeparator(r rune) bool {
	const invisible = "\ufeff\u200b\u2060"
	return unicode.IsSpace(r) || r == ctrlZ || strings.ContainsRune(",;|\"'`"+invisible, r)
}

func isComment(text string) bool {
	return strings.HasPrefix(text, "#") || strings.HasPrefix(text, "//") || strings.HasPrefix(text, "/*")
}

func firstField(text string, separates func(rune) bool) string {
	if end := strings.IndexFunc(text, separates); end >= 0 {
		return text[:end]
	}
	return text
}

func isInteger(field string) bool {
	digits := strings.TrimPrefix(field, "-")
	return digits != "" && strings.Trim(digits, "0123456789") == ""
}

func parseNumber(field string) (int, bool) {
	if !isInteger(field) || len(strings.TrimPrefix(field, "-")) > maxDigits {
		return 0, false
	}
	n, err := strconv.Atoi(field)
	return n, err == nil
}
