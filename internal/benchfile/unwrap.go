package benchfile

import (
	"encoding/json"
	"fmt"
	"regexp"
	"slices"
	"strings"
)

// A line is one that go test printed.
type line struct {
	number       int // in the file
	text         string
	unterminated bool // it has no newline, so it may be truncated
}

var colorCode = regexp.MustCompile(`\x1b(\[[0-?]*[ -/]*[@-~]|\][^\a\x1b]*(\a|\x1b\\))|␛\[[\d;]*m`)

// unwrap returns the lines that could be results or settings, without colours, JSON, prefixes or quotes.
func unwrap(saved, name string) ([]line, error) {
	output := streams{byName: map[string]*stream{}}
	number := 0
	for text := range strings.Lines(saved) {
		number++
		if len(text) > maxLine {
			return nil, fmt.Errorf("%s:%d: the line is longer than the limit of %d MiB", name, number, maxLine>>20)
		}
		if e, ok := eventIn(text); ok {
			output.write(e.Package, number, e.text())
		} else {
			output.write(notJSON, number, text)
		}
		if output.kept > maxLines {
			return nil, fmt.Errorf("%s:%d: the file has more than the limit of %d lines of results and settings",
				name, number, maxLines)
		}
	}
	return withoutPrefixes(output.lines()), nil
}

// An event is a line of go test -json, or of a log that is kept as JSON.
type event struct {
	Action, Package, Test string
	Output, Log, Message  string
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

// streams reassembles lines from fragments. The output of several packages
// may be interleaved, so each has a stream of its own.
type streams struct {
	order  []*stream
	byName map[string]*stream
	kept   int
}

// notJSON names the stream of plain lines. No package has this name.
const notJSON = "\x00"

type stream struct {
	lines   []line
	partial strings.Builder
	from    int // the number of the line that partial started on
}

func (all *streams) write(name string, number int, piece string) {
	s := all.byName[name]
	if s == nil {
		s = new(stream)
		all.byName[name] = s
		all.order = append(all.order, s)
	}
	for part := range strings.Lines(piece) {
		if s.partial.Len() == 0 {
			s.from = number
		}
		text, complete := strings.CutSuffix(part, "\n")
		if !complete || s.partial.Len() > 0 {
			s.partial.WriteString(text)
			text = s.partial.String()
		}
		if complete {
			all.keep(s, line{number: s.from, text: text})
			s.partial.Reset()
		}
	}
}

// keep adds l to s, unless it cannot be a result, a setting or a status line.
func (all *streams) keep(s *stream, l line) {
	keywords := []string{"Benchmark", "FAIL", "PASS", "Unit "}
	has := func(word string) bool { return strings.Contains(l.text, word) }
	if !strings.ContainsAny(l.text, ":/") && !slices.ContainsFunc(keywords, has) {
		return
	}
	if strings.ContainsAny(l.text, "\x1b␛") {
		l.text = colorCode.ReplaceAllString(l.text, "")
	}
	// Text that is copied from a web page has no-break spaces.
	l.text = strings.ReplaceAll(strings.TrimLeft(l.text, "\ufeff"), "\u00a0", " ")
	s.lines = append(s.lines, l)
	all.kept++
}

func (all *streams) lines() (lines []line) {
	for _, s := range all.order {
		all.keep(s, line{number: s.from, text: s.partial.String(), unterminated: true})
		lines = append(lines, s.lines...)
	}
	return lines
}
