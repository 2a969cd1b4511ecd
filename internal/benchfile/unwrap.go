package benchfile

import (
	"encoding/json"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/boardbench/boardbench/internal/sys/seq"
)

// A line is one that go test printed.
type line struct {
	number       int // in the file
	text         string
	unterminated bool // it has no newline, so it may be truncated
}

var colorCode = regexp.MustCompile(`\x1b(\[[0-?]*[ -/]*[@-~]|\][^\a\x1b]*(\a|\x1b\\))|␛\[[\d;]*m`)

// unwrap returns the lines that could be results or settings, without colours, JSON, prefixes or quotes.
func unwrap(saved, name string) (lines []line, err error) {
	var events []event
	number := 0
	for text := range strings.Lines(saved) {
		number++
		if len(text) > maxLine {
			return nil, fmt.Errorf("%s:%d: the line is longer than the limit of %d MiB", name, number, maxLine>>20)
		}
		if len(events) > maxEvents {
			return nil, fmt.Errorf("%s:%d: the file has more than the limit of %d lines of JSON",
				name, number, maxEvents)
		}
		if e, ok := eventIn(text); ok {
			e.number = number
			events = append(events, e)
		} else {
			lines = appendLine(lines, number, text)
		}
	}
	// The events of several packages may be interleaved.
	for _, output := range seq.GroupBy(events, func(e event) string { return e.Package }) {
		lines = appendOutput(lines, output)
	}
	if len(lines) > maxLines {
		return nil, fmt.Errorf("%s:%d: the file has more than the limit of %d lines of results and settings",
			name, lines[maxLines].number, maxLines)
	}
	return withoutPrefixes(lines), nil
}

// An event is a line of go test -json, or of a log that is kept as JSON.
type event struct {
	Action, Package, Test string
	Output, Log, Message  string

	number int // of the line
}

func eventIn(text string) (e event, ok bool) {
	start := strings.Index(text, `{"`)
	if start < 0 || json.NewDecoder(strings.NewReader(text[start:])).Decode(&e) != nil {
		return e, false
	}
	return e, e.Action != "" || e.Log != "" || e.Message != ""
}

func (e event) text() string {
	switch {
	case e.Action == "fail" || e.Action == "build-fail":
		return "\nFAIL " + e.Package + " " + e.Test + "\n"
	case e.Action != "":
		return e.Output
	}
	return strings.TrimSuffix(e.Log+e.Message, "\n") + "\n"
}

// appendOutput appends the lines that one package's events hold in pieces.
func appendOutput(lines []line, events []event) []line {
	var partial []byte
	from := 0 // the number of the event that partial started in
	for _, e := range events {
		for piece := range strings.Lines(e.text()) {
			if len(partial) == 0 {
				from = e.number
			}
			partial = append(partial, piece...)
			if strings.HasSuffix(piece, "\n") {
				lines, partial = appendLine(lines, from, string(partial)), partial[:0]
			}
		}
	}
	return appendLine(lines, from, string(partial))
}

// appendLine appends text, unless it cannot be a result, a setting or a status line, or lines is over its limit.
func appendLine(lines []line, number int, text string) []line {
	keywords := []string{":", "/", "Benchmark", "FAIL", "PASS", "Unit "}
	has := func(word string) bool { return strings.Contains(text, word) }
	if !slices.ContainsFunc(keywords, has) || len(lines) > maxLines {
		return lines
	}
	text, terminated := strings.CutSuffix(text, "\n")
	if strings.ContainsAny(text, "\x1b␛") {
		text = colorCode.ReplaceAllString(text, "")
	}
	// Text that is copied from a web page has no-break spaces.
	text = strings.ReplaceAll(strings.TrimLeft(text, "\ufeff"), "\u00a0", " ")
	return append(lines, line{number, text, !terminated})
}
