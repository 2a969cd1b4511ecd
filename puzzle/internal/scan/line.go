package scan

import (
	"bytes"
	"fmt"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/encoding/korean"
	"golang.org/x/text/width"
)

const maxDigits = 9

// A line is a comment marker, a run of numbers and the rest. Any may be empty.
type line struct {
	at      int // 1-based
	marker  string
	numbers []int
	rest    string // from the first field that is not a number
}

func (l *line) blank() bool { return len(l.numbers) == 0 && l.rest == "" }

// split fills l from raw text, reusing its memory.
func (l *line) split(raw []byte) {
	l.marker, l.rest = "", ""
	if !l.splitPlain(raw) {
		var body string
		l.marker, body = cutMarker(decode(raw))
		l.splitBody(body)
	}
}

// splitPlain takes the usual line, of digits and spaces, without allocating.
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
			if digits++; digits == 1 {
				l.numbers = append(l.numbers, 0)
			}
			last := &l.numbers[len(l.numbers)-1]
			*last = *last*10 + int(c-'0')
		}
	}
	return true
}

func (l *line) splitBody(body string) {
	l.numbers = l.numbers[:0]
	for l.rest = strings.TrimFunc(body, isSeparator); l.rest != ""; {
		field := firstField(l.rest)
		n, ok := parseNumber(field)
		if !ok {
			return
		}
		l.numbers = append(l.numbers, n)
		l.rest = strings.TrimLeftFunc(l.rest[len(field):], isSeparator)
	}
}

// notANumber explains why the rest of l is not part of a case.
func (l *line) notANumber() string {
	field := firstField(l.rest)
	if isInteger(field) {
		return fmt.Sprintf("the number %.12s… is longer than the limit of %d digits", field, maxDigits)
	}
	return fmt.Sprintf("%.20q is not a number", field)
}

// decode reads a line as UTF-8, or else as CP949, the legacy Korean encoding,
// and folds full-width digits, odd spaces and minus signs to ASCII.
func decode(raw []byte) string {
	const latin1NoBreakSpace = "\xa0"
	if !utf8.Valid(raw) {
		if spaced := bytes.ReplaceAll(raw, []byte(latin1NoBreakSpace), []byte(" ")); utf8.Valid(spaced) {
			raw = spaced
		} else if converted, err := korean.EUCKR.NewDecoder().Bytes(raw); err == nil {
			raw = converted
		}
	}
	return strings.Map(func(r rune) rune {
		switch {
		case r == '−' || r == '–':
			return '-'
		case unicode.IsSpace(r):
			return ' '
		}
		return r
	}, width.Fold.String(string(raw)))
}

// cutMarker takes comment and quotation markers off the front of text. The
// stars of a block comment mark nothing, as they differ from line to line.
func cutMarker(text string) (marker, body string) {
	body = strings.TrimSuffix(strings.TrimRightFunc(text, isSeparator), "*/")
	for {
		body = strings.TrimLeftFunc(body, isSeparator)
		switch {
		case strings.HasPrefix(body, "/*"):
			body = body[2:]
		case strings.HasPrefix(body, "*"):
			body = body[1:]
		case strings.HasPrefix(body, "//"), strings.HasPrefix(body, "--"), strings.HasPrefix(body, "- "), strings.HasPrefix(body, "::"):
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

func firstField(text string) string {
	if end := strings.IndexFunc(text, isSeparator); end >= 0 {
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
